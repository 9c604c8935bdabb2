/* The overview's looks at the past: queue lengths, and lanes. */
#include "views/overview/overview.h"
#include "views/widgets/chart.h"
#include "views/widgets/chip.h"
#include "views/widgets/lanes.h"

void charts_draw(Overview *overview, Rect area)
{
    const Scene *scene = overview->scene;
    chart_draw_queues(scene, rect_inset(pane_rule(scene, area, PANE_QUEUES, "queues", ""), 1, 0));
}

void history_draw(Overview *overview, Rect area)
{
    const Scene *scene = overview->scene;
    const Model *model = scene->model;
    const Window window = window_recent(scene->state, model);
    char span[MAX_NAME];
    Text text = TEXT_IN(span);
    text_addf(&text, "%s across", nanos_label(window.span).text);
    area = draw_rule(
        scene->grid, area, ROLE_HEADING,
        model->watched.knows & KNOWS_SAMPLES ? "who ran at each sample" : "who ran when", span);
    if (model->watched.knows & KNOWS_CHANGES)
        lanes_draw_collector(scene, rect_cut_top(&area, 1), window);
    const int32_t procs = procs_in_use(model);
    const Rect axis = rect_cut_bottom(&area, area.height > procs ? 1 : 0);
    const int32_t pitch = int_clamp(area.height / procs, 1, 3);
    for (int32_t p = 0; p < procs; p++)
        lane_draw(scene, rect_cut_top(&area, pitch), p, window);
    lanes_draw_axis(scene, area.height > 0 ? rect_cut_top(&area, 1) : axis, window);
}
