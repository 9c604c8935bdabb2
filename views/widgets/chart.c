#include "views/widgets/chart.h"

#include "views/widgets/chip.h"

enum { EIGHTHS = 8 };

void chart_fill_up(Grid *grid, Rect area, Ink ink, int32_t eighths)
{
    for (; eighths > 0; eighths -= EIGHTHS)
        draw_fill(grid, rect_cut_bottom(&area, 1), ink,
                  (uint32_t)(L'▁' + int_min(eighths, EIGHTHS) - 1));
}

int32_t chart_band_height(const Grid *grid, int32_t rows)
{
    if (rows == 1)
        return grid->flat ? 7 : 6;
    return rows == 2 && !grid->flat ? 12 : (rows - 1) * EIGHTHS;
}

uint32_t chart_peak(const Series *series, Window window)
{
    return series_peak(series, window.start, window.start + window.span);
}

void chart_draw(const Scene *scene, Rect area, const Series *series, uint32_t most)
{
    const Window window = window_recent(scene->state, scene->model);
    for (int32_t x = 0; x < area.width; x++) {
        const Nanos from = window_column(window, x, area.width);
        const Nanos to = nanos_max(from + 1, window_column(window, x + 1, area.width));
        const uint32_t value = from <= scene_now(scene) ? series_peak(series, from, to) : 0;
        draw_column(scene->grid, rect_part(area, x, 0, 1, area.height), ROLE_CHART, value, most);
    }
}

void chart_draw_axis(const Scene *scene, Rect line, Window window)
{
    enum { TICK_AND_GAP = 4, USUAL_ROOM = 8 };
    line.width = int_min(line.width, MOST_COLUMNS);
    if (rect_is_empty(line))
        return;
    const Nanos start = window.start - scene->model->started;
    const Nanos rough = round_duration_up(window.span * USUAL_ROOM / line.width);
    const int32_t room =
        text_width(nanos_tick_label(start + window.span, rough).text) + TICK_AND_GAP;
    const Nanos step = round_duration_up(window.span * room / line.width);
    Pen pen = pen_at(scene->grid, line, 0);
    for (Nanos t = (start + step - 1) / step * step; t < start + window.span; t += step) {
        pen_move(&pen, window_column_at(window, scene->model->started + t, line.width));
        const Label label = nanos_tick_label(t, step);
        if (text_width(label.text) >= pen_room(&pen))
            break;
        pen_text(&pen, ROLE_BORDER, "▏");
        pen_format(&pen, ROLE_DIM, "%s ", label.text);
    }
}

static void put_count(const Scene *scene, Rect area, int32_t row, uint32_t count)
{
    Pen pen = pen_at(scene->grid, area, row);
    pen_right(&pen, ROLE_DIM, count_label_short(count).text);
}

/* At least two columns, so that the chart holds still as a count passes 9. */
static int32_t count_width(uint32_t most)
{
    return int_max(2, text_width(count_label_short(most).text));
}

void chart_draw_with_axes(const Scene *scene, Rect area, const Series *series)
{
    const Window window = window_recent(scene->state, scene->model);
    const uint32_t most = chart_peak(series, window);
    Rect scale = rect_cut_left(&area, count_width(most));
    rect_cut_left(&area, 1);
    chart_draw_axis(scene, rect_cut_bottom(&area, area.height >= 3), window);
    scale.height = area.height;
    if (most > 0)
        put_count(scene, scale, 0, most);
    if (most == 0 || area.height > 1)
        put_count(scene, scale, area.height - 1, 0);
    chart_draw(scene, area, series, most);
}

void chart_draw_queues(const Scene *scene, Rect area)
{
    const Model *model = scene->model;
    const Window window = window_recent(scene->state, model);
    const int32_t procs = procs_in_use(model);
    const Rect axis = rect_cut_bottom(&area, area.height > int_min(procs + 1, 5));
    const bool global = area.height > procs || area.height >= 5;
    const int32_t shown = int_min(procs, area.height - global);
    if (shown <= 0)
        return;
    const int32_t first =
        int_min(selected_proc(scene->state, model) / shown * shown, procs - shown);

    uint32_t most = 1;
    for (int32_t p = first; p < first + shown; p++) {
        const uint32_t peak = chart_peak(&model->ps[p].queue, window);
        most = peak > most ? peak : most;
    }
    const uint32_t global_peak = global ? chart_peak(&model->global_queue, window) : 0;
    const int32_t margin = 1 + (global ? text_width("global") : chip_width((uint64_t)procs - 1));
    const Rect peaks =
        rect_cut_right(&area, 1 + count_width(global_peak > most ? global_peak : most));
    const int32_t pitch =
        shown > 2 ? (area.height - global) / shown : area.height / (shown + global);
    for (int32_t i = 0; i < shown + global; i++) {
        const Series *series = i < shown ? &model->ps[first + i].queue : &model->global_queue;
        Rect chart = rect_cut_top(&area, i < shown ? pitch : area.height);
        Pen pen = pen_at(scene->grid, rect_cut_left(&chart, margin), chart.height - 1);
        if (i < shown)
            pen_format(&pen, ROLE_PROC, "P%d", first + i);
        else
            pen_text(&pen, ROLE_DIM, "global");
        /* All share a scale; but the global queue can dwarf the others, and then has its own. */
        const uint32_t peak = chart_peak(series, window);
        const uint32_t top = (uint32_t)((uint64_t)most * (uint32_t)chart.height / (uint32_t)pitch);
        chart_draw(scene, chart, series, peak > top ? peak : top);
        put_count(scene, peaks, pen.y - peaks.y, peak);
    }
    chart_draw_axis(scene, rect_part(axis, margin, 0, area.width - margin, 1), window);
}
