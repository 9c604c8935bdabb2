#include <inttypes.h>
#include <string.h>

#include "views/frame/frame.h"

/* From left to right. */
typedef enum {
    ITEM_BADGE,
    ITEM_CLOCK,
    ITEM_SPEED,
    ITEM_TIME,
    ITEM_DC,
    ITEM_COST,
    ITEM_SEED,
    ITEM_SEED_NOTE,
    ITEM_COUNT
} Item;

enum { ITEM_SIZE = 48, TITLE_KEEPS = 17, TITLE_LEAST = 9 };

static const int32_t RANKS[ITEM_COUNT] = {
    [ITEM_BADGE] = 8, [ITEM_TIME] = 7, [ITEM_DC] = 6,    [ITEM_SPEED] = 5,
    [ITEM_COST] = 4,  [ITEM_SEED] = 3, [ITEM_CLOCK] = 2, [ITEM_SEED_NOTE] = 1,
};

static const char *const BADGES[] = {
    [PLAY_RUNNING] = " ► running ",
    [PLAY_PAUSED] = " ‖ PAUSED  ",
    [PLAY_ASKING] = " ? WAITING ",
    [PLAY_ENDED] = " ■ ENDED   ",
};

static PlayState play_shown(const Scene *scene)
{
    return scene->model->awaiting_roll ? PLAY_ASKING : scene->state->play;
}

/* At the end it is worded as the result is, so that the two agree. */
static Label time_shown(const Scene *scene)
{
    const Nanos elapsed = model_elapsed(scene->model, scene_now(scene));
    return scene->model->ended ? nanos_label(elapsed)
                               : scene_stamp(scene, scene->model->started + elapsed);
}

static void write_item(Text *out, const Scene *scene, Item item)
{
    const ViewState *state = scene->state;
    const Settings *settings = &scene->model->settings;
    const bool dice = settings->dice != DICE_OFF;
    const bool seeded = settings->seed != SEED_UNSET;
    if (item == ITEM_BADGE)
        text_add(out, state->seeking ? " » SEEKING " : BADGES[play_shown(scene)]);
    else if (item == ITEM_CLOCK && state->source_kind)
        text_addf(out, " %s ", state->source_kind);
    else if (item == ITEM_SPEED)
        text_addf(out, " %sx ", speed_label(state->speed).text);
    else if (item == ITEM_TIME && watched_knows(&scene->model->watched, KNOWS_TIME))
        text_addf(out, " %*s%s ", int_max(7 - text_width(time_shown(scene).text), 0), "",
                  time_shown(scene).text);
    else if (item == ITEM_DC && dice)
        text_addf(out, " DC %d ", settings->dc);
    else if (item == ITEM_COST && dice)
        text_addf(out, "%s/roll ", nanos_label(settings->roll_cost).text);
    else if (item == ITEM_SEED && seeded)
        text_addf(out, " seed %" PRId64 " ", settings->seed);
    else if (item == ITEM_SEED_NOTE && seeded && !state->seed_matters)
        text_add(out, "(no effect) ");
}

static Ink item_ink(const Scene *scene, Item item)
{
    if (item == ITEM_BADGE)
        return play_shown(scene) == PLAY_RUNNING ? ROLE_BAR_KEY : ROLE_PAUSED;
    return item == ITEM_TIME || item == ITEM_DC ? ROLE_BAR | INK_BOLD : ROLE_BAR;
}

static void write_part(Text *out, const Scene *scene)
{
    if (scene->model->part[0])
        text_addf(out, " · %s", scene->model->part);
    if (scene->state->runs > 1 && scene->state->parts > 1)
        text_addf(out, " %d/%d", scene->model->part_index + 1, scene->state->parts);
}

static void draw_title(const Scene *scene, Rect area, const char *title, const char *part)
{
    static const char name[] = "gmpscope  ";
    Pen pen = pen_at(scene->grid, area, 0);
    if (text_width(name) + text_width(title) + text_width(part) <= area.width)
        pen_text(&pen, ROLE_BAR_KEY, name);
    const int32_t room = pen_room(&pen);
    const int32_t width = int_max(room - text_width(part), room / 3);
    /* What comes before a colon is a title by itself, which a few more letters would not be. */
    char shown[MAX_TEXT];
    Text text = TEXT_IN(shown);
    const char *colon = text_width(title) > width ? strstr(title, ": ") : NULL;
    text_add_bytes(&text, title, colon && colon > title ? (size_t)(colon - title) : strlen(title));
    pen_fit(&pen, ROLE_BAR | INK_BOLD, shown, width);
    pen_fit(&pen, ROLE_BAR, part, room);
}

void top_bar_draw(const Scene *scene, Rect line)
{
    char items[ITEM_COUNT][ITEM_SIZE];
    Claim claims[ITEM_COUNT];
    for (Item item = 0; item < ITEM_COUNT; item++) {
        Text text = TEXT_IN(items[item]);
        write_item(&text, scene, item);
        claims[item] = (Claim){text_width(items[item]), RANKS[item]};
    }
    char part[2 * MAX_NAME];
    Text text = TEXT_IN(part);
    write_part(&text, scene);
    const char *title = scene->model->title[0] ? scene->model->title : scene->model->scenario;
    const int32_t kept = int_min(text_width(title), TITLE_KEEPS) + text_width(part) + 2;
    int32_t width = claims_fit(claims, ITEM_COUNT, line.width - int_min(kept, line.width / 3));

    /* With no room for both, the clock's kind says more than "running" does; and beside any other
     * badge, more than the end of the title. */
    if (claims[ITEM_CLOCK].rank == 0 && scene->state->source_kind) {
        if (play_shown(scene) == PLAY_RUNNING) {
            text = TEXT_IN(items[ITEM_BADGE]);
            text_addf(&text, " ► %-8.8s", scene->state->source_kind);
        } else if (line.width - width - text_width(items[ITEM_CLOCK]) >=
                   TITLE_LEAST + text_width(part)) {
            claims[ITEM_CLOCK].rank = RANKS[ITEM_CLOCK];
            width += claims[ITEM_CLOCK].width;
        }
    }

    draw_fill(scene->grid, line, ROLE_BAR, ' ');
    Pen pen = pen_at(scene->grid, rect_cut_right(&line, width), 0);
    for (Item item = 0; item < ITEM_COUNT; item++) {
        if (claims[item].rank == 0)
            continue;
        const Rect drawn = pen_text(&pen, item_ink(scene, item), items[item]);
        if (item == ITEM_BADGE)
            grid_add_hotspot(scene->grid, drawn, "key Space");
    }
    draw_title(scene, rect_inset(line, 1, 0), title, part);
}
