/* The throw: a die or two that tumble and land, the verdict, and the rolls before it. */
#include <math.h>

#include "views/dice/dice.h"
#include "views/dice/roll.h"
#include "views/widgets/chip.h"

enum { RAYS = 16, SHAKES = 7, VERDICT_WIDTH = 10, SUM_WIDTH = 20 };

/* Only where there is nothing else: the die stays whole. */
static void put_spark(Grid *grid, Rect area, int32_t x, int32_t y, uint32_t character, Ink ink)
{
    if (rect_holds(area, x, y) && grid_at(grid, x, y)->character == ' ' &&
        grid_at(grid, x, y)->ink == ROLE_TEXT)
        grid_put(grid, x, y, character, ink);
}

/* Stars fly out from a 20 that passes, and splinters fall from a 1 that fails. Both stay where
 * they end, so that a paused screen or a picture has them too. */
static void draw_flourish(Grid *grid, Rect area, int32_t rows, const Event *roll, double share)
{
    static const uint32_t stars[] = {L'·', L'✦', L'★'};
    static const uint32_t splinters[] = {L'·', L'×', L'✗'};
    const bool high = roll_face(roll) == DIE_FACES;
    if (high ? roll->how == ROLL_FAILED : roll_face(roll) != 1 || roll->how != ROLL_FAILED)
        return;
    for (int32_t ray = 0; ray < RAYS; ray++) {
        const double angle = 2 * M_PI * (ray + 0.5) / RAYS;
        for (int32_t i = 0; i < 3; i++) {
            const double reach = rows / 2.0 * (0.8 + share * (0.3 + 0.22 * i + 0.12 * (ray % 2)));
            const double y = high ? reach * cos(angle) : reach * fabs(cos(angle)) * share * 0.8;
            put_spark(grid, area,
                      area.x + (int32_t)floor(area.width / 2.0 + 2.3 * reach * sin(angle)),
                      area.y + (int32_t)floor(area.height / 2.0 + y),
                      high ? stars[(i + ray % 2) % 3] : splinters[(2 - i + ray % 2) % 3],
                      high ? ROLE_CRIT : ink_of_event(roll));
        }
    }
}

/* Under advantage: the die that does not count, which turns grey when it has landed. */
static Die other_die(const ShownRoll *roll)
{
    Die die = roll_die(roll);
    die.turn = -die.turn;
    die.axis += 1;
    if (roll->stage == ROLL_LANDED)
        die = (Die){.face = roll_dropped(&roll->event), .ink = ROLE_DIM};
    else if (roll->stage == ROLL_AWAITED)
        die.face = roll_dropped(&roll->event);
    return die;
}

static bool has_two_dice(const Model *model, const ShownRoll *roll)
{
    return roll->stage == ROLL_TUMBLING || roll->stage == ROLL_LANDED
               ? roll_dropped(&roll->event) > 0
               : model_roll_rules(model, roll->event.p, roll->event.other).advantage !=
                     ADVANTAGE_OFF;
}

/* A die rolls in from the left, and a natural 1 shudders when it has landed. */
static void draw_dice(const Scene *scene, Rect area, const ShownRoll *roll)
{
    const bool landed = roll->stage == ROLL_LANDED;
    const double left = 1 - (double)roll->progress / DIE_LANDS;
    const double after = (double)(roll->progress - DIE_LANDS) / (SPOTLIGHT_DONE - DIE_LANDS);
    if (has_two_dice(scene->model, roll)) {
        const Rect other = rect_cut_right(&area, area.width * (landed ? 4 : 5) / 10);
        d20_draw(scene->grid, other, other_die(roll));
        rect_cut_right(&area, 1);
    }
    const int32_t rows = d20_rows(area.width, area.height);
    const int32_t margin = (area.width - d20_width(rows)) / 2;
    const double shift = roll->stage == ROLL_TUMBLING ? -left * left * margin
                         : landed && roll_face(&roll->event) == 1
                             ? 2 * (1 - after) * sin(after * SHAKES * M_PI)
                             : 0;
    const int32_t column = margin + int_clamp((int32_t)lround(shift), -margin, margin);
    d20_draw(scene->grid, rect_part(area, column, 0, d20_width(rows), area.height), roll_die(roll));
    if (landed)
        draw_flourish(scene->grid, area, rows, &roll->event, sqrt(after));
}

/* "13 against 11" and the verdict, in the middle of one row or of two; until it lands, what it
 * needs. */
