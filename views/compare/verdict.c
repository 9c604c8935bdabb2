/* Who won, by how much, and what else differed. */
#include <inttypes.h>

#include "engine/report/sentence.h"
#include "views/compare/comparison.h"

enum { TIE_PARTS = 100, MOST_DIFFERENCES = 3 };

static bool has_finished(const Comparison *comparison, int32_t side)
{
    return comparison->sides[side].model->ended &&
           comparison->sides[side].model->ending == END_DONE;
}

/* "dc=21 deadlocked after 3ms" */
static void add_fate(Text *out, const Comparison *comparison, int32_t side)
{
    static const char *const fates[] = {
        [END_DONE] = "finished in",          [END_TIME] = "was still running after",
        [END_DEADLOCK] = "deadlocked after", [END_QUIT] = "was still running after",
        [END_LIMIT] = "hit a limit after",   [END_PANIC] = "panicked after",
        [END_CUT] = "broke off after",
    };
    const Model *model = comparison->sides[side].model;
    text_addf(out, "%s %s %s", comparison->sides[side].label,
              model->end_is_fatal ? "had a fatal error after" : fates[model->ending],
              nanos_label(comparison_elapsed(comparison, side)).text);
}

static void judge_times(Verdict *verdict, Text *out, const Comparison *comparison)
{
    const int32_t first = comparison_elapsed(comparison, 1) < comparison_elapsed(comparison, 0);
    const Nanos quick = comparison_elapsed(comparison, first);
    const Nanos slow = comparison_elapsed(comparison, !first);
    verdict->margin = slow - quick;
    verdict->kind = verdict->margin <= slow / TIE_PARTS ? VERDICT_TIE : VERDICT_WON;
    if (verdict->margin == 0) {
        text_addf(out, "A dead heat: both finished in %s.", nanos_label(slow).text);
    } else if (verdict->kind == VERDICT_TIE) {
        text_addf(out, "A tie: %s finished just %s sooner, in %s.", comparison->sides[first].label,
                  nanos_label(verdict->margin).text, nanos_label(quick).text);
    } else {
        verdict->winner = first;
        text_addf(out, "%s wins by %s: %s against %s", comparison->sides[first].label,
                  nanos_label(verdict->margin).text, nanos_label(quick).text,
                  nanos_label(slow).text);
        if (quick > 0 && slow / 2 >= quick)
            text_addf(out, ", %.1f times as fast.", (double)slow / (double)quick);
        else
            text_addf(out, ", %.0f%% less time.", 100 * (double)verdict->margin / (double)slow);
    }
    /* A run is done when main returns, whatever that leaves undone. */
    const uint64_t ours = comparison->sides[first].model->totals.finished;
    const uint64_t theirs = comparison->sides[!first].model->totals.finished;
    if (ours != theirs)
        text_addf(out, " The work was not the same: %s finished %s goroutine%s, and %s %s.",
                  comparison->sides[first].label, count_label(ours).text, ours == 1 ? "" : "s",
                  comparison->sides[!first].label, count_label(theirs).text);
}

static void judge_walkover(Verdict *verdict, Text *out, const Comparison *comparison)
{
    verdict->kind = VERDICT_WALKOVER;
    verdict->winner = has_finished(comparison, 1);
    text_addf(out, "%s wins: it finished in %s, and ", comparison->sides[verdict->winner].label,
              nanos_label(comparison_elapsed(comparison, verdict->winner)).text);
    add_fate(out, comparison, !verdict->winner);
    text_add(out, ".");
}

static void judge_unfinished(Verdict *verdict, Text *out, const Comparison *comparison)
{
    verdict->kind = VERDICT_NONE;
    if (comparison_has_failed(comparison, 0) || comparison_has_failed(comparison, 1)) {
        text_add(out, "No winner: ");
        add_fate(out, comparison, 0);
        text_add(out, ", and ");
        add_fate(out, comparison, 1);
        text_add(out, ".");
        return;
    }
    const int32_t ahead =
        comparison->sides[1].model->totals.finished > comparison->sides[0].model->totals.finished;
    const uint64_t more = comparison->sides[ahead].model->totals.finished;
    const uint64_t fewer = comparison->sides[!ahead].model->totals.finished;
    text_addf(out, "No winner: neither had ended after %s. ",
              nanos_label(comparison_elapsed(comparison, ahead)).text);
    if (more == fewer)
        text_addf(out, "Each had finished %s goroutine%s.", count_label(more).text,
                  more == 1 ? "" : "s");
    else
        text_addf(out, "%s had finished more goroutines: %s against %s.",
                  comparison->sides[ahead].label, count_label(more).text, count_label(fewer).text);
}

/* The sides that finished, quickest first, and then the others. Returns how many finished. */
static int32_t rank_sides(const Comparison *comparison, int32_t *order)
{
    int32_t finished = 0;
    for (int32_t side = 0; side < comparison->count; side++) {
        int32_t place = side;
        for (; has_finished(comparison, side) && place > 0 &&
               (place > finished || comparison_elapsed(comparison, side) <
                                        comparison_elapsed(comparison, order[place - 1]));
             place--)
            order[place] = order[place - 1];
        order[place] = side;
        finished += has_finished(comparison, side);
    }
    return finished;
}

