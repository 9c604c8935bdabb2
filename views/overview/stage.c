#include "views/overview/stage_internal.h"

#include "views/widgets/chip.h"
#include "views/widgets/palette.h"

enum {
    BORDERS = 2,
    LEAST_PEAK = 4,
    PATH_ROOM = 2,    /* columns after the longest queue, for a path to turn in */
    SHARED_LINE = 56, /* from this width, the threads and the waiters fit on one line */
    DIAGRAM_WIDTH = 42,
    THICKEST = 9,
    MOST_OFF_STAGE = 4, /* rows for the threads, and for the waiters */
    CROWD = 16,         /* of either, which is worth those rows */
};

/* How the rows inside the box are shared out. */
typedef struct {
    int32_t procs;
    bool global, threads, waiting;
    int32_t thickness, gap; /* of a P's row, and after it */
    bool diagram, towers;
    bool many_threads, many_waiting;
    int32_t off_stage; /* rows for the threads and the waiters together */
} Plan;

static bool has(StageOptions options, Pane pane)
{
    return options.panes >> pane & 1;
}

/* Below a diagram, or where rows are short, the global queue is not as tall as a P's. */
static int32_t global_thickness(const Plan *plan)
{
    return plan->diagram ? int_min(plan->thickness, 3) : plan->thickness == 2 ? 1 : plan->thickness;
}

static int32_t queue_rows(const Plan *plan)
{
    const int32_t each = plan->thickness + plan->gap + (plan->diagram ? DIAGRAM_EXTRA_ROWS : 0);
    return int_max(0, plan->procs * each + (plan->global ? global_thickness(plan) : -plan->gap));
}

static Plan tightest_plan(const Scene *scene, int32_t width, StageOptions options)
{
    Plan plan = {has(options, PANE_PROCS) ? procs_on_stage(scene) : 0, has(options, PANE_GLOBAL),
                 has(options, PANE_THREADS), has(options, PANE_WAITING), .thickness = 1};
    plan.off_stage =
        width >= SHARED_LINE ? plan.threads || plan.waiting : plan.threads + plan.waiting;
    /* These counts only grow, so the layout does not come and go. */
    plan.many_threads = plan.threads && scene->model->m_count > plan.procs + CROWD;
    plan.many_waiting =
        plan.waiting && options.named && !plan.many_threads && scene->model->totals.created > CROWD;
    return plan;
}

/* The rows that crowds off the stage would like, beyond the least. */
static int32_t crowd_rows(const Plan *plan)
{
    return plan->many_threads ? 2 * MOST_OFF_STAGE : plan->many_waiting ? MOST_OFF_STAGE : 0;
}

static Plan plan_for(const Scene *scene, Rect inside, StageOptions options)
{
    static const struct {
        int32_t thickness, gap;
        bool diagram;
    } sizes[] = {{THICKEST, 1, true}, {7, 1, true},  {5, 1, true},  {3, 1, true},
                 {3, 0, true},        {5, 2, false}, {5, 1, false}, {3, 2, false},
                 {3, 1, false},       {2, 1, false}, {1, 1, false}, {1, 0, false}};
    Plan plan = tightest_plan(scene, inside.width, options);
    plan.off_stage += int_clamp((inside.height - plan.off_stage - queue_rows(&plan)) *
                                    (plan.many_threads ? 3 : 2) / 4,
                                0, crowd_rows(&plan));
    const int32_t room = inside.height - plan.off_stage;
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        plan.thickness = sizes[i].thickness;
        plan.gap = sizes[i].gap;
        plan.diagram =
            sizes[i].diagram && plan.procs > 0 && plan.procs <= 2 && inside.width >= DIAGRAM_WIDTH;
        if (plan.diagram == sizes[i].diagram && queue_rows(&plan) <= room)
            break;
    }
    plan.towers = queue_rows(&plan) > room && plan.procs > 1;
    const int32_t spare = plan.towers ? 0 : room - queue_rows(&plan);
    const int32_t most = int_max(plan.off_stage, (plan.threads + plan.waiting) * MOST_OFF_STAGE);
    plan.off_stage = int_clamp(plan.off_stage + spare - (plan.gap > 0), plan.off_stage,
                               plan.procs > 0 ? most : most * inside.height);
    return plan;
}

