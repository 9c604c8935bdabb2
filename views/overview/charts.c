/* The overview's looks at the past: queue lengths, and lanes. */
#include "views/overview/overview.h"
#include "views/widgets/chip.h"
#include "views/widgets/lanes.h"

void chart_draw(const Scene *scene, Rect area, const Series *series, uint32_t most)
{
    const Window window = window_recent(scene->state, scene->model);
    for (int32_t x = 0; x < area.width; x++) {
        const Nanos from = window_column(window, x, area.width);
        if (from > scene_now(scene))
            break;
        const Nanos to = nanos_max(from + 1, window_column(window, x + 1, area.width));
        draw_column(scene->grid, rect_part(area, x, 0, 1, area.height), ROLE_CHART,
                    series_peak(series, from, to), most);
    }
}

static uint32_t peak_in(const Series *series, Window window)
{
    return series_peak(series, window.start, window.start + window.span + 1);
}

static Rect draw_scales(const Scene *scene, Rect area, uint32_t most, uint32_t global_most)
{
    char scales[MAX_NAME];
    Text text = TEXT_IN(scales);
    text_addf(&text, "0-%u", most);
    if (global_most > most)
        text_addf(&text, area.width >= 36 ? ", global 0-%u" : ", 0-%u", global_most);
    if (area.width >= 60)
        text_addf(&text, ", over %s",
                  nanos_label(window_recent(scene->state, scene->model).span).text);
    const char *title = area.width >= text_width(scales) + 20 ? "queue lengths" : "queues";
    return rect_inset(pane_rule(scene, area, PANE_QUEUES, title, scales), 1, 0);
}

void charts_draw(Overview *overview, Rect area)
{
    const Scene *scene = overview->scene;
    const Model *model = scene->model;
    const Window window = window_recent(scene->state, model);
    const int32_t procs = procs_in_use(model);
    const int32_t rows = area.height - 1;
    const bool global = rows > procs || rows >= 5;
    const int32_t shown = int_min(procs, global ? rows - 1 : rows);
    if (shown <= 0)
        return;
    const int32_t first =
        int_min(selected_proc(scene->state, model) / shown * shown, procs - shown);

    /* The Ps share a scale. The global queue can dwarf them all, so it may have a larger one. */
    uint32_t most = 1;
    for (int32_t p = first; p < first + shown; p++) {
        const uint32_t peak = peak_in(&model->ps[p].queue, window);
        most = peak > most ? peak : most;
    }
    const uint32_t global_peak = global ? peak_in(&model->global_queue, window) : 0;
    const uint32_t global_most = global_peak > most ? global_peak : most;
    area = draw_scales(scene, area, most, global_most);

    const int32_t count = shown + (global ? 1 : 0);
    const int32_t margin = 1 + (global ? text_width("global") : chip_width((uint64_t)procs - 1));
    rect_cut_top(&area, rows % count / 2);
    for (int32_t i = 0; i < count; i++) {
        Rect chart = rect_cut_top(&area, rows / count);
        Pen pen = pen_at(scene->grid, rect_cut_left(&chart, margin), chart.height - 1);
        if (i < shown) {
            pen_format(&pen, ROLE_PROC, "P%d", first + i);
            chart_draw(scene, chart, &model->ps[first + i].queue, most);
        } else {
            pen_text(&pen, ROLE_DIM, "global");
            chart_draw(scene, chart, &model->global_queue, global_most);
        }
    }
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
