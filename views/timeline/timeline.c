/* The timeline: a lane for each P, and one for each thread that has done something without a P. */
#include "views/timeline/steals.h"
#include "views/widgets/chart.h"
#include "views/widgets/lanes.h"
#include "views/widgets/palette.h"

enum {
    BOX_ROWS = 2,
    QUEUES_FROM_PITCH = 5, /* with so many rows for each P, its queue is drawn on top of its lane */
    TALLEST_THREAD = 4,
    MOST_THREADS = 256, /* that can be scrolled through */
};

typedef struct {
    int32_t ms[MOST_THREADS + 1];
    int32_t count;
    int32_t selected; /* its place in `ms`, or 0 */
} Threads;

/* A P that has been removed keeps its lane, and those that were never needed have none. */
static int32_t lane_count(const Scene *scene)
{
    const int32_t needed = procs_on_stage(scene);
    return needed < procs_in_use(scene->model) && !scene->model->watched.on ? needed
                                                                            : scene->model->p_count;
}

static int32_t selected_lane(const ViewState *state, const Model *model)
{
    if (state->selected.kind == TARGET_M && state->selected.id < (uint32_t)model->m_count)
        return model->p_count + (int32_t)state->selected.id;
    return int_max(0, selected_proc(state, model));
}

static bool blocks_or_polls(const Lane *lane, Nanos from, Nanos to)
{
    const size_t first = lane_find(lane, from);
    for (size_t i = first == lane->count ? 0 : first; i < lane->count; i++) {
        const Span *span = &lane->spans[i];
        if (span->start >= to)
            break;
        if (span->kind == SPAN_SYSCALL || span->kind == SPAN_BLOCKED || span->kind == SPAN_POLLING)
            return true;
    }
    return false;
}

/* The threads that were in the kernel or polled in [from, to), and the selected one. */
static Threads list_threads(const Scene *scene, Nanos from, Nanos to)
{
    const Model *model = scene->model;
    const int32_t selected = selected_lane(scene->state, model) - model->p_count;
    Threads threads = {0};
    for (int32_t m = 0; m < model->m_count; m++) {
        if (m == selected)
            threads.selected = threads.count;
        if (m == selected ||
            (threads.count < MOST_THREADS && blocks_or_polls(&model->ms[m].lane, from, to)))
            threads.ms[threads.count++] = m;
    }
    return threads;
}

/* On the right border of a pane, beside the lanes. */
static void draw_scroll(Grid *grid, Rect lanes, int32_t shown, int32_t first, int32_t count)
{
    if (shown < count)
        draw_scrollbar(grid, (Rect){lanes.x, lanes.y, lanes.width + 2, lanes.height}, first, count);
}

static LaneSymbols draw_threads(const Scene *scene, Rect area, Threads threads, Window window)
{
    const Model *model = scene->model;
    const int32_t rows = area.height - BOX_ROWS;
    if (rows <= 0)
        return 0;
    if (threads.count > rows)
        threads = list_threads(scene, window.start, window.start + window.span);
    char figure[MAX_NAME];
    Text text = TEXT_IN(figure);
    if (threads.count < model->m_count)
        text_addf(&text, "%d of %d", threads.count, model->m_count);
    area = draw_pane(scene->grid, area, ROLE_HEADING, "threads that block or poll", figure);
    if (threads.count == 0) {
        draw_wrapped(scene->grid, area, ROLE_DIM, "None does in this stretch of time.");
        return 0;
    }
    const int32_t shown = int_min(threads.count, rows);
    const int32_t top = cursor_top(threads.selected, shown, threads.count);
    const int32_t pitch = int_min(rows / shown, TALLEST_THREAD);
    LaneSymbols symbols = 0;
    for (int32_t i = 0; i < shown; i++)
        symbols |= lane_draw(scene, rect_part(area, 0, i * pitch, area.width, pitch),
                             model->p_count + threads.ms[top + i], window);
    draw_scroll(scene->grid, area, shown, top, threads.count);
    return symbols;
}

/* Grey, since any colour could be that of the bars under it. */
static Ink queue_ink(void)
{
    return ink_shade(ROLE_DIM, SHADE_MEDIUM);
}

