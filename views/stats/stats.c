/* The stats view: waits, how busy each P was, and the history of queues, threads and goroutines. */
#include "views/stats/stats.h"

#include "views/watched/watched.h"
#include "views/widgets/chart.h"

enum {
    TOTALS_FROM_WIDTH = 116,
    LEAST_PANE_ROWS = 4,
    BOX_ROWS = 2,
    TALLEST_QUEUE = 6,
    TITLE_MARGINS = 9
};

/* Returns the inside and the bottom border, on which a chart's times go. */
static Rect draw_chart_pane(const Scene *scene, Rect area, const char *title, const char *figure)
{
    Rect inside = draw_pane(scene->grid, area, ROLE_HEADING, title, figure);
    inside.height += inside.height >= 2;
    return inside;
}

/* "3 running, 1 blocked", as far as it fits. */
static void write_thread_counts(Text *out, const Model *model, int32_t width)
{
    static const char *const words[] = {"running", "blocked", "looking", "asleep", "retired"};
    static const size_t groups[] = {
        [M_RUNNING] = 0, [M_SYSCALL] = 1, [M_LOOKING] = 2,  [M_SEARCHING] = 2, [M_PARKED] = 3,
        [M_POLLING] = 3, [M_RESTING] = 3, [M_RETIRING] = 3, [M_RETIRED] = 4,   [M_MARKING] = 0};
    int32_t counts[COUNT_OF(words)] = {0};
    for (int32_t m = 0; m < model->m_count; m++)
        counts[groups[model->ms[m].blocked ? M_SYSCALL : model->ms[m].state]]++;
    /* Of a real program's threads that have gone there is no true count, and a trace cannot tell
     * them from those asleep. */
    if (model->watched.on)
        counts[groups[M_RETIRED]] = 0;
    if (model->watched.knows & KNOWS_CHANGES)
        counts[groups[M_PARKED]] = 0;
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        char one[MAX_NAME];
        Text text = TEXT_IN(one);
        text_addf(&text, "%s%d %s", out->length > 0 ? ", " : "", counts[i], words[i]);
        if (counts[i] > 0 && (int32_t)(out->length + text.length) > width)
            break;
        text_add(out, counts[i] > 0 ? one : "");
    }
}

static void draw_threads(const Scene *scene, Rect area)
{
    const Model *model = scene->model;
    const char *title = model->watched.on || area.width < 44 ? "threads" : "threads in use";
    char figure[2 * MAX_NAME];
    Text text = TEXT_IN(figure);
    write_thread_counts(&text, model, area.width - text_width(title) - TITLE_MARGINS);
    chart_draw_with_axes(scene, draw_chart_pane(scene, area, title, figure),
                         &model->threads_in_use);
}

static void draw_alive(const Scene *scene, Rect area)
{
    const Model *model = scene->model;
    if (!watched_knows(&model->watched, KNOWS_STATES)) {
        area = draw_pane(scene->grid, area, ROLE_HEADING, "goroutines alive", "");
        draw_wrapped(scene->grid, area, ROLE_DIM, "This source does not show them.");
        return;
    }
    const Label now = count_label(model->totals.created - model->totals.finished);
    chart_draw_with_axes(scene, draw_chart_pane(scene, area, "goroutines alive", now.text),
                         &model->alive);
}

static void draw_queues(const Scene *scene, Rect area)
{
    if (scene->model->watched.on)
        watched_draw_chart(scene, area);
    else
        chart_draw_queues(scene, draw_chart_pane(scene, area, "queue lengths", "peak"));
}

/* Up to two thirds, in such a way that the Ps and the global queue use every row. */
static int32_t upper_height(int32_t procs, int32_t height)
{
    if (height < 2 * LEAST_PANE_ROWS + 1)
        return height;
    const int32_t most = int_min(height - LEAST_PANE_ROWS, height * 2 / 3);
    const int32_t pitch = int_min((most - BOX_ROWS - 1) / int_max(1, procs), TALLEST_QUEUE);
    return pitch == 0 ? most : int_max(BOX_ROWS + 1 + pitch * procs, height * 2 / 5);
}

/* Under the waits are two rows of panes: those with a part for each P, and then the rest. */
static void draw_stats(const Scene *scene, Rect area)
{
    const Model *model = scene->model;
    const int32_t wanted = waits_height(model, int_max(LEAST_PANE_ROWS + 2, area.height * 9 / 20));
    const bool alone = area.height - wanted < LEAST_PANE_ROWS;
    waits_draw(scene, rect_cut_top(&area, alone ? area.height : wanted));
    if (alone)
        return;

    Rect upper = rect_cut_top(&area, upper_height(procs_in_use(model), area.height));
    const bool wide = area.width >= TOTALS_FROM_WIDTH;
    const int32_t left = wide ? int_max(45, area.width / 3) : area.width / 2;
    if (procs_in_use(model) > 0 && watched_knows(&model->watched, KNOWS_CHANGES))
        utilisation_draw(scene, rect_cut_left(&upper, left));
    draw_queues(scene, upper);
    if (area.height == 0)
        return;
    if (wide && model->watched.on)
        watched_draw_totals(scene, rect_cut_left(&area, left));
    else if (wide)
        counts_draw(scene, rect_cut_left(&area, left));
    draw_threads(scene, rect_cut_left(&area, area.width / 2));
    draw_alive(scene, area);
}

/* Up and down move among the functions, and left and right, as `pan`, among the Ps. */
static bool apply_stats(ViewState *state, const Model *model, const Command *command)
{
    const int32_t procs = procs_in_use(model);
    if (command->kind == COMMAND_PAN && procs > 0) {
        state->selected_p = (selected_proc(state, model) + command->direction + procs) % procs;
        state->selected = (Target){TARGET_P, (uint32_t)state->selected_p};
        return true;
    }
    int32_t row = state->row - 1;
    if (!cursor_move(&row, waits_count(model), command))
        return false;
    state->row = row + 1;
    return true;
}

// clang-format off
static const KeyInfo KEYS[] = {
    {"Right", .line = "pan right"},
    {"Left", .line = "pan left"},
    {0},
};
// clang-format on

const ViewInfo STATS_VIEW = {
    .name = "stats", .draw = draw_stats, .apply = apply_stats, .keys = KEYS};
