#include "views/dice/pane.h"

#include "views/dice/roll.h"
#include "views/widgets/chip.h"
#include "views/widgets/d20.h"

enum { BOX_WIDTH = 4, BOX_HEIGHT = 2, GAP = 2, WORDS_WIDTH = 11, ATTEMPTS_WIDTH = 20 };
enum { TALLEST_DIE = 18, WORDS_BELOW_HEIGHT = 3 };

static bool has_die(const Model *model)
{
    return model->watched.on ? watched_knows(&model->watched, KNOWS_ROLLS)
                             : model->settings.dice != DICE_OFF;
}

int32_t dice_pane_width(const Scene *scene, int32_t height)
{
    const int32_t procs = procs_in_use(scene->model);
    if (!has_die(scene->model))
        return procs < 2 || scene->model->watched.on
                   ? 0
                   : ATTEMPTS_WIDTH + 2 * (chip_width((uint64_t)procs - 1) - 2);
    const int32_t rows = int_clamp(height - BOX_HEIGHT, D20_LEAST_ROWS, TALLEST_DIE);
    return BOX_WIDTH + d20_width(rows) + GAP + WORDS_WIDTH + (rows >= 11 ? 3 : 0);
}

/* Too low for a die: the verdict with its number, then who rolled. */
static void draw_without_die(const Scene *scene, Rect area, const ShownRoll *roll)
{
    Pen pen = pen_at(scene->grid, area, 0);
    if (roll->stage == ROLL_LANDED) {
        pen_format(&pen, ink_of_event(&roll->event) | INK_BOLD, "%2u ", roll_face(&roll->event));
        roll_put_verdict(&pen, roll);
    } else if (roll->stage == ROLL_TUMBLING) {
        roll_put_verdict(&pen, roll);
    } else {
        roll_put_target(&pen, roll);
    }
    pen = area.height > 1 ? pen_at(scene->grid, area, 1) : pen;
    pen.x += area.height > 1 ? 0 : GAP;
    if (pen_room(&pen) >= 9)
        roll_put_pair(&pen, &roll->event);
}

/* The words keep their rows through all stages of a roll. */
static void draw_words(const Scene *scene, Rect area, const ShownRoll *roll)
{
    const int32_t airy = area.height >= 9 ? 1 : 0;
    const int32_t earlier = area.height >= 6 ? 1 : 0;
    rect_cut_top(&area, (area.height - (4 + 2 * airy + 2 * earlier)) / 2);
    Pen pen = pen_at(scene->grid, rect_cut_top(&area, 1), 0);
    roll_put_pair(&pen, &roll->event);
    pen = pen_at(scene->grid, rect_cut_top(&area, 1 + airy), 0);
    roll_put_target(&pen, roll);
    pen = pen_at(scene->grid, rect_cut_top(&area, 1), 0);
    roll_put_verdict(&pen, roll);
    pen = pen_at(scene->grid, rect_cut_top(&area, 2 + airy), 0);
    if (roll->stage == ROLL_LANDED)
        pen_fit(&pen, ink_of_event(&roll->event), roll_consequence(&roll->event), area.width);
    pen = pen_at(scene->grid, area, 0);
    roll_put_earlier(&pen, scene->model, roll);
}

static void draw_words_below(const Scene *scene, Rect area, const ShownRoll *roll)
{
    draw_words(scene, rect_inset(area, int_max(0, (area.width - WORDS_WIDTH) / 2), 0), roll);
}

static void draw_before_any_roll(const Scene *scene, Rect area)
{
    const Model *model = scene->model;
    char words[MAX_NAME];
    Text text = TEXT_IN(words);
    if (roll_why_none(model))
        text_add(&text, roll_why_none(model));
    else
        text_addf(&text, "A thief must roll %d or more.", model->settings.dc);
    rect_cut_top(&area, (area.height - wrap_height(words, area.width)) / 2);
    draw_wrapped(scene->grid, area, ROLE_DIM, words);
}

/* After half a second on the screen, a roll is no longer what is happening. */
static Label time_of_old_roll(const Scene *scene, const ShownRoll *roll)
{
    Label label = {0};
    Text text = TEXT_IN(label.text);
    if (roll->stage == ROLL_LANDED &&
        (scene->model->ended || scene_now(scene) - roll->event.t > scene->state->speed / 2))
        text_addf(&text, "at %s", scene_stamp(scene, roll->event.t).text);
    return label;
}

/* The words stand beside the die, or below it if that makes it larger. */
static void draw_roll(const Scene *scene, Rect area)
{
    const ShownRoll roll = roll_to_show(scene);
    area = pane_box(scene, area, PANE_DICE, "the die", time_of_old_roll(scene, &roll).text);
    Die die = roll_die(&roll);
    die.ink = scene->model->ended ? ROLE_DIM : die.ink;
    const int32_t gap = area.width >= 20 ? GAP : 1;
    const int32_t beside =
        d20_rows(area.width - gap - int_min(WORDS_WIDTH, area.width - 6 - gap), area.height);
    const int32_t below = d20_rows(area.width, area.height - WORDS_BELOW_HEIGHT);
    const int32_t rows = area.width < 16 ? below : int_max(beside, below);
    const bool stacked = rows == below && (rows > beside || area.width < 16);
    if (rows > 0 && stacked) {
        rect_cut_top(&area, (area.height - rows - WORDS_BELOW_HEIGHT - 1) / 2);
        d20_draw(scene->grid, rect_cut_top(&area, rows), die);
    } else if (rows > 0) {
        rect_cut_left(&area, (area.width - d20_width(rows) - gap - WORDS_WIDTH - 3) / 2);
        d20_draw(scene->grid, rect_cut_left(&area, d20_width(rows)), die);
        rect_cut_left(&area, gap);
    }
    if (roll.stage == ROLL_NONE)
        draw_before_any_roll(scene, area);
    else if (rows == 0)
        draw_without_die(scene, area, &roll);
    else if (stacked)
        draw_words_below(scene, area, &roll);
    else
        draw_words(scene, area, &roll);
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

/* Newest first. Only the newest has colour. */
static void draw_attempts(const Scene *scene, Rect area)
{
    const Model *model = scene->model;
    const Note *note = attempt_before(model, UINT64_MAX);
    if (!note) {
        const char *why = roll_why_none(model)         ? roll_why_none(model)
                          : model->totals.attempts > 0 ? "None lately."
                                                       : "None yet.";
        draw_wrapped(scene->grid, area, ROLE_DIM, why);
    }
    const int32_t pair_width = 2 * chip_width((uint64_t)int_max(procs_in_use(model) - 1, 0)) + 3;
    for (int32_t row = 0; note && row < area.height; row++) {
        const Event *steal = &note->event;
        Pen pen = pen_at(scene->grid, area, row);
        pen_format(&pen, row == 0 ? ROLE_PROC : ROLE_DIM, "P%d ► P%d", steal->p, steal->other);
        pen_move(&pen, pair_width + 1);
        if (steal->count > 0)
            pen_format(&pen, ROLE_STEAL | (row == 0 ? INK_BOLD : 0), "took %u", steal->count);
        else
            pen_text(&pen, row == 0 ? ROLE_TEXT : ROLE_DIM, "✗ empty");
        note = attempt_before(model, note->number);
    }
}

void dice_pane_draw(const Scene *scene, Rect area)
{
    if (has_die(scene->model))
        draw_roll(scene, area);
    else
        draw_attempts(scene, pane_box(scene, area, PANE_DICE, "steal tries", ""));
}