/* Each P's queue stands on its bar, all to one scale. Returns the longest. */
static uint32_t draw_queues(const Scene *scene, const ProcRows *rows, Window window)
{
    const Model *model = scene->model;
    uint32_t most = 0;
    for (int32_t p = rows->first; p < rows->first + rows->count; p++) {
        const uint32_t peak = chart_peak(&model->ps[p].queue, window);
        most = peak > most ? peak : most;
    }
    for (int32_t p = rows->first; p < rows->first + rows->count; p++) {
        Rect area = lane_track(model, proc_rows_of(rows, p));
        rect_cut_bottom(&area, rows->lane_rows - 1);
        for (int32_t x = 0; x < area.width; x++) {
            const Nanos from = window_column(window, x, area.width);
            const Nanos to = window_column(window, x + 1, area.width);
            const uint32_t length = series_peak(&model->ps[p].queue, from, to);
            if (length > 0 && from <= scene_now(scene))
                draw_column(scene->grid, rect_part(area, x, 0, 1, area.height), queue_ink(), length,
                            most);
        }
    }
    return most;
}

/* Scrolls by as little as keeps the selected P in sight. */
static ProcRows lay_out_procs(const Scene *scene, Rect area)
{
    const Model *model = scene->model;
    ProcRows rows = {.area = area, .count = int_min(lane_count(scene), area.height)};
    rows.pitch = area.height / int_max(1, rows.count);
    rows.first = cursor_top(selected_proc(scene->state, model), rows.count, lane_count(scene));
    const bool queues =
        rows.pitch >= QUEUES_FROM_PITCH && watched_knows(&model->watched, KNOWS_SAMPLES);
    rows.lane_rows = queues ? rows.pitch * 3 / 5 : rows.pitch;
    rect_cut_top(&rows.area, area.height - rows.count * rows.pitch);
    return rows;
}

static Rect draw_procs_box(const Scene *scene, Rect area, Window window)
{
    char title[MAX_NAME];
    Text text = TEXT_IN(title);
    text_addf(&text,
              scene->state->timeline_end == NEVER ? "processors, over %s"
                                                  : "%s of the past: end returns",
              nanos_label(window.span).text);
    const Rect inside = draw_pane(scene->grid, area, ROLE_HEADING, title, "");
    const int32_t taken = text_width(title) + 5;
    palette_draw_legend(scene, rect_part(area, taken, 0, area.width - taken - 2, 1));
    return inside;
}

static void put_legend_entry(const Scene *scene, Rect *line, Ink ink, uint32_t sign,
                             const char *meaning)
{
    const int32_t width = text_width(meaning) + 4;
    if (width > line->width)
        return;
    Pen pen = pen_at(scene->grid, rect_cut_left(line, width), 0);
    pen_text(&pen, ROLE_DIM, " ");
    pen_repeat(&pen, ink, sign, 1);
    pen_format(&pen, ROLE_DIM, " %s ", meaning);
}

/* What has been drawn, and so needs an entry in the legend. */
typedef struct {
    LaneSymbols symbols;
    bool victims;
    uint32_t longest_queue;
} Legend;

static Legend draw_procs(const Scene *scene, Rect area, Window window)
{
    const Model *model = scene->model;
    Legend legend = {0};
    if ((model->watched.knows & KNOWS_CHANGES || model->watched.collector.count > 0) &&
        area.height > 1)
        legend.symbols = lanes_draw_collector(scene, rect_cut_bottom(&area, 1), window);
    const ProcRows rows = lay_out_procs(scene, area);
    if (rows.lane_rows < rows.pitch)
        legend.longest_queue = draw_queues(scene, &rows, window);
    for (int32_t p = rows.first; p < rows.first + rows.count; p++) {
        Rect lane = proc_rows_of(&rows, p);
        legend.symbols |= lane_draw(scene, rect_cut_bottom(&lane, rows.lane_rows), p, window);
    }
    draw_scroll(scene->grid, area, rows.count, rows.first, lane_count(scene));
    legend.victims = steals_draw(scene, &rows, window);
    return legend;
}

