/* Events of a thief's search: its rolls and its looks into other Ps' queues. */
#include "engine/base/memory.h"
#include "engine/model/fold.h"
#include "engine/model/odds.h"

/* Any of these events shows that the thief is searching, even if it was resting. */
static ModelP *searching(Model *model, const Event *event)
{
    ModelP *p = &model->ps[event->p];
    p_enter(model, p, P_SEARCHING);
    m_enter(model, &model->ms[event->m], M_SEARCHING);
    p->look.state = LOOK_UNDER_WAY;
    p->look.stealing = true;
    if (event->kind != EV_SEARCH)
        p->look.victim = event->other;
    if (event->kind == EV_ROLL || event->kind == EV_STEAL)
        p->look.pass = (int32_t)(event->value & INT16_MAX);
    model->awaiting_roll = model->awaiting_roll && model->asked_roll.p != event->p;
    return p;
}

bool fold_search(Model *model, const Event *event)
{
    p_begin_look(&model->ps[event->p]);
    searching(model, event);
    return true;
}

void fold_count_roll(Model *model, const Event *event)
{
    Event *kept = &model->rolls[model->totals.dice.rolls % ROLLS_KEPT];
    *kept = *event;
    kept->gs = NULL;
    DiceTally *const tallies[] = {&model->totals.dice, &model->ps[event->p].dice};
    for (size_t i = 0; i < COUNT_OF(tallies); i++) {
        tallies[i]->rolls++;
        tallies[i]->failed += event->how == ROLL_FAILED;
        tallies[i]->stole += event->how == ROLL_STOLE;
        tallies[i]->empty += event->how == ROLL_EMPTY;
        tallies[i]->crits += (roll_special(event) & ROLL_CRIT) != 0;
        tallies[i]->fumbles += (roll_special(event) & ROLL_FUMBLE) != 0;
        tallies[i]->faces[roll_face(event) - 1]++;
    }
}

static bool guards_differ(const Model *model, int32_t thief, int32_t victim)
{
    for (int32_t p = 0; p < model->settings.procs && p < model->p_count; p++)
        if (p != thief && model->ps[p].sheet.guard != model->ps[victim].sheet.guard)
            return true;
    return false;
}

/* Where the odds change from victim to victim, a search has none that are known beforehand. But it
 * passes at most once, so the passes due to its rolls are due to it as well. */
RollDue roll_due(const Model *model, const Event *roll, bool ends_search)
{
    const Settings rules = model_roll_rules(model, roll->p, roll->other);
    const bool plain =
        rules.dc == model->settings.dc && rules.advantage == model->settings.advantage;
    RollDue due = {rules.advantage, plain ? model->roll_odds : odds_of_roll(&rules), 0};
    if (guards_differ(model, roll->p, roll->other))
        due.searches = due.passes;
    else if (ends_search)
        due.searches = plain ? model->search_odds : odds_of_search(&rules);
    return due;
}

static void tally_odds(DiceTally *tally, RollDue due, bool passed, bool ends_search)
{
    tally->rolls_under[due.advantage]++;
    tally->expected_passes += due.passes;
    tally->expected_searches_passed += due.searches;
    tally->searches += ends_search;
    tally->searches_passed += passed;
}

static void extend_streak(ModelP *p, bool passed)
{
    if (passed) {
        p->streak = p->streak > 0 ? p->streak + (p->streak < INT32_MAX) : 1;
        p->best_streak = p->streak > p->best_streak ? p->streak : p->best_streak;
    } else {
        p->streak = p->streak < 0 ? p->streak - (p->streak > -INT32_MAX) : -1;
        p->worst_streak = p->streak < p->worst_streak ? p->streak : p->worst_streak;
    }
}

bool fold_roll(Model *model, const Event *event)
{
    ModelP *p = searching(model, event);
    const bool passed = event->how != ROLL_FAILED;
    const bool ends_search =
        passed || (roll_special(event) & ROLL_FUMBLE) != 0 || p->tries + 1 == SEARCH_TRIES;
    p->tries = ends_search ? 0 : p->tries + 1;
    p->passed_roll = passed ? event->extra : 0;
    extend_streak(p, passed);
    fold_count_roll(model, event);
    const RollDue due = roll_due(model, event, ends_search);
    tally_odds(&p->dice, due, passed, ends_search);
    tally_odds(&model->totals.dice, due, passed, ends_search);
    return true;
}

bool fold_steal(Model *model, const Event *event)
{
    if (event->other == event->p)
        return fold_refuse(model, event, "P%d cannot steal from itself", event->p);
    if (!fold_move(model, event, event->other, event->p))
        return false;
    ModelP *thief = searching(model, event);
    model->last.roll = thief->passed_roll;
    thief->passed_roll = 0;
    model->totals.attempts++;
    if (event->count == 0)
        return true;
    model->totals.steals++;
    model->totals.stolen += event->count;
    model->ps[event->other].robbed += event->count;
    thief->steals++;
    thief->loot += event->count;
    if (!thief->loot_from)
        thief->loot_from = memory_alloc(MAX_PROCS, sizeof *thief->loot_from);
    thief->loot_from[event->other] += event->count;
    return true;
}

bool fold_contend(Model *model, const Event *event)
{
    if (event->value < 0)
        return fold_refuse(model, event, "a wait cannot be negative");
    model->totals.lock_waits++;
    model->totals.lock_wait_time = nanos_after(model->totals.lock_wait_time, event->value);
    return true;
}

bool fold_request(Model *model, const Event *event)
{
    searching(model, event);
    model->awaiting_roll = true;
    model->asked_roll = *event;
    model->asked_roll.gs = NULL;
    return true;
}

bool fold_choose(Model *model, const Event *event)
{
    searching(model, event);
    return true;
}

bool fold_reroll(Model *model, const Event *event)
{
    searching(model, event)->dice.rerolls++;
    model->totals.dice.rerolls++;
    return true;
}

bool fold_sheet(Model *model, const Event *event)
{
    if (event->value < -MOST_MODIFIER || event->value > MOST_MODIFIER ||
        event->other < -MOST_MODIFIER || event->other > MOST_MODIFIER)
        return fold_refuse(model, event, "no sheet has such a bonus or guard");
    Sheet *sheet = &model->ps[event->p].sheet;
    *sheet = (Sheet){.bonus = (int32_t)event->value,
                     .guard = event->other,
                     .advantage = (AdvantageRule)event->how};
    fold_copy_text(sheet->name, sizeof sheet->name, event);
    return true;
}

bool fold_rival(Model *model, const Event *event)
{
    Nanos *const times[RIVAL_COUNT] = {&model->score.go, &model->score.careless,
                                       &model->score.same_dice};
    if (event->value < 0 || event->value > NEVER / 2)
        return fold_refuse(model, event, "no run takes such a time");
    *times[event->how] = event->value;
    return true;
}
