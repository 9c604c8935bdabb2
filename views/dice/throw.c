/* The throw: a die or two that tumble and land, the verdict, and the rolls before it. */
#include <math.h>

#include "views/dice/dice.h"
#include "views/widgets/d20.h"

enum { TALLEST_DIE = 17, RAYS = 16, SHAKES = 7 };

/* The roll that is `age` before the latest, or NULL. */
static const Event *recent_roll(const Model *model, uint64_t age)
{
    const uint64_t rolls = model->totals.dice.rolls;
    return age < rolls && age < ROLLS_KEPT ? &model->rolls[(rolls - 1 - age) % ROLLS_KEPT] : NULL;
}

static bool is_natural(const Event *roll)
{
    return roll_face(roll) == 1 || roll_face(roll) == DIE_FACES;
}

static const char *outcome_words(const Event *roll)
{
    if (roll_special(roll) & ROLL_FUMBLE)
        return "fumbles";
    if (roll->how == ROLL_STOLE)
        return roll_special(roll) & ROLL_CRIT ? "takes all" : "steals";
    return roll->how == ROLL_FAILED ? "fails" : "finds nothing";
}

/* Only where there is nothing else: the die stays whole. */
static void put_spark(Grid *grid, Rect area, int32_t x, int32_t y, uint32_t character, Ink ink)
{
    if (rect_holds(area, x, y) && grid_at(grid, x, y)->character == ' ')
        grid_put(grid, x, y, character, ink);
}

/* Stars fly out from a natural 20, and splinters fall from a natural 1. Both stay where they end,
 * so that a paused screen or a picture has them too. */
static void draw_flourish(Grid *grid, Rect area, int32_t rows, const Event *roll, double share)
{
    static const uint32_t stars[] = {L'·', L'✦', L'★'};
    static const uint32_t splinters[] = {L'·', L'×', L'✗'};
    const bool high = roll_face(roll) == DIE_FACES;
    for (int32_t ray = 0; ray < RAYS; ray++) {
        const double angle = 2 * M_PI * (ray + 0.5) / RAYS;
        for (int32_t i = 0; i < 3; i++) {
            const double reach = rows / 2.0 * (0.8 + share * (0.3 + 0.22 * i + 0.12 * (ray % 2)));
            const double y = high ? reach * cos(angle) : reach * fabs(cos(angle)) * share * 0.8;
            put_spark(grid, area,
                      area.x + (int32_t)floor(area.width / 2.0 + 2.3 * reach * sin(angle)),
                      area.y + (int32_t)floor(area.height / 2.0 + y),
                      high ? stars[(i + ray % 2) % 3] : splinters[(2 - i + ray % 2) % 3],
                      high ? ROLE_CRIT : ROLE_BAD);
        }
    }
}

/* Draws one die or two in the middle of the area, and returns their rows. */
static int32_t draw_dice(Grid *grid, Rect area, const Die *dice, int32_t count, int32_t shift)
{
    const int32_t rows = int_clamp(
        int_min(area.height, d20_rows(area.width / count - 1, area.height)), 1, TALLEST_DIE);
    const int32_t pitch = int_min(area.width / count, d20_width(rows) + 2);
    const int32_t left = (area.width - count * pitch) / 2;
    shift = int_clamp(shift, -left, left);
    for (int32_t i = 0; i < count; i++)
        d20_draw(grid,
                 rect_part(area, left + shift + i * pitch, (area.height - rows) / 2, pitch, rows),
                 dice[i]);
    return rows;
}

static void draw_roll(Grid *grid, Rect area, const Event *roll, int32_t progress)
{
    const bool landed = progress >= DIE_LANDS;
    const double after = (double)(progress - DIE_LANDS) / (SPOTLIGHT_DONE - DIE_LANDS);
    Event other = *roll;
    other.t++; /* so that it tumbles in a way of its own */
    other.extra = roll_pack(roll_dropped(roll), 0, roll_dc(roll), 0);
    Die dice[] = {d20_of_roll(roll, progress), d20_of_roll(&other, progress)};
    if (landed)
        dice[1].ink = ROLE_BORDER;
    if (landed && roll_face(roll) == DIE_FACES && roll->how != ROLL_FAILED)
        dice[0].ink = ROLE_CRIT;

    /* It rolls in from the left, and a natural 1 shudders when it has landed. */
    const double left = 1 - (double)progress / DIE_LANDS;
    const double shift = !landed                ? -left * left * area.width / 2
                         : roll_face(roll) == 1 ? 2 * (1 - after) * sin(after * SHAKES * M_PI)
                                                : 0;
    const int32_t rows =
        draw_dice(grid, area, dice, roll_dropped(roll) ? 2 : 1, (int32_t)lround(shift));
    if (landed && is_natural(roll))
        draw_flourish(grid, area, roll_dropped(roll) ? rows * 3 / 2 : rows, roll, sqrt(after));
}

static void draw_verdict(Pen *pen, const Event *roll)
{
    char verdict[MAX_NAME];
    Text text = TEXT_IN(verdict);
    const bool failed = roll->how == ROLL_FAILED;
    const bool glorious = !failed && roll_face(roll) == DIE_FACES;
    text_addf(&text, " %s ", failed ? "✗" : glorious ? "★" : "✓");
    if (is_natural(roll) && pen_room(pen) >= 32)
        text_add(&text, "NATURAL ");
    else if (roll_dropped(roll) && pen_room(pen) >= 32)
        text_add(&text, "keeps ");
    text_addf(&text, "%u: ", roll_face(roll));
    if (pen_room(pen) >= 26)
        text_addf(&text, "P%d ", roll->p);
    text_addf(&text, "%s ", outcome_words(roll));
    pen_centre(pen, (glorious ? ROLE_CRIT : ink_of_event(roll)) | INK_REVERSE | INK_BOLD, verdict);
}

