#include <math.h>
#include <stdlib.h>

#include "views/stats/stats.h"
#include "views/widgets/chart.h"
#include "views/widgets/palette.h"

enum {
    FIGURE_WIDTH = 7,
    GUTTER = 2,
    ROOMY_WIDTH = 70,
    LEAST_CHART = 13,
    MOST_BINS = 160,
    TALLEST_ROW = 4,
    OTHER_ROWS = 3, /* the box and the headings */
};

static const Ink FOR_A_P = ROLE_STEAL, BLOCKED = ROLE_BAD, TAIL = ROLE_CAPTION;

/* Waits run from nanoseconds to seconds, so each power of ten gets the same room. The first bin has
 * all under a microsecond. */
typedef struct {
    Nanos ends[MOST_BINS];
    int32_t bins, per_decade;
} Scale;

static Label percentile_label(const Histogram *histogram, double percent)
{
    return histogram->count ? nanos_label(histogram_percentile(histogram, percent)) : (Label){"·"};
}

static Label runs(const ModelFunc *func)
{
    return count_label_short(func->runs);
}

static Label wait_p50(const ModelFunc *func)
{
    return percentile_label(&func->wait, 50);
}

static Label wait_p99(const ModelFunc *func)
{
    return percentile_label(&func->wait, 99);
}

static Label wait_max(const ModelFunc *func)
{
    return percentile_label(&func->wait, 100);
}

static Label life_p50(const ModelFunc *func)
{
    return percentile_label(&func->life, 50);
}

static Label life_p99(const ModelFunc *func)
{
    return percentile_label(&func->life, 99);
}

/* The columns of figures. Each is shown if the table's part of the pane is `from_width` wide. */
static const struct {
    const char *heading;
    Label (*of)(const ModelFunc *func);
    Ink ink;
    int32_t width, from_width;
} FIGURES[] = {
    {"runs", runs, ROLE_DIM, 5, 56},
    {"p50", wait_p50, ROLE_TEXT, FIGURE_WIDTH, 0},
    {"p99", wait_p99, ROLE_CAPTION, FIGURE_WIDTH, 0},
    {"max", wait_max, ROLE_TEXT, FIGURE_WIDTH + 1, 30},
    {"life p50", life_p50, ROLE_DIM, FIGURE_WIDTH + 4, 84},
    {"p99", life_p99, ROLE_DIM, FIGURE_WIDTH, 84},
};

/* The columns, counted from the inside's left. A part with no room is 0 wide. */
typedef struct {
    int32_t name_width;
    int32_t ends[COUNT_OF(FIGURES)]; /* 0 for one that is left out */
    int32_t chart_at;
    Scale scale;
    int32_t sums_width;   /* at the right */
    double most_summed;   /* of any function */
    const Nanos *starved; /* for each function */
} Table;

