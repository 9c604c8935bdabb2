/* A real program's totals, and its chart of the work that waited. */
#include "views/overview/panes.h"
#include "views/watched/watched.h"
#include "views/widgets/chart.h"
#include "views/widgets/chip.h"

static void draw_count(const Scene *scene, Rect *area, const char *name, uint64_t count)
{
    totals_draw_one(scene, area, name, count_label(count).text);
}

static void draw_sampled(const Scene *scene, Rect *area)
{
    static const struct {
        const char *name;
        SampleFigure figure;
    } ROWS[] = {{"threads", SAMPLE_THREADS},
                {"idle Ps", SAMPLE_IDLE_PROCS},
                {"spinning threads", SAMPLE_SPINNING},
                {"idle threads", SAMPLE_IDLE_THREADS},
                {"global queue", SAMPLE_GLOBAL}};
    const Model *model = scene->model;
    for (size_t i = 0; i < COUNT_OF(ROWS); i++) {
        const uint32_t figure = model->watched.sample.figures[ROWS[i].figure];
        if (figure != NOT_SAMPLED)
            draw_count(scene, area, ROWS[i].name, figure);
        if (ROWS[i].figure == SAMPLE_THREADS && model->watched.knows & KNOWS_STATES)
            draw_count(scene, area, "goroutines", model->totals.created - model->totals.finished);
    }
    draw_count(scene, area, "samples so far", model->watched.totals.samples);
}

static void draw_traced(const Scene *scene, Rect *area)
{
    const Totals *totals = &scene->model->totals;
    const WatchedTotals *watched = &scene->model->watched.totals;
    draw_count(scene, area, "Gs created", totals->created - watched->found);
    draw_count(scene, area, "preemptions", totals->preemptions);
    draw_count(scene, area, "syscalls", totals->syscalls);
    draw_count(scene, area, "handoffs", totals->handoffs);
    draw_count(scene, area, "collections", watched->gc_cycles);
    if (watched->pauses > 0)
        totals_draw_one(scene, area, "longest pause", nanos_label(watched->longest_pause).text);
    draw_count(scene, area, "Gs finished", totals->finished);
    draw_count(scene, area, "threads seen", watched->threads);
}

void watched_draw_totals(const Scene *scene, Rect area)
{
    const Model *model = scene->model;
    const uint32_t knows = model->watched.knows;
    area =
        pane_box(scene, area, PANE_TOTALS, knows & KNOWS_SAMPLES ? "latest sample" : "totals", "");
    if (knows & KNOWS_SAMPLES)
        draw_sampled(scene, &area);
    if (knows & KNOWS_CHANGES)
        draw_traced(scene, &area);
    if (knows & KNOWS_ROLLS)
        draw_count(scene, &area, "rolls logged", model->totals.dice.rolls);
}

void watched_draw_chart(const Scene *scene, Rect area)
{
    const Model *model = scene->model;

    if (rect_is_empty(area))
        return;
    if (model->watched.knows & KNOWS_SAMPLES) {
        queues_draw(scene, area);
        return;
    }
    area = pane_box(scene, area, PANE_QUEUES, "runnable goroutines", "");
    if (model->watched.knows & KNOWS_CHANGES)
        chart_draw_with_axes(scene, area, &model->global_queue);
}