/* Among more than two, the first two decide the outcome, and every side's fate is told. */
static void judge_field(Verdict *verdict, Text *out, const Comparison *comparison)
{
    int32_t order[MOST_SIDES] = {0};
    const int32_t finished = rank_sides(comparison, order);
    const Side *first = &comparison->sides[order[0]];
    const Nanos second = comparison_elapsed(comparison, order[1]);
    verdict->margin = finished > 1 ? second - comparison_elapsed(comparison, order[0]) : 0;
    verdict->kind = finished == 0                           ? VERDICT_NONE
                    : finished == 1                         ? VERDICT_WALKOVER
                    : verdict->margin <= second / TIE_PARTS ? VERDICT_TIE
                                                            : VERDICT_WON;
    if (verdict->kind == VERDICT_NONE || verdict->kind == VERDICT_TIE) {
        text_add(out, verdict->kind == VERDICT_TIE ? "A tie for first place: " : "No winner: ");
        add_fate(out, comparison, order[0]);
    } else {
        verdict->winner = order[0];
        text_addf(out, "%s wins", first->label);
        if (verdict->kind == VERDICT_WON)
            text_addf(out, " by %s", nanos_label(verdict->margin).text);
        text_addf(out, ": it finished in %s",
                  nanos_label(comparison_elapsed(comparison, order[0])).text);
    }
    bool same_work = true;
    for (int32_t place = 1; place < comparison->count; place++) {
        const Side *side = &comparison->sides[order[place]];
        text_add(out, place + 1 < comparison->count ? ", " : ", and ");
        if (place < finished)
            text_addf(out, "%s in %s", side->label,
                      nanos_label(comparison_elapsed(comparison, order[place])).text);
        else
            add_fate(out, comparison, order[place]);
        same_work &=
            place >= finished || side->model->totals.finished == first->model->totals.finished;
    }
    text_add(out, same_work ? "." : ". They did not all finish as many goroutines.");
}

/* While some side is still running: the fate of the one that ended last, and who is left. */
static void add_standing(Text *out, const Comparison *comparison)
{
    int32_t latest = NO_SIDE;
    int32_t running = NO_SIDE;
    int32_t left = 0;
    for (int32_t side = 0; side < comparison->count; side++) {
        const Model *model = comparison->sides[side].model;
        if (model->ended &&
            (latest == NO_SIDE || model->now >= comparison->sides[latest].model->now))
            latest = side;
        running = model->ended ? running : side;
        left += !model->ended;
    }
    if (latest == NO_SIDE || running == NO_SIDE)
        return;
    add_fate(out, comparison, latest);
    if (left == 1)
        text_addf(out, ". %s is still going.", comparison->sides[running].label);
    else
        text_addf(out, ". %d sides are still going.", left);
}

static void add_differences(Text *out, const Comparison *comparison, int32_t first)
{
    Measures measures = comparison_measures(comparison);
    for (int32_t told = 0; told < MOST_DIFFERENCES; told++) {
        Measure *most = &measures.items[0];
        for (size_t i = 1; i < measures.count; i++)
            most = measures.items[i].contrast > most->contrast ? &measures.items[i] : most;
        if (most->contrast < NOTABLE_CONTRAST)
            break;
        if (told == 0 && comparison->count == 2)
            text_addf(out, "With %s:", comparison->sides[first].label);
        else if (told == 0)
            text_addf(out, "From A to %s:", side_letter(comparison->count - 1));
        text_addf(out, "%s %s", told > 0 ? ";" : "", most->name);
        if (comparison->count == 2)
            text_addf(out, " %s against %s", most->shown[first].text, most->shown[!first].text);
        for (int32_t side = 0; comparison->count > 2 && side < comparison->count; side++)
            text_addf(out, "%s %s", side > 0 ? " /" : "", most->shown[side].text);
        most->contrast = 0;
    }
    text_add(out, out->length > 0 ? "." : "Waits, steals and threads were much the same.");
}

static void add_caveat(Text *out, const Comparison *comparison)
{
    const int64_t seed = comparison->sides[0].model->settings.seed;
    if (seed == comparison->sides[1].model->settings.seed)
        text_addf(out, "Seed %" PRId64 " is one sample", seed);
    else
        text_add(out, "Each seed is one sample");
}

Verdict comparison_verdict(const Comparison *comparison)
{
    Verdict verdict = {.kind = VERDICT_OPEN, .winner = NO_SIDE};
    Text result = TEXT_IN(verdict.result);
    if (!comparison_is_over(comparison)) {
        add_standing(&result, comparison);
        return verdict;
    }
    if (comparison->count > 2)
        judge_field(&verdict, &result, comparison);
    else if (has_finished(comparison, 0) && has_finished(comparison, 1))
        judge_times(&verdict, &result, comparison);
    else if (has_finished(comparison, 0) || has_finished(comparison, 1))
        judge_walkover(&verdict, &result, comparison);
    else
        judge_unfinished(&verdict, &result, comparison);
    Text differences = TEXT_IN(verdict.differences);
    add_differences(&differences, comparison, verdict.winner == NO_SIDE ? 0 : verdict.winner);
    Text caveat = TEXT_IN(verdict.caveat);
    add_caveat(&caveat, comparison);
    return verdict;
}