StageHeights stage_heights(const Scene *scene, int32_t width, StageOptions options)
{
    Plan plan = tightest_plan(scene, width - 4, options);
    const int32_t fixed = BORDERS + plan.off_stage;
    const int32_t towers = towers_least_height(scene, width - 4);
    StageHeights heights = {.least =
                                int_max(BORDERS + 1, fixed + int_min(queue_rows(&plan), towers))};
    plan.gap = plan.procs <= 8;
    heights.good =
        int_max(heights.least, fixed + (plan.procs <= 16 ? queue_rows(&plan) : towers + 6));
    plan.diagram = plan.procs > 0 && plan.procs <= 2 && width - 4 >= DIAGRAM_WIDTH;
    plan.thickness = plan.procs == 1 ? THICKEST : plan.procs == 2 ? 5 : plan.procs <= 8 ? 3 : 1;
    plan.gap = 1;
    heights.most =
        int_max(heights.good, fixed + queue_rows(&plan) + 2 * (plan.threads + plan.waiting));
    return heights;
}

/* The scale follows what has been seen lately, and not the present alone, so that it holds still.
 */
uint32_t stage_peak(const Scene *scene)
{
    const Model *model = scene->model;
    const Nanos now = scene_now(scene);
    /* The scale holds for a second of playing, but a question is about the queues as they are. */
    const bool holds = scene->state->play != PLAY_ASKING;
    const Nanos from = now - scene->state->speed;
    uint32_t peak = holds ? series_peak(&model->global_queue, from, now + 1) : 0;
    peak = peak > model->global.length ? peak : model->global.length;
    for (int32_t p = 0; p < procs_in_use(model); p++) {
        const uint32_t seen = holds ? series_peak(&model->ps[p].queue, from, now + 1) : 0;
        const uint32_t longest =
            seen > model->ps[p].local.length ? seen : model->ps[p].local.length;
        peak = longest > peak ? longest : peak;
    }
    return peak > LEAST_PEAK ? peak : LEAST_PEAK;
}

static void draw_rows(Stage *stage, Rect area, const Plan *plan, uint32_t peak)
{
    const Model *model = stage->scene->model;
    const int32_t extra = plan->diagram ? DIAGRAM_EXTRA_ROWS : 0;
    const Fields any = row_fields(model, area, plan->diagram);
    stage->scale = queue_scale(model, peak, any.queue.width - PATH_ROOM, plan->thickness);
    stage->close = plan->gap == 0 && !plan->diagram;

    rect_cut_top(&area, (area.height - queue_rows(plan)) / 2);
    for (int32_t p = 0; p < plan->procs; p++) {
        const Rect whole = rect_cut_top(&area, plan->thickness + extra);
        stage->ps[p] = row_fields(model, rect_inset(whole, 0, extra / 2), plan->diagram);
        if (plan->diagram)
            row_draw_diagram(stage, whole, p);
        row_draw(stage, &stage->ps[p], p);
        rect_cut_top(&area, plan->gap);
    }
    if (plan->global) {
        const Rect row = rect_cut_top(&area, global_thickness(plan));
        stage->global = row_fields(model, row, plan->diagram);
        stage->scene->grid->panes[PANE_GLOBAL] = row;
        row_draw_global(stage);
    }
}

static void draw_off_stage(Stage *stage, Rect area, const Plan *plan)
{
    const Scene *scene = stage->scene;
    rect_cut_top(&area, plan->procs > 0 && area.height > MOST_OFF_STAGE);
    if (plan->threads && plan->waiting && area.height == 1)
        stage->threads = rect_cut_left(&area, area.width * 10 / 19);
    else if (plan->threads)
        stage->threads =
            rect_cut_top(&area, !plan->waiting                             ? area.height
                                : plan->many_threads == plan->many_waiting ? area.height / 2
                                : plan->many_threads                       ? area.height - 1
                                                                           : 1);
    stage->waiting = plan->waiting ? area : (Rect){0};
    threads_draw(scene, scene->grid->panes[PANE_THREADS] = stage->threads);
    waiting_draw(scene, scene->grid->panes[PANE_WAITING] = stage->waiting);
}