/* Newest first; one that passed is underlined. */
static void draw_earlier(Pen *pen, const Model *model, uint64_t age)
{
    if (recent_roll(model, age))
        pen_text(pen, ROLE_DIM, " before:");
    for (const Event *roll; (roll = recent_roll(model, age)) != NULL && pen_room(pen) > 3; age++) {
        pen->x++;
        pen_format(pen, ink_of_event(roll) | (roll->how == ROLL_FAILED ? 0 : INK_UNDERLINE), "%u",
                   roll_face(roll));
    }
}

static Rect draw_heading(const Scene *scene, Rect area, const Event *event, uint32_t dc)
{
    char title[MAX_NAME];
    Text text = TEXT_IN(title);
    text_addf(&text, area.width >= 32 ? "P%d tries P%d and needs %u" : "P%d→P%d needs %u", event->p,
              event->other, dc);
    if (dc == 0) { /* a log does not say */
        text = TEXT_IN(title);
        text_addf(&text, "P%d tries P%d", event->p, event->other);
    }
    return draw_rule(scene->grid, area, ROLE_HEADING, title, "");
}

/* A die that has not been thrown, over two lines of words; a click on those is `action`. */
static void draw_waiting(const Scene *scene, Rect area, Ink ink, const char *const words[2],
                         const char *action)
{
    const Settings *settings = &scene->model->settings;
    const Rect below = rect_cut_bottom(&area, 2);
    const Die die = {.ink = settings->dice == DICE_OFF ? ROLE_BORDER : ROLE_DIE};
    const Die dice[] = {die, die};
    draw_dice(scene->grid, area, dice, settings->advantage == ADVANTAGE_OFF ? 1 : 2, 0);
    for (int32_t row = 0; row < 2; row++) {
        Pen pen = pen_at(scene->grid, below, row);
        pen_centre(&pen, row == 0 ? ink : ROLE_TEXT, words[row]);
    }
    grid_add_hotspot(scene->grid, below, "%s", action);
}

static const char *why_no_roll(const Model *model)
{
    return model->settings.steal == STEAL_NONE ? "Stealing is off."
           : procs_in_use(model) == 1          ? "One P has no victim."
                                               : "Idle Ps roll to steal.";
}

void throw_draw(const Scene *scene, Rect area)
{
    const Model *model = scene->model;
    const Note *spotlight = scene_spotlight(scene, EV_ROLL);
    const Event *roll = spotlight ? &spotlight->event : recent_roll(model, 0);
    if (model->awaiting_roll) {
        const bool two = model->asked_roll.value > 1;
        const char *const words[] = {" Your throw! ", area.width < 32 ? "Type it, then enter."
                                                      : two ? "Type both, as 7 15, then enter."
                                                            : "Type 1 to 20, then enter."};
        area = draw_heading(scene, area, &model->asked_roll, (uint32_t)model->settings.dc);
        draw_waiting(scene, area, ROLE_QUESTION | INK_REVERSE, words, "");
    } else if (model->settings.dice == DICE_OFF && !model->watched.on) {
        const char *const words[] = {"The dice are off.", "Press d to turn them on."};
        area = draw_rule(scene->grid, area, ROLE_HEADING, "the d20", "Go has none");
        draw_waiting(scene, area, ROLE_CAPTION, words, "key d");
    } else if (!roll) {
        const char *const words[] = {"No roll yet.", why_no_roll(model)};
        area = draw_rule(scene->grid, area, ROLE_HEADING, "the d20", "");
        draw_waiting(scene, area, ROLE_CAPTION, words, "");
    } else {
        const int32_t progress = spotlight ? scene->state->spotlight.progress : SPOTLIGHT_DONE;
        area = draw_heading(scene, area, roll, roll_dc(roll));
        Pen pen = pen_at(scene->grid, rect_cut_bottom(&area, area.height >= 9 ? 1 : 0), 0);
        draw_earlier(&pen, model, 1);
        rect_cut_bottom(&area, area.height > TALLEST_DIE ? 1 : 0);
        pen = pen_at(scene->grid, rect_cut_bottom(&area, 1), 0);
        if (progress >= DIE_LANDS)
            draw_verdict(&pen, roll);
        else
            pen_centre(&pen, ROLE_DIE, "rolling…");
        draw_roll(scene->grid, area, roll, progress);
    }
}

void throw_draw_log(const Scene *scene, Rect area)
{
    const Model *model = scene->model;
    area = rect_inset(draw_rule(scene->grid, area, ROLE_HEADING, "rolls", "newest first"), 1, 0);
    const uint64_t hidden = scene_die_is_rolling(scene) ? 1 : 0;
    for (int32_t row = 0; row < area.height; row++) {
        const Event *roll = recent_roll(model, (uint64_t)row + hidden);
        if (!roll)
            break;
        Pen pen = pen_at(scene->grid, area, row);
        if (watched_knows(&model->watched, KNOWS_TIME))
            pen_format(&pen, ROLE_DIM, "%9s ", scene_stamp(scene, roll->t).text);
        pen_format(&pen, ROLE_PROC, "P%d→P%d", roll->p, roll->other);
        pen_move(&pen, procs_in_use(model) > 10 ? 20 : 17);
        pen_format(&pen, ink_of_event(roll) | INK_BOLD, "%2u", roll_face(roll));
        if (roll_dropped(roll))
            pen_format(&pen, ROLE_DIM, " %2u", roll_dropped(roll));
        pen_format(&pen, ink_of_event(roll), " %s %s", roll->how == ROLL_FAILED ? "✗" : "✓",
                   outcome_words(roll));
    }
}
