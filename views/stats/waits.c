#include <math.h>

#include "views/stats/stats.h"

enum {
    FIGURE_WIDTH = 8,
    LEAST_CHART = 12,
    MOST_BINS = 160,
    TALLEST_ROW = 6,
    LIVES_FROM_WIDTH = 116
};

/* Waits run from nanoseconds to seconds, so each power of ten gets the same room. The first bin has
 * all under a microsecond. */
typedef struct {
    Nanos ends[MOST_BINS];
    int32_t bins, per_decade;
} Scale;

typedef struct {
    int32_t name_width;
    int32_t figures; /* how many of FIGURES there is room for */
    int32_t chart_at;
    Scale scale;
} Table;

static const struct {
    const char *heading;
    bool of_life;
    double percent;
} FIGURES[] = {{"p50", false, 50},
               {"p99", false, 99},
               {"max", false, 100},
               {"life p50", true, 50},
               {"p99", true, 99}};

int32_t waits_count(const Model *model)
{
    int32_t count = 0;
    for (size_t i = 0; i < model->func_count; i++)
        count += model->funcs[i].created > 0;
    return count;
}

static Scale scale_for(Nanos longest, int32_t width)
{
    int32_t decades = 4;
    for (Nanos top = 10 * MILLISECOND; top <= longest && decades < 12; top *= 10)
        decades++;
    Scale scale = {.per_decade = (int_min(width, MOST_BINS) - 1) / decades};
    scale.bins = scale.per_decade > 0 ? 1 + decades * scale.per_decade : 0;
    for (int32_t i = 0; i < scale.bins; i++)
        scale.ends[i] = llround((double)MICROSECOND * pow(10, (double)i / scale.per_decade));
    return scale;
}

static Table lay_out(const Model *model, int32_t width)
{
    Table table = {.name_width = text_width("function"),
                   .figures = width >= LIVES_FROM_WIDTH ? 5 : 3};
    Nanos longest = 0;
    for (size_t i = 0; i < model->func_count; i++) {
        if (model->funcs[i].created > 0)
            table.name_width =
                int_clamp(text_width(model->funcs[i].name), table.name_width, width / 5);
        longest = nanos_max(longest, model->funcs[i].wait.max);
    }
    table.chart_at =
        table.name_width + 6 + table.figures * FIGURE_WIDTH + (table.figures > 3 ? 6 : 3);
    const int32_t room = width - table.chart_at - 1;
    table.scale = scale_for(longest, room >= LEAST_CHART ? room : 0);
    return table;
}

/* Writes against the right edge of figure i's column; -1 is the count of runs. */
static void put_figure(const Scene *scene, Rect line, const Table *table, int32_t i, Ink ink,
                       const char *text)
{
    const int32_t end = table->name_width + 6 + (i + 1) * FIGURE_WIDTH + (i >= 3 ? 3 : 0) + 1;
    Pen pen = pen_at(scene->grid, line, 0);
    pen_move(&pen, end - text_width(text));
    if (end <= line.width)
        pen_text(&pen, ink, text);
}

static void draw_headings(const Scene *scene, Rect line, const Table *table)
{
    Pen pen = pen_at(scene->grid, line, 0);
    pen_text(&pen, ROLE_DIM, " function");
    put_figure(scene, line, table, -1, ROLE_DIM, "runs");
    for (int32_t i = 0; i < table->figures; i++)
        put_figure(scene, line, table, i, ROLE_DIM, FIGURES[i].heading);
    const Scale *scale = &table->scale;
    for (int32_t bin = 0; bin + 1 < scale->bins; bin += scale->per_decade) {
        const Label label = nanos_label(scale->ends[bin]);
        if (line.x + table->chart_at + bin + 1 <= pen.x)
            continue;
        pen_move(&pen, table->chart_at + bin + 1);
        if (bin == 0) {
            pen.x--;
            pen_text(&pen, ROLE_DIM, "<");
        }
        if (text_width(label.text) <= pen_room(&pen))
            pen_text(&pen, ROLE_DIM, label.text);
    }
}

/* The slowest hundredth stands out, as it is what users feel. */
static void draw_histogram(const Scene *scene, Rect area, const Scale *scale,
                           const Histogram *waits)
{
    uint64_t bins[MOST_BINS];
    uint64_t most = 1;
    histogram_bin(waits, scale->ends, bins, (uint32_t)scale->bins);
    for (int32_t i = 0; i < scale->bins; i++)
        most = bins[i] > most ? bins[i] : most;
    const Nanos tail = histogram_percentile(waits, 99);
    for (int32_t i = 0; i < scale->bins; i++)
        draw_column(scene->grid, rect_part(area, i, 0, 1, area.height),
                    scale->ends[i] > tail && i > 0 ? ROLE_STEAL : ROLE_CHART, bins[i], most);
}

static void draw_func(const Scene *scene, Rect area, const Table *table, const ModelFunc *func,
                      bool chosen)
{
    const Rect line = rect_part(area, 0, area.height - 1, area.width, 1);
    Pen pen = pen_at(scene->grid, line, 0);
    pen_text(&pen, chosen ? ROLE_SELECTED : ROLE_TEXT, chosen ? "›" : " ");
    pen_fit(&pen, chosen ? ROLE_SELECTED : ROLE_TEXT | INK_BOLD, func->name, table->name_width);
    put_figure(scene, line, table, -1, ROLE_DIM, count_label_short(func->runs).text);
    for (int32_t i = 0; i < table->figures; i++) {
        const Histogram *of = FIGURES[i].of_life ? &func->life : &func->wait;
        put_figure(scene, line, table, i,
                   of->count == 0 ? ROLE_DIM
                   : i == 1       ? ROLE_STEAL
                                  : ROLE_TEXT,
                   of->count ? nanos_label(histogram_percentile(of, FIGURES[i].percent)).text
                             : "·");
    }
    draw_histogram(scene, rect_part(area, table->chart_at, 0, area.width, area.height),
                   &table->scale, &func->wait);
}

void waits_draw(const Scene *scene, Rect area)
{
    const Model *model = scene->model;
    const int32_t count = waits_count(model);
    area =
        draw_rule(scene->grid, area, ROLE_HEADING, "waits", "from when a G could run until it did");
    if (count == 0 || !watched_knows(&model->watched, KNOWS_CHANGES)) {
        draw_wrapped(scene->grid, rect_inset(area, 1, 0), ROLE_DIM,
                     model->watched.on ? "This source does not show waits."
                                       : "No goroutine has started yet.");
        return;
    }
    const Table table = lay_out(model, area.width);
    draw_headings(scene, rect_cut_top(&area, 1), &table);
    if (area.height == 0)
        return;
    const int32_t pitch = int_clamp(area.height / count, 1, TALLEST_ROW);
    const int32_t chosen = int_min(scene->state->row, count) - 1;
    const int32_t top = cursor_top(chosen, area.height, count);
    draw_scrollbar(scene->grid, area, top, count);
    int32_t row = 0;
    for (size_t i = 0; i < model->func_count && area.height > 0; i++) {
        if (model->funcs[i].created == 0 || row++ < top)
            continue;
        const Rect rows = rect_cut_top(&area, pitch);
        draw_func(scene, rows, &table, &model->funcs[i], row - 1 == chosen);
        grid_add_hotspot(scene->grid, rows, "select %d", row);
    }
}