/* The top border has the state of the world, the name of the `next` column and the legend; the
 * bottom one has the selection and the scale, and the legend if more of it fits there. */
static void draw_borders(const Stage *stage, Rect area, StageOptions options, const Plan *plan,
                         int32_t title_width)
{
    const Scene *scene = stage->scene;
    Rect top = rect_part(area, title_width + 5, 0, area.width - title_width - 7, 1);
    rect_cut_left(&top, world_draw(scene, top));
    const Rect next = stage->ps[0].next;
    if (!plan->diagram && !stage->towers && next.width > 0 && next.x > top.x) {
        Pen pen = pen_at(scene->grid, (Rect){next.x - 1 + (next.width - 4) / 2, area.y, 6, 1}, 0);
        rect_cut_left(&top, rect_right(pen_text(&pen, ROLE_DIM, " next ")) + 1 - top.x);
    }

    Rect bottom = rect_part(area, 2, area.height - 1, area.width - 4, 1);
    if (stage->scale.per_block > 1 && !stage->towers) {
        char scale[MAX_NAME];
        Text text = TEXT_IN(scale);
        text_addf(&text, " ▊ = %s Gs ", count_label(stage->scale.per_block).text);
        Pen pen = pen_at(scene->grid, bottom, 0);
        rect_cut_right(&bottom, pen_right(&pen, ROLE_TEXT | INK_BOLD, scale).width + 1);
    }
    if (has(options, PANE_LOOKED)) {
        bottom.width = looked_draw(scene, bottom);
        scene->grid->panes[PANE_LOOKED] = bottom;
    }
    /* Where a P looked changes too often to share its border. */
    const bool roomier = !has(options, PANE_LOOKED) && palette_legend_width(scene, bottom.width) >
                                                           palette_legend_width(scene, top.width);
    palette_draw_legend(scene, roomier ? bottom : top);
}

void stage_draw(const Scene *scene, Rect area, StageOptions options, Rect woken)
{
    const int32_t procs = procs_in_use(scene->model);
    char usual[MAX_NAME];
    Text words = TEXT_IN(usual);
    if (has(options, PANE_PROCS) && procs_on_stage(scene) < procs)
        text_addf(&words, "%d of %d Ps; the rest idle", procs_on_stage(scene), procs);
    else
        text_add(&words, has(options, PANE_PROCS) && procs > 2 ? "processors" : "scheduler");
    const char *title = options.title ? options.title : usual;
    Stage stage = {scene, flight_plan(scene),
                   .inside = pane_box(scene, area, PANE_PROCS, title, "")};
    if (rect_is_empty(stage.inside) || procs_in_use(scene->model) == 0)
        return;

    Rect inside = stage.inside;
    const Plan plan = plan_for(scene, inside, options);
    const Rect off_stage =
        rect_cut_bottom(&inside, int_min(plan.off_stage, inside.height - (plan.procs > 0)));
    const uint32_t peak = plan.towers ? 0 : stage_peak(scene);
    if (plan.towers)
        towers_draw(&stage, inside, plan.global, options.least_peak);
    else
        draw_rows(&stage, inside, &plan, peak > options.least_peak ? peak : options.least_peak);
    draw_off_stage(&stage, off_stage, &plan);

    const bool pointed = target_is(scene->state->pointed, TARGET_PANE, PANE_PROCS);
    draw_borders(&stage, area, options, &plan, text_width(title) + (pointed ? 4 : 0));
    if (plan.procs > 0)
        scene->grid->panes[PANE_PROCS] = area;
    flight_draw(&stage, woken);
}