static void draw_result(Grid *grid, Rect area, const ShownRoll *roll)
{
    char words[MAX_NAME];
    Text text = TEXT_IN(words);
    const bool landed = roll->stage == ROLL_LANDED;
    if (roll->has_dc && (landed || roll_bonus(&roll->event) != 0))
        roll_write_sum(&text, roll);
    if (area.height > 1) {
        Pen above = pen_at(grid, rect_cut_top(&area, 1), 0);
        pen_centre(&above, ROLE_TEXT | INK_BOLD, words);
        text = TEXT_IN(words);
    }
    Pen pen = pen_at(grid, area, 0);
    if (!landed) {
        if (roll->has_dc)
            text_addf(&text, "%sneeds %d", words[0] ? ": " : "", roll_needs(&roll->event));
        pen_centre(&pen, ROLE_TEXT | INK_BOLD, words);
        return;
    }
    text_add(&text, words[0] ? "  " : "");
    if (text_width(words) + VERDICT_WIDTH > area.width)
        words[0] = '\0';
    pen_move(&pen, int_max(0, (area.width - text_width(words) - VERDICT_WIDTH) / 2));
    pen_text(&pen, ROLE_TEXT | INK_BOLD, words);
    roll_put_verdict(&pen, roll);
}

/* A die that no one is throwing, over words that say why; a click on those is `action`. */
static void draw_idle(const Scene *scene, Rect box, Ink ink, const char *figure, const char *words,
                      const char *action)
{
    Rect area = draw_pane(scene->grid, box, ROLE_HEADING, "the die", figure);
    const Rect below = rect_cut_bottom(&area, wrap_height(words, area.width));
    rect_cut_bottom(&area, area.height >= 12 ? 1 : 0);
    d20_draw(scene->grid, area, (Die){.ink = ink});
    for (int32_t row = 0; row < below.height; row++) {
        const char *start = words;
        const char *end = wrap_line(start, below.width, &words);
        Pen pen = pen_at(scene->grid, below, row);
        pen_move(&pen, (below.width - text_width_between(start, end)) / 2);
        pen_bytes(&pen, ROLE_TEXT, start, end);
    }
    grid_add_hotspot(scene->grid, below, "%s", action);
}

void throw_draw(const Scene *scene, Rect box, bool with_earlier)
{
    const Model *model = scene->model;
    const ShownRoll roll = roll_to_show(scene);
    if (model->settings.dice == DICE_OFF && !model->watched.on) {
        draw_idle(scene, box, ROLE_DIM, "Go has none", "Press d to turn the dice on.", "key d");
        return;
    }
    if (roll.stage == ROLL_NONE) {
        const char *why = roll_why_none(model);
        draw_idle(scene, box, ROLE_DIE, "", why ? why : "An idle P will roll.", "");
        return;
    }
    char title[2 * MAX_NAME];
    Text text = TEXT_IN(title);
    text_addf(&text, "%s tries %s", proc_name(model, roll.event.p).text,
              proc_name(model, roll.event.other).text);
    if (text_width(title) + 6 > box.width) {
        text = TEXT_IN(title);
        text_addf(&text, "P%d tries P%d", roll.event.p, roll.event.other);
    }
    if (roll.stage == ROLL_LANDED && text_width(title) + 18 <= box.width)
        text_addf(&text, ": %s", roll_consequence(&roll.event));
    Rect area = draw_pane(scene->grid, box, ROLE_HEADING, title, "");
    const Rect last = rect_cut_bottom(&area, area.height >= 16 ? 1 : 0);
    if (with_earlier && roll_recent(model, roll.stage == ROLL_AWAITED ? 0 : 1)) {
        Pen pen = pen_at(scene->grid, last, 0);
        pen_text(&pen, ROLE_DIM, "before: ");
        roll_put_earlier(&pen, model, &roll);
    }
    rect_cut_bottom(&area, last.height);
    draw_result(
        scene->grid,
        rect_cut_bottom(
            &area, area.width < SUM_WIDTH + VERDICT_WIDTH && roll_bonus(&roll.event) != 0 ? 2 : 1),
        &roll);
    rect_cut_bottom(&area, area.height >= 19 ? 1 : 0);
    draw_dice(scene, area, &roll);
    if (scene->state->turn == TURN_PICK || scene->state->turn == TURN_THROW)
        grid_add_hotspot(scene->grid, area, "key Enter");
}

void throw_draw_log(const Scene *scene, Rect box)
{
    const Model *model = scene->model;
    const Rect area = draw_pane(scene->grid, box, ROLE_HEADING, "before that", "");
    const int32_t name_width = chip_width((uint64_t)int_max(procs_in_use(model) - 1, 0));
    const uint64_t first = roll_is_awaited(model) ? 0 : 1;
    for (int32_t row = 0; row < area.height; row++) {
        const Event *roll = roll_recent(model, first + (uint64_t)row);
        if (!roll)
            break;
        Pen pen = pen_at(scene->grid, area, row);
        if (watched_knows(&model->watched, KNOWS_TIME))
            pen_format(&pen, ROLE_DIM, "%9s  ", scene_stamp(scene, roll->t).text);
        const int32_t start = pen.x;
        pen_format(&pen, ROLE_PROC, "P%d►P%d", roll->p, roll->other);
        pen.x = start + 2 * name_width + 2;
        roll_put_face(&pen, roll);
        pen_format(&pen, roll->how == ROLL_STOLE ? ROLE_TEXT : ROLE_DIM, " %s",
                   roll_consequence(roll));
    }
}