static void draw_legend(const Scene *scene, Rect line, Legend legend)
{
    if (legend.victims)
        put_legend_entry(scene, &line, ROLE_STEAL, steals_victim_sign(scene->grid), "robbed");
    line = lanes_draw_legend(scene, line, legend.symbols);
    char queue[MAX_NAME];
    Text text = TEXT_IN(queue);
    text_addf(&text, "queue, up to %u", legend.longest_queue);
    if (legend.longest_queue > 0)
        put_legend_entry(scene, &line, queue_ink(), L'▅', queue);
}

/* The rows of the threads' pane: those that are left when the Ps have equal shares. The threads
 * give up some of theirs if that gets the Ps' lanes the second row, which has room for labels. */
static int32_t threads_height(const Scene *scene, int32_t threads, int32_t height)
{
    const int32_t rows =
        height - 2 * BOX_ROWS - (scene->model->watched.knows & KNOWS_CHANGES ? 1 : 0);
    if (threads == 0 || rows < 2)
        return 0;
    const int32_t procs = int_max(1, lane_count(scene));
    const int32_t each = int_clamp(rows / (procs + threads) / 2, 1, TALLEST_THREAD);
    const int32_t wanted = int_min(threads * each, int_max(1, int_max(rows / 4, rows - 3 * procs)));
    const int32_t least = int_min(wanted, int_max(2, rows / 8));
    const int32_t pitch = int_max((rows - wanted) / procs, int_min((rows - least) / procs, 2));
    return BOX_ROWS + (pitch > 0 ? rows - pitch * procs : least);
}

static void draw_timeline(const Scene *scene, Rect area)
{
    const Model *model = scene->model;
    if (!watched_knows(&model->watched, KNOWS_STATES)) {
        area = draw_pane(scene->grid, area, ROLE_HEADING, "timeline", "");
        draw_wrapped(scene->grid, area, ROLE_DIM, "This source does not show who ran when.");
        return;
    }
    const Window window = window_chosen(scene->state, model);
    const Rect last_line = rect_part(area, 2, area.height - 1, area.width - 4, 1);

    /* Room is kept for the threads of the whole run, so that turning a page moves no lane. */
    const Threads threads = list_threads(scene, model->started, NEVER);
    const Rect lower = rect_cut_bottom(&area, threads_height(scene, threads.count, area.height));
    Rect inside = draw_procs_box(scene, area, window);
    /* Between two panes, the times go on the border. */
    const Rect axis = lower.height > 0 ? (Rect){inside.x, rect_bottom(inside), inside.width, 1}
                                       : rect_cut_bottom(&inside, inside.height > 1);
    lanes_draw_axis(scene, axis, window);
    Legend legend = draw_procs(scene, inside, window);
    legend.symbols |= draw_threads(scene, lower, threads, window);
    draw_legend(scene, last_line, legend);
}

/* Here the selection runs on from the last P to the threads. */
static bool apply_timeline(ViewState *state, const Model *model, const Command *command)
{
    const int32_t procs = procs_in_use(model);
    if (command->kind != COMMAND_SELECT || command->direction == 0 || procs == 0)
        return false;
    const int32_t lane = selected_lane(state, model);
    const int32_t from = lane < model->p_count ? lane : lane - model->p_count + procs;
    const int32_t to = int_clamp(from + command->direction, 0, procs + model->m_count - 1);
    if (to < procs)
        state->selected_p = to;
    state->selected =
        to < procs ? (Target){TARGET_P, (uint32_t)to} : (Target){TARGET_M, (uint32_t)(to - procs)};
    return true;
}

// clang-format off
static const KeyInfo KEYS[] = {
    {"z", .line = "zoom in", .label = "z/x", .hint = "zoom", .rank = 78, .rank_at_end = 78,
        .help = "Timeline: zoom in or out"},
    {"x", .line = "zoom out"},
    {"Left", .line = "pan left", .label = "←→", .hint = "pan", .rank = 77, .rank_at_end = 77,
        .help = "Timeline: look earlier or later"},
    {"Right", .line = "pan right"},
    {"Home", .line = "zoom fit", .label = "home", .hint = "fit", .rank = 32, .rank_at_end = 55,
        .help = "Timeline: show the whole run"},
    {"End", .line = "pan now", .label = "end", .help = "Timeline: follow the present"},
    {0},
};
// clang-format on

const ViewInfo TIMELINE_VIEW = {
    .name = "timeline", .draw = draw_timeline, .apply = apply_timeline, .keys = KEYS};