int32_t waits_count(const Model *model)
{
    int32_t count = 0;
    for (size_t i = 0; i < model->func_count; i++)
        count += func_is_listed(&model->funcs[i]);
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

int32_t waits_height(const Model *model, int32_t most)
{
    if (!watched_knows(&model->watched, KNOWS_CHANGES))
        return OTHER_ROWS;
    const int32_t funcs = int_max(waits_count(model), 1);
    return int_min(OTHER_ROWS + funcs * int_clamp((most - OTHER_ROWS) / funcs, 1, TALLEST_ROW),
                   most);
}

static Nanos time_blocked(const Scene *scene, const ModelFunc *func)
{
    const Model *model = scene->model;
    return blocked_time(&func->blocked, model->started + model_elapsed(model, scene_now(scene)));
}

/* Decided by what the program declares, so that the table holds still. */
static bool can_block(const Model *model)
{
    return model->chans.count + model->mutexes.count > 0;
}

static Table lay_out(const Scene *scene, int32_t width, const Nanos *starved)
{
    const Model *model = scene->model;
    Table table = {.name_width = text_width("function"), .starved = starved};
    Nanos longest = 0;
    for (size_t i = 0; i < model->func_count; i++) {
        const ModelFunc *func = &model->funcs[i];
        if (func_is_listed(func))
            table.name_width = int_clamp(text_width(func->name), table.name_width, width / 5);
        longest = nanos_max(longest, nanos_max(func->wait.max, starved[i]));
        table.most_summed =
            fmax(table.most_summed, func->wait.sum + (double)time_blocked(scene, func));
    }
    table.sums_width = can_block(model) && width >= 50 ? int_clamp(width * 3 / 8, 22, 60) : 0;
    width -= table.sums_width > 0 ? table.sums_width + GUTTER : 0;
    int32_t end = 1 + table.name_width;
    for (size_t i = 0; i < COUNT_OF(FIGURES); i++) {
        const int32_t next = end + FIGURES[i].width + (width >= ROOMY_WIDTH);
        if (width >= FIGURES[i].from_width && next <= width)
            table.ends[i] = end = next;
    }
    table.chart_at = end + GUTTER;
    const int32_t room = width - table.chart_at;
    table.scale = scale_for(longest, room >= LEAST_CHART ? room : 0);
    return table;
}

static void put_before(Pen *pen, int32_t end, Ink ink, const char *text)
{
    pen_move(pen, end - text_width(text));
    if (end > 0)
        pen_text(pen, ink, text);
}

static void draw_headings(const Scene *scene, Rect line, const Table *table)
{
    Pen pen = pen_at(scene->grid, line, 0);
    pen_text(&pen, ROLE_DIM, " function");
    for (size_t i = 0; i < COUNT_OF(FIGURES); i++)
        put_before(&pen, table->ends[i], ROLE_DIM, FIGURES[i].heading);
    pen_move(&pen, table->chart_at);
    static const char LONG[] = "how many waited how long", SHORT[] = "how long";
    static const char KEY[] = "  ■ p99 and up";
    const int32_t room = table->scale.bins - text_width(KEY);
    if (room >= text_width(SHORT)) {
        pen_text(&pen, ROLE_DIM, room >= text_width(LONG) ? LONG : SHORT);
        pen_text(&pen, TAIL, KEY);
    }
    if (table->sums_width == 0)
        return;
    pen = pen_at(scene->grid, rect_cut_right(&line, table->sums_width), 0);
    pen_text(&pen, FOR_A_P, "for a P");
    pen_right(&pen, BLOCKED,
              table->sums_width >= 40 ? "blocked on channels and mutexes" : "blocked");
}

/* The first bin holds all that is shorter than the first time named. */
static void draw_scale(const Scene *scene, Rect line, const Table *table)
{
    const Scale *scale = &table->scale;
    Pen pen = pen_at(scene->grid, rect_part(line, table->chart_at, 0, scale->bins + GUTTER, 1), 0);
    for (int32_t bin = 0; bin + 1 < scale->bins; bin += scale->per_decade) {
        const Label label = nanos_label(scale->ends[bin]);
        if (pen.clip.x + bin + 1 < pen.x)
            continue;
        pen_move(&pen, bin + 1);
        if (text_width(label.text) + 2 > pen_room(&pen))
            break;
        pen_text(&pen, ROLE_BORDER, "▏");
        pen_format(&pen, ROLE_DIM, "%s ", label.text);
    }
}

/* The slowest hundredth stands out, as it is what users feel. */
static void draw_histogram(const Scene *scene, Rect area, const Scale *scale,
                           const Histogram *waits, Ink ink)
{
    uint64_t bins[MOST_BINS];
    uint64_t most = 1;
    histogram_bin(waits, scale->ends, bins, (uint32_t)scale->bins);
    for (int32_t i = 0; i < scale->bins; i++)
        most = bins[i] > most ? bins[i] : most;
    const Nanos tail = histogram_percentile(waits, 99);
    const int32_t tallest = chart_band_height(scene->grid, area.height);
    for (int32_t i = 0; i < scale->bins; i++) {
        const int32_t height = 1 + (int32_t)ceil((double)bins[i] / (double)most * (tallest - 1));
        const Ink bin_ink = scale->ends[i] > tail && i > 0 ? TAIL : ink;
        chart_fill_up(scene->grid, rect_part(area, i, 0, 1, area.height),
                      bins[i] > 0 ? bin_ink : ROLE_BORDER, height);
    }
}

/* A wait that is still open is on its way to the right. */
static void mark_open_wait(const Scene *scene, Rect area, const Scale *scale, Nanos starved)
{
    int32_t bin = 0;
    while (bin + 1 < scale->bins && scale->ends[bin] <= starved)
        bin++;
    if (scale->bins > 0)
        grid_put(scene->grid, area.x + bin, rect_bottom(area) - 1, L'►', BLOCKED | INK_BOLD);
}

/* One bar of two parts, with each part's time at its side. */
static void draw_sums(const Scene *scene, Rect area, const Table *table, const ModelFunc *func)
{
    Grid *grid = scene->grid;
    const Nanos blocked = time_blocked(scene, func);
    Pen pen = pen_at(grid, area, area.height - 1);
    put_before(&pen, FIGURE_WIDTH, FOR_A_P,
               nanos_label(llround(fmin(func->wait.sum, (double)(NEVER / 2)))).text);
    pen_right(&pen, blocked > 0 ? BLOCKED | INK_BOLD : ROLE_DIM,
              blocked > 0 ? nanos_label(blocked).text : "·");
    area = rect_inset(area, FIGURE_WIDTH + 1, 0);
    const double scale = area.width / fmax(1, table->most_summed);
    const int32_t first = (int32_t)lround(func->wait.sum * scale);
    const int32_t both = (int32_t)lround((func->wait.sum + (double)blocked) * scale);
    const int32_t height = chart_band_height(grid, area.height);
    chart_fill_up(grid, rect_cut_left(&area, first), FOR_A_P, height);
    Rect second = rect_cut_left(&area, both - first);
    if (grid->flat)
        draw_fill(grid, rect_cut_bottom(&second, int_max(1, second.height - 1)), BLOCKED, L'▒');
    else
        chart_fill_up(grid, second, BLOCKED, height);
    chart_fill_up(grid, area, ROLE_BORDER, 1);
}

/* A wait that is still open and longer than all that ended takes the place of the maximum. */
static void draw_figures(Pen *pen, const Table *table, const ModelFunc *func, Nanos starved)
{
    for (size_t i = 0; i < COUNT_OF(FIGURES); i++) {
        const bool open = FIGURES[i].of == wait_max && starved > func->wait.max;
        char figure[MAX_NAME];
        Text text = TEXT_IN(figure);
        text_addf(&text, "%s%s", open ? nanos_label(starved).text : FIGURES[i].of(func).text,
                  open ? "+" : "");
        put_before(pen, table->ends[i], open ? BLOCKED | INK_BOLD : FIGURES[i].ink, figure);
    }
}

static void draw_func(const Scene *scene, Rect area, const Table *table, size_t index, bool chosen)
{
    const ModelFunc *func = &scene->model->funcs[index];
    const Ink ink = palette_ink(scene, (int32_t)index, 0);
    Pen pen = pen_at(scene->grid, area, area.height - 1);
    pen_text(&pen, chosen ? ROLE_SELECTED : ROLE_TEXT, chosen ? "›" : " ");
    pen_fit(&pen, chosen ? ROLE_SELECTED : ink | INK_BOLD, func->name, table->name_width);
    draw_figures(&pen, table, func, table->starved[index]);
    const Rect chart = rect_part(area, table->chart_at, 0, area.width, area.height);
    draw_histogram(scene, chart, &table->scale, &func->wait, ink);
    if (table->starved[index] > func->wait.max)
        mark_open_wait(scene, chart, &table->scale, table->starved[index]);
    if (table->sums_width > 0)
        draw_sums(scene, rect_cut_right(&area, table->sums_width), table, func);
}

static void draw_funcs(const Scene *scene, Rect area, const Table *table)
{
    const Model *model = scene->model;
    const int32_t count = waits_count(model);
    const int32_t pitch = int_clamp(area.height / int_max(1, count), 1, TALLEST_ROW);
    const int32_t chosen = int_min(scene->state->row, count) - 1;
    const int32_t top = cursor_top(chosen, area.height, count);
    draw_scrollbar(scene->grid, (Rect){area.x, area.y, area.width + 2, area.height}, top, count);
    int32_t row = 0;
    for (size_t i = 0; i < model->func_count && area.height > 0; i++) {
        if (!func_is_listed(&model->funcs[i]) || row++ < top)
            continue;
        const Rect rows = rect_cut_top(&area, pitch);
        draw_func(scene, rows, table, i, row - 1 == chosen);
        grid_add_hotspot(scene->grid, rows, "select %d", row);
    }
}

static void draw_waits(const Scene *scene, Rect area, const Nanos *starved)
{
    const Rect box = area;
    const Model *model = scene->model;
    const bool known = watched_knows(&model->watched, KNOWS_CHANGES);
    const Table table = lay_out(scene, box.width - 4, starved);
    area = draw_pane(scene->grid, box, ROLE_HEADING, "waits for a P",
                     table.sums_width > 0 ? "" : "from when a G could run until it did");
    if (waits_count(model) == 0 || !known) {
        draw_wrapped(scene->grid, area, ROLE_DIM,
                     known ? "No goroutine has started yet." : "This source does not show waits.");
        return;
    }
    if (rect_is_empty(area))
        return;
    if (table.sums_width > 0) {
        Pen pen = pen_at(scene->grid, box, 0);
        pen_move(&pen, box.width - 3 - table.sums_width);
        pen_text(&pen, ROLE_HEADING, " all waits, added up ");
    }
    draw_scale(scene, (Rect){area.x, rect_bottom(area), area.width, 1}, &table);
    draw_headings(scene, rect_cut_top(&area, area.height > 1), &table);
    draw_funcs(scene, area, &table);
}

void waits_draw(const Scene *scene, Rect area)
{
    Nanos *starved = model_starved(scene->model, scene_now(scene));
    draw_waits(scene, area, starved);
    free(starved);
}
