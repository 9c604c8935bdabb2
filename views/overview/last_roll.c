/* The last roll of the d20; with the dice off, the last look into another P's queue. */
#include "views/overview/overview.h"
#include "views/widgets/chip.h"
#include "views/widgets/d20.h"

enum { WORDS_WIDTH = 16, TALLEST_DIE = 15 };

int32_t last_roll_width(int32_t height)
{
    return d20_width(int_clamp(height - 1, 3, TALLEST_DIE)) + WORDS_WIDTH + 3;
}

static void put_pair(Pen *pen, const Event *event)
{
    pen_format(pen, ROLE_PROC, "P%d", event->p);
    pen_text(pen, ROLE_DIM, " tries ");
    pen_format(pen, ROLE_PROC, "P%d", event->other);
}

static const char *verdict(const Event *roll)
{
    if (roll_special(roll) & ROLL_CRIT)
        return " ★ NATURAL 20 ";
    if (roll_special(roll) & ROLL_FUMBLE)
        return " ✗ FUMBLE ";
    return roll->how == ROLL_FAILED  ? " ✗ FAILED "
           : roll->how == ROLL_STOLE ? " ✓ PASSED "
                                     : " ✓ BUT EMPTY ";
}

/* The rolls before the last, newest first; one that passed is underlined. */
static void draw_earlier(const Scene *scene, Rect area)
{
    const uint64_t rolls = scene->model->totals.dice.rolls;
    int32_t row = 0;
    Pen pen = pen_at(scene->grid, area, row);
    for (uint64_t age = 1; age < rolls && age < ROLLS_KEPT; age++) {
        if (pen_room(&pen) < 2)
            pen = pen_at(scene->grid, area, ++row);
        const Event *roll = &scene->model->rolls[(rolls - 1 - age) % ROLLS_KEPT];
        pen.x += roll_face(roll) < 10;
        pen_format(&pen, ink_of_event(roll) | (roll->how == ROLL_FAILED ? 0 : INK_UNDERLINE), "%u",
                   roll_face(roll));
        pen.x++;
    }
}

static void draw_words(const Scene *scene, Rect area, const Event *roll, bool landed)
{
    const int32_t pitch = area.height >= 9 ? 2 : 1;
    rect_cut_top(&area, area.height >= 7 ? 1 : 0);
    Pen pen = pen_at(scene->grid, rect_cut_top(&area, 1), 0);
    put_pair(&pen, roll);
    pen = pen_at(scene->grid, rect_cut_top(&area, pitch), 0);
    const bool asked = roll->kind == EV_ASK_ROLL;
    pen_format(&pen, ROLE_TEXT, "needs %u",
               asked ? (uint32_t)scene->model->settings.dc : roll_dc(roll));
    if (landed && roll_dropped(roll))
        pen_format(&pen, ROLE_DIM, " (%u|%u)", roll_face(roll), roll_dropped(roll));
    pen = pen_at(scene->grid, rect_cut_top(&area, pitch), 0);
    if (landed)
        pen_text(&pen, ink_of_event(roll) | INK_REVERSE | INK_BOLD, verdict(roll));
    else
        pen_text(&pen, ROLE_DIE, asked ? "your throw!" : "rolling…");
    if (area.height >= 2 && scene->model->totals.dice.rolls > 1 && !asked) {
        pen = pen_at(scene->grid, rect_cut_top(&area, 1), 0);
        pen_text(&pen, ROLE_DIM, "before that:");
        draw_earlier(scene, area);
    }
}

static void draw_roll(const Scene *scene, Rect area)
{
    const Model *model = scene->model;
    area = rect_inset(pane_rule(scene, area, PANE_DICE, "last roll", ""), 1, 0);
    const int32_t rows = int_min(int_min(area.height, TALLEST_DIE), (area.width - 13) / 2);
    const Rect die = rect_cut_left(&area, d20_width(int_max(rows, 1)));
    rect_cut_left(&area, 1);
    const Note *spotlight = scene_spotlight(scene, EV_ROLL);
    const uint64_t rolls = model->totals.dice.rolls;
    if (model->awaiting_roll) {
        d20_draw(scene->grid, die, (Die){.ink = ROLE_DIE});
        draw_words(scene, area, &model->asked_roll, false);
    } else if (rolls == 0) {
        d20_draw(scene->grid, die, (Die){.ink = ROLE_DIE});
        char words[MAX_NAME];
        Text text = TEXT_IN(words);
        if (procs_in_use(model) == 1)
            text_add(&text, "One P has no one to steal from.");
        else
            text_addf(&text, "A thief must roll %d or more to steal.", model->settings.dc);
        rect_cut_top(&area, (area.height - 3) / 2);
        draw_wrapped(scene->grid, area, ROLE_DIM, words);
    } else {
        const Event *roll = spotlight ? &spotlight->event : &model->rolls[(rolls - 1) % ROLLS_KEPT];
        const int32_t progress = spotlight ? scene->state->spotlight.progress : SPOTLIGHT_DONE;
        d20_draw(scene->grid, die, d20_of_roll(roll, progress));
        draw_words(scene, area, roll, progress >= DIE_LANDS);
    }
}

/* The latest attempt before event number `before` that the model still has a note of. */
static const Note *attempt_before(const Model *model, uint64_t before)
{
    const Notes *const sources[] = {&model->steps, &model->story};
    const Note *found = NULL;
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        const Note *note = NULL;
        for (uint32_t age = 0; (note = notes_recent(sources[i], age)); age++)
            if (note->event.kind == EV_STEAL && note->number < before)
                break;
        if (note && (!found || note->number > found->number))
            found = note;
    }
    return found;
}

static void draw_attempts(const Scene *scene, Rect area)
{
    const Model *model = scene->model;
    area = rect_inset(pane_rule(scene, area, PANE_DICE, "last steal attempts", ""), 1, 0);
    const Note *note = attempt_before(model, UINT64_MAX);
    if (!note) {
        const char *why = model->settings.steal == STEAL_NONE ? "Stealing is off."
                          : procs_in_use(model) == 1          ? "One P has no one to steal from."
                          : model->totals.attempts > 0        ? "None lately."
                                                              : "No P has tried to steal yet.";
        draw_wrapped(scene->grid, area, ROLE_DIM, why);
    }
    for (int32_t row = 0; note && row < area.height; row++) {
        const Event *steal = &note->event;
        const Ink look = row == 0 ? INK_REVERSE | INK_BOLD : 0;
        Pen pen = pen_at(scene->grid, area, row);
        put_pair(&pen, steal);
        pen.x++;
        if (steal->count > 0)
            pen_format(&pen, ROLE_STEAL | look, " ✓ took %u ", steal->count);
        else
            pen_text(&pen, ROLE_DIM | look, " ✗ empty ");
        note = attempt_before(model, note->number);
    }
}

void last_roll_draw(Overview *overview, Rect area)
{
    if (overview->scene->model->settings.dice == DICE_OFF)
        draw_attempts(overview->scene, area);
    else
        draw_roll(overview->scene, area);
}
