/* The stats view: waits, how busy each P was, the threads, and the queues' history. */
#include "views/stats/stats.h"

#include <math.h>

#include "engine/report/sentence.h"
#include "views/overview/overview.h"
#include "views/watched/watched.h"
#include "views/widgets/chart.h"
#include "views/widgets/chip.h"
#include "views/widgets/window.h"

enum { LEAST_BAR_ROW = 15, TOTALS_FROM_WIDTH = 116, TOTALS_WIDTH = 30 };

/* Of the time for which the P has existed. */
static double busy_share(const Scene *scene, int32_t p)
{
    const Model *model = scene->model;
    const Nanos existed = model_elapsed(model, scene_now(scene)) - model->ps[p].absent;
    return existed > 0 ? fmin(1, (double)model_busy(model, p, scene_now(scene)) / (double)existed)
                       : 0;
}

static void draw_busy_row(const Scene *scene, Rect line, int32_t p)
{
    Pen pen = pen_at(scene->grid, line, 0);
    pen.x++;
    chip_p(&pen, scene, p);
    pen_move(&pen, chip_width((uint64_t)procs_in_use(scene->model) - 1) + 2);
    pen_bar(&pen, ROLE_GOOD, busy_share(scene, p), int_max(0, pen_room(&pen) - 6));
    pen_format(&pen, ROLE_TEXT, "%4.0f%%", 100 * busy_share(scene, p));
}

/* Too many Ps for a row each: a column each, and the selected one's row below. */
static void draw_busy_columns(const Scene *scene, Rect area)
{
    enum { FINE = 1000 };
    const int32_t procs = procs_in_use(scene->model);
    const int32_t selected = selected_proc(scene->state, scene->model);
    draw_busy_row(scene, rect_cut_bottom(&area, 1), selected);
    area = rect_inset(area, 1, 0);
    if (rect_is_empty(area))
        return;
    const int32_t bands = int_min((procs + area.width - 1) / area.width, area.height);
    const int32_t each = (procs + bands * area.width - 1) / (bands * area.width);
    const int32_t across = ((procs + each - 1) / each + bands - 1) / bands;
    const int32_t width = area.width / across;
    const int32_t height = area.height / bands;
    for (int32_t first = 0; first < procs; first += each) {
        double share = 0;
        const int32_t count = int_min(each, procs - first);
        for (int32_t i = 0; i < count; i++)
            share += busy_share(scene, first + i) / count;
        const int32_t place = first / each;
        const Rect column = rect_part(area, place % across * width, place / across * height,
                                      int_max(1, width - 1), height);
        draw_column(scene->grid, column, selected / each == place ? ROLE_PROC : ROLE_GOOD,
                    (uint64_t)(share * FINE), FINE);
        grid_add_hotspot(scene->grid, column, "select P%d", first);
    }
}

static void draw_busy(const Scene *scene, Rect area)
{
    const int32_t procs = procs_in_use(scene->model);
    if (procs == 0 || !watched_knows(&scene->model->watched, KNOWS_CHANGES)) {
        area = draw_rule(scene->grid, area, ROLE_HEADING, "utilisation", "");
        draw_wrapped(scene->grid, rect_inset(area, 1, 0), ROLE_DIM,
                     "This source does not show it.");
        return;
    }
    double mean = 0;
    for (int32_t p = 0; p < procs; p++)
        mean += busy_share(scene, p) / procs;
    char figure[MAX_NAME];
    Text text = TEXT_IN(figure);
    text_addf(&text, "mean %s", share_label(mean).text);
    area = draw_rule(scene->grid, area, ROLE_HEADING, "utilisation", figure);
    if (area.height == 0)
        return;
    const int32_t columns = (procs + area.height - 1) / area.height;
    if (columns > 1 && area.width / columns < LEAST_BAR_ROW) {
        draw_busy_columns(scene, area);
        return;
    }
    const int32_t rows = (procs + columns - 1) / columns;
    const int32_t pitch = area.height >= 2 * rows ? 2 : 1;
    const int32_t width = area.width / columns;
    for (int32_t p = 0; p < procs; p++)
        draw_busy_row(scene,
                      rect_part(area, p / rows * width, p % rows * pitch + pitch - 1, width, 1), p);
}

