/* The sync view: channels and mutexes above the Ps that their waiters are woken onto, and the
 * program beside them. A deadlock takes the place of the Ps, which then have nothing to show. */
#include "views/overview/stage.h"
#include "views/source/pane.h"
#include "views/sync/sync.h"

enum { SOURCE_FROM = 116 }; /* columns */
enum { GOOD_STAGE = 11 };   /* rows */

static int32_t cursor_of(const ViewState *state)
{
    return state->row - 1;
}

/* The objects are as tall as they can be above a stage of a good height. It gives way to them, and
 * goes once they would not have a row each. */
static int32_t stage_rows(const Scene *scene, Rect area, StageOptions options)
{
    const Model *model = scene->model;
    const StageHeights stage = stage_heights(scene, area.width, options);
    const int32_t packed = objects_height(model, 0) + 1;
    if (model->watched.on || procs_in_use(model) == 0 || packed + stage.least > area.height)
        return 0;
    if (objects_count(model) == 0)
        return area.height - int_min(5, area.height / 2);
    const int32_t good = int_max(stage.good, int_max(area.height * 2 / 5, GOOD_STAGE));
    for (int32_t each = TALLEST_BOXED; each >= 1; each -= 2) {
        const int32_t rest = area.height - objects_height(model, each);
        if (rest >= (each > LEAST_BOXED + 2 ? good : stage.least))
            return rest;
    }
    return area.height - packed;
}

static void draw_deadlock(const Scene *scene, Rect area)
{
    const Model *model = scene->model;
    const int32_t spare = area.height - deadlock_height(model, area.width);
    if (objects_count(model) > 0 && spare >= int_min(objects_height(model, 0) + 1, 6))
        objects_draw(scene, rect_cut_bottom(&area, spare), NO_ID);
    deadlock_draw(scene, area, cursor_of(scene->state));
}

static void draw_sync(const Scene *scene, Rect area)
{
    /* The report of a deadlock is long, and would cover the title. */
    rect_cut_top(&area, all_are_asleep(scene->model) && area.height > 12);
    const int32_t source =
        area.width >= SOURCE_FROM ? int_min(source_pane_width(scene), area.width * 3 / 10) : 0;
    if (source > 0)
        source_pane_draw(scene, rect_cut_right(&area, source));
    if (deadlock_exists(scene->model)) {
        draw_deadlock(scene, area);
        return;
    }
    const StageOptions options = {.panes = 1 << PANE_PROCS | 1 << PANE_GLOBAL};
    const Rect stage = rect_cut_bottom(&area, stage_rows(scene, area, options));
    const Rect woken = objects_draw(scene, area, cursor_of(scene->state));
    if (stage.height > 0)
        stage_draw(scene, stage, options, woken);
}

static bool apply_sync(ViewState *state, const Model *model, const Command *command)
{
    const int32_t rows =
        deadlock_exists(model) ? deadlock_rows(model) : int_min(objects_count(model), MOST_OBJECTS);
    int32_t row = cursor_of(state);
    const bool moved = cursor_move(&row, rows, command);
    state->row = moved ? row + 1 : state->row;
    return moved;
}

// clang-format off
static const KeyInfo KEYS[] = {
    {"Down", .line = "select next", .label = "↑↓", .hint = "move", .rank = 79, .rank_at_end = 79},
    {"Right", .line = "pan right"},
    {"Left", .line = "pan left"},
    {0},
};
// clang-format on

const ViewInfo SYNC_VIEW = {.name = "sync", .draw = draw_sync, .apply = apply_sync, .keys = KEYS};
