/* The overview's looks at the past: queue lengths, and lanes. */
#include "views/overview/panes.h"
#include "views/widgets/chart.h"
#include "views/widgets/chip.h"
#include "views/widgets/lanes.h"

void queues_draw(const Scene *scene, Rect area)
{
    chart_draw_queues(scene, pane_box(scene, area, PANE_QUEUES, "queue lengths", "peak"));
}

enum { MOST_LANES = 16, THICKEST_LANE = 4 };

int32_t history_height(const Scene *scene, bool counters, int32_t room)
{
    const int32_t lanes = int_clamp(procs_in_use(scene->model), 1, MOST_LANES / 2);
    const int32_t around = (counters ? 4 : 3) +
                           (!scene->model->watched.on && scene->model->watched.collector.count > 0);
    return around + int_max(2, int_max(1, (room - around) / lanes) * lanes);
}

/* Of too many Ps, it shows the selected one and its neighbours. */
void history_draw(const Scene *scene, Rect area, bool counters)
{
    const Model *model = scene->model;
    const Window window = window_recent(scene->state, model);
    const int32_t procs = procs_on_stage(scene);
    const Rect bottom = rect_part(area, 2, area.height - 1, area.width - 4, 1);
    char span[MAX_NAME];
    Text text = TEXT_IN(span);
    text_addf(&text, "%s across", nanos_label(window.span).text);
    area = draw_pane(
        scene->grid, area, ROLE_HEADING,
        model->watched.knows & KNOWS_SAMPLES ? "who ran at each sample" : "who ran when", span);
    if (counters) {
        const int32_t rows = area.width >= 76 || area.height < 3 ? 1 : 2;
        totals_draw_counters(scene, scene->grid->panes[PANE_TOTALS] = rect_cut_bottom(&area, rows));
        rect_cut_bottom(&area, area.height > 2 * procs + 1);
    }
    area = (Rect){area.x - 1, area.y, area.width + 1, area.height};
    if (model->watched.knows & KNOWS_CHANGES ||
        (model->watched.collector.count > 0 && area.height > procs + 1))
        lanes_draw_collector(scene, rect_cut_top(&area, 1), window);
    const Rect axis = rect_cut_bottom(&area, area.height > procs);
    const int32_t shown = int_min(procs, area.height);
    if (shown <= 0)
        return;
    const int32_t first =
        int_clamp(selected_proc(scene->state, model) / shown * shown, 0, procs - shown);
    const int32_t pitch =
        int_min(area.height / shown, procs <= 2 ? 3 * THICKEST_LANE : THICKEST_LANE);
    rect_cut_top(&area, (area.height - pitch * shown + 1) / 2);
    for (int32_t p = first; p < first + shown; p++)
        lane_draw(scene, rect_cut_top(&area, pitch), p, window);
    lanes_draw_axis(scene, axis, window);
    Pen pen = pen_at(scene->grid, bottom, 0);
    text = TEXT_IN(span);
    text_addf(&text, " %d of %d Ps ", shown, procs_in_use(model));
    if (shown < procs_in_use(model))
        pen_right(&pen, ROLE_DIM, span);
}