/* A chart under a rule that gives its scale. */
static void draw_series(const Scene *scene, Rect area, const char *title, const Series *series)
{
    const Window window = window_recent(scene->state, scene->model);
    const uint32_t most = series_peak(series, window.start, window.start + window.span + 1);
    char figure[MAX_NAME];
    Text text = TEXT_IN(figure);
    if (series->count > 0)
        text_addf(&text, "0-%s", count_label(most).text);
    area = rect_inset(draw_rule(scene->grid, area, ROLE_HEADING, title, figure), 1, 0);
    if (series->count > 0)
        chart_draw(scene, area, series, most);
}

static void draw_thread_counts(const Scene *scene, Rect line)
{
    static const char *const words[] = {"running", "blocked", "looking", "asleep", "retired"};
    static const size_t groups[] = {
        [M_RUNNING] = 0, [M_SYSCALL] = 1, [M_LOOKING] = 2,  [M_SEARCHING] = 2, [M_PARKED] = 3,
        [M_POLLING] = 3, [M_RESTING] = 3, [M_RETIRING] = 3, [M_RETIRED] = 4};
    const Model *model = scene->model;
    int32_t counts[COUNT_OF(words)] = {0};
    for (int32_t m = 0; m < model->m_count; m++)
        counts[groups[model->ms[m].blocked ? M_SYSCALL : model->ms[m].state]]++;
    /* Of a real program's threads that have gone there is no true count, and a trace cannot tell
     * them from those asleep. */
    if (model->watched.on)
        counts[groups[M_RETIRED]] = 0;
    if (model->watched.knows & KNOWS_CHANGES)
        counts[groups[M_PARKED]] = 0;
    char all[2 * MAX_NAME];
    Text text = TEXT_IN(all);
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (counts[i] > 0)
            text_addf(&text, "%s%d %s", text.length > 0 ? ", " : "", counts[i], words[i]);
    Pen pen = pen_at(scene->grid, line, 0);
    pen_fit(&pen, ROLE_TEXT, all, line.width);
}

static void draw_threads(const Scene *scene, Rect area)
{
    char title[MAX_NAME];
    Text text = TEXT_IN(title);
    if (scene->model->watched.on)
        text_add(&text, "threads");
    else
        text_addf(&text, "threads in use, of %d", scene->model->m_count);
    draw_thread_counts(scene, rect_inset(rect_cut_bottom(&area, area.height > 2 ? 1 : 0), 1, 0));
    draw_series(scene, area, title, &scene->model->threads_in_use);
}

static void draw_stats(const Scene *scene, Rect area)
{
    Overview overview = {.scene = scene};
    const int32_t funcs = int_max(waits_count(scene->model), 2);
    const int32_t most = int_max(4, area.height * 9 / 20);
    const int32_t pitch = int_clamp((most - 2) / funcs, 1, 6);
    waits_draw(scene, rect_cut_top(&area, int_min(2 + funcs * pitch, most)));

    Rect dividers[2];
    const Rect totals = rect_cut_right(&area, area.width >= TOTALS_FROM_WIDTH ? TOTALS_WIDTH : 0);
    dividers[0] = rect_cut_right(&area, totals.width > 0 ? 1 : 0);
    Rect left = rect_cut_left(&area, area.width / 2);
    dividers[1] = rect_cut_left(&area, 1);
    const int32_t upper = left.height >= 8 ? left.height / 2 : left.height;
    draw_busy(scene, rect_cut_top(&left, upper));
    draw_threads(scene, rect_cut_top(&area, upper));
    if (scene->model->watched.on)
        watched_draw_chart(scene, left);
    else if (left.height > 0 && procs_in_use(scene->model) > 0)
        charts_draw(&overview, left);
    draw_series(scene, area, "goroutines alive", &scene->model->alive);
    if (scene->model->watched.on)
        watched_draw_totals(scene, totals);
    else if (!rect_is_empty(totals))
        totals_draw(&overview, totals);
    for (size_t i = 0; i < COUNT_OF(dividers); i++)
        draw_divider(scene->grid, dividers[i]);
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
