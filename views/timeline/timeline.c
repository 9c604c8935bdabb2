/* The timeline: a lane for each P and each M. */
#include "views/widgets/lanes.h"

static int32_t selected_lane(const ViewState *state, const Model *model)
{
    if (state->selected.kind == TARGET_M && state->selected.id < (uint32_t)model->m_count)
        return model->p_count + (int32_t)state->selected.id;
    return int_max(0, selected_proc(state, model));
}

typedef struct {
    const char *title;
    int32_t first, count; /* of all lanes */
    int32_t pitch;        /* rows for each */
} Group;

/* Scrolls by as little as keeps the selected lane in sight. */
static void draw_group(const Scene *scene, Rect area, Group group, const char *figure)
{
    const Window window = window_chosen(scene->state, scene->model);
    area = draw_rule(scene->grid, area, ROLE_HEADING, group.title, figure);
    const int32_t shown = int_min(group.count, area.height / group.pitch);
    const int32_t selected = selected_lane(scene->state, scene->model) - group.first;
    const int32_t top = int_clamp(selected - shown / 2, 0, group.count - shown);
    for (int32_t i = 0; i < shown; i++)
        lane_draw(scene, rect_part(area, 0, i * group.pitch, area.width, group.pitch),
                  group.first + top + i, window);
    if (shown < group.count)
        draw_scrollbar(scene->grid, area, top, group.count);
}

static void write_stretch(Text *out, const Scene *scene)
{
    text_addf(out, "%s across", nanos_label(window_chosen(scene->state, scene->model).span).text);
    if (scene->state->timeline_end != NEVER)
        text_add(out, ", in the past: end returns");
}

static void draw_timeline(const Scene *scene, Rect area)
{
    const Model *model = scene->model;
    if (!watched_knows(&model->watched, KNOWS_STATES)) {
        area = rect_inset(draw_rule(scene->grid, area, ROLE_HEADING, "timeline", ""), 1, 0);
        draw_wrapped(scene->grid, area, ROLE_DIM, "This source does not show who ran when.");
        return;
    }
    const bool collector = model->watched.knows & KNOWS_CHANGES;
    Group procs = {"processors", 0, model->p_count, 1};
    Group threads = {"threads", model->p_count, model->m_count, 1};
    const int32_t legend = area.height >= 12 ? lanes_legend_height(model, area.width) : 0;
    lanes_draw_legend(scene, rect_cut_bottom(&area, legend));

    /* Room is kept for a few more threads, so that a new one does not rearrange the screen. */
    const int32_t rows = area.height - 3 - collector;
    const int32_t expected = int_max(threads.count, procs.count + 2);
    if (3 * procs.count + 2 * expected <= rows)
        procs.pitch = 3;
    else if (2 * procs.count + expected <= rows)
        procs.pitch = 2;
    const int32_t proc_rows =
        int_min(procs.count * procs.pitch, int_max(rows - expected, (rows + 1) / 2));
    threads.pitch = int_clamp((rows - proc_rows) / int_max(1, expected), 1, procs.pitch);

    char stretch[MAX_NAME];
    Text text = TEXT_IN(stretch);
    write_stretch(&text, scene);
    draw_group(scene, rect_cut_top(&area, 1 + proc_rows), procs, stretch);
    if (collector)
        lanes_draw_collector(scene, rect_cut_top(&area, 1), window_chosen(scene->state, model));
    lanes_draw_axis(scene, rect_cut_top(&area, 1), window_chosen(scene->state, model));
    draw_group(scene, area, threads, "");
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
