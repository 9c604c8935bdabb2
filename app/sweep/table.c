/* The text report. */
#include <inttypes.h>

#include "app/sweep/report.h"
#include "engine/report/fields.h"

enum { WIDEST_VALUE = 20, GAP = 3, ENDINGS_WIDTH = 80, HEAD_ROWS = 3 };

typedef struct {
    size_t measure;
    int32_t mean_width, width;
} Column;

typedef struct {
    const Sweep *sweep;
    Column columns[MAX_MEASURES];
    size_t column_count;
    bool endings; /* some run ended otherwise than as done */
} Table;

int32_t sweep_axis_width(const Vary *axis)
{
    int32_t width = text_width(axis->key);
    for (size_t i = 0; i < axis->count; i++)
        width = int_max(width, text_width(axis->values[i]));
    return int_min(width, WIDEST_VALUE);
}

/* A scenario without dice has no use for a column of rolls. */
static bool is_worth_showing(const Sweep *sweep, size_t measure)
{
    bool worth = !sweep->usual_measures || measure == 0;
    for (size_t i = 0; !worth && i < sweep->variant_count; i++)
        worth = sweep->variants[i].statistics[measure].of[STAT_MAX] > 0;
    return worth;
}

static Label label_of(const Sweep *sweep, const Variant *variant, size_t measure, Statistic which)
{
    return measure_label(&sweep->measures[measure], variant->statistics[measure].of[which]);
}

static Column plan_column(const Sweep *sweep, size_t measure)
{
    int32_t mean = text_width("mean");
    int32_t sd = text_width("sd");
    for (const Variant *at = sweep->variants; at < sweep->variants + sweep->variant_count; at++) {
        mean = int_max(mean, text_width(label_of(sweep, at, measure, STAT_MEAN).text));
        sd = int_max(sd, text_width(label_of(sweep, at, measure, STAT_SD).text));
    }
    const int32_t figures = mean + 2 + sd;
    const int32_t width = int_max(figures, text_width(sweep->measures[measure].title));
    return (Column){measure, mean + width - figures, width};
}

size_t sweep_shown_measures(const Sweep *sweep, size_t measures[MAX_MEASURES])
{
    enum { MOST_USUAL = 3 };
    size_t count = 0;
    for (size_t i = 0; i < sweep->measure_count; i++)
        if (is_worth_showing(sweep, i) && !(sweep->usual_measures && count == MOST_USUAL))
            measures[count++] = i;
    return count;
}

static Table plan_table(const Sweep *sweep)
{
    size_t measures[MAX_MEASURES];
    Table table = {.sweep = sweep, .column_count = sweep_shown_measures(sweep, measures)};
    for (size_t i = 0; i < table.column_count; i++)
        table.columns[i] = plan_column(sweep, measures[i]);
    for (size_t i = 0; i < sweep->variant_count; i++)
        table.endings |= sweep->variants[i].endings[END_DONE] != sweep->runs;
    return table;
}

static void put_endings(Pen *pen, const Variant *variant)
{
    const char *comma = "";
    for (Ending ending = 0; ending < (Ending)ENDING_KINDS; ending++) {
        if (variant->endings[ending] == 0)
            continue;
        pen_text(pen, ROLE_TEXT, comma);
        pen_format(pen, ending_is_failure(ending) ? ROLE_BAD : ROLE_TEXT, "%s %s",
                   count_label(variant->endings[ending]).text, ending_name(ending));
        comma = ", ";
    }
}

static void draw_head(const Table *table, Grid *grid)
{
    const Sweep *sweep = table->sweep;
    const Rect area = {0, 0, grid->width, grid->height};
    Pen titles = pen_at(grid, area, 0);
    Pen names = pen_at(grid, area, 1);
    for (size_t i = 0; i < sweep->axis_count; i++) {
        page_put_right(&names, ROLE_HEADING, sweep->axes[i].key, sweep_axis_width(&sweep->axes[i]));
        names.x += GAP;
    }
    for (const Column *at = table->columns; at < table->columns + table->column_count; at++) {
        titles.x = names.x;
        page_put_right(&titles, ROLE_HEADING, sweep->measures[at->measure].title, at->width);
        page_put_right(&names, ROLE_DIM, "mean", at->mean_width);
        page_put_right(&names, ROLE_DIM, "sd", at->width - at->mean_width);
        names.x += GAP;
    }
    if (table->endings)
        pen_text(&names, ROLE_HEADING, "how runs ended");
    draw_fill(grid, (Rect){0, 2, names.x - (table->endings ? 0 : GAP), 1}, ROLE_BORDER, L'─');
}

static void draw_row(const Table *table, Pen *pen, const Variant *variant)
{
    const Sweep *sweep = table->sweep;
    for (size_t i = 0; i < sweep->axis_count; i++) {
        page_put_right(pen, ROLE_TEXT, variant->values[i], sweep_axis_width(&sweep->axes[i]));
        pen->x += GAP;
    }
    for (const Column *at = table->columns; at < table->columns + table->column_count; at++) {
        const Label mean = label_of(sweep, variant, at->measure, STAT_MEAN);
        const Label sd = label_of(sweep, variant, at->measure, STAT_SD);
        page_put_right(pen, ROLE_TEXT, variant->measured > 0 ? mean.text : "-", at->mean_width);
        page_put_right(pen, ROLE_DIM, variant->measured > 1 ? sd.text : "-",
                       at->width - at->mean_width);
        pen->x += GAP;
    }
    if (table->endings)
        put_endings(pen, variant);
}

/* A table that is wider than the page is not cut: every figure is worth more than a tidy edge. */
static void write_table(const Table *table, const Page *page)
{
    const Sweep *sweep = table->sweep;
    int32_t width = MAX_AXES * (WIDEST_VALUE + GAP) + ENDINGS_WIDTH;
    for (size_t i = 0; i < table->column_count; i++)
        width += table->columns[i].width + GAP;
    Grid grid = page_grid(page, width, HEAD_ROWS + (int32_t)sweep->variant_count);
    draw_head(table, &grid);
    for (size_t i = 0; i < sweep->variant_count; i++) {
        Pen pen = pen_at(&grid, (Rect){0, 0, width, grid.height}, HEAD_ROWS + (int32_t)i);
        draw_row(table, &pen, &sweep->variants[i]);
    }
    page_print(page, &grid);
}

void sweep_add_title(Text *out, const Sweep *sweep)
{
    const Scenario *first = sweep->variants[0].scenario;
    text_add(out, first->title);
    if (first->part_count > 0 && !sweep->over_parts)
        text_addf(out, " (part %s)", first->parts[first->part]);
}

void sweep_describe_runs(Text *out, const Sweep *sweep, const char *each)
{
    const int64_t seed = sweep->variants[0].scenario->settings.seed;
    bool same_seeds = true;
    for (size_t i = 0; i < sweep->variant_count; i++)
        same_seeds &= sweep->variants[i].scenario->settings.seed == seed;
    text_addf(out, "%s lockstep run%s%s", count_label(sweep->runs).text,
              sweep->runs == 1 ? "" : "s", sweep->variant_count > 1 ? each : "");
    if (same_seeds)
        text_addf(out, ", %s seed %" PRId64, sweep->runs == 1 ? "on" : "from", seed);
    if (sweep->duration > 0)
        text_addf(out, ", for at most %s", nanos_label(sweep->duration).text);
    text_add(out, ".");
}

static void write_heading(const Sweep *sweep, const Page *page)
{
    char buffer[2 * MAX_TEXT];
    Text text = TEXT_IN(buffer);
    sweep_add_title(&text, sweep);
    page_say(page, ROLE_HEADING, buffer);
    text = TEXT_IN(buffer);
    sweep_describe_runs(&text, sweep, " a row");
    page_say(page, ROLE_DIM, buffer);
    fputc('\n', page->stream);
}

void sweep_write_text(const Sweep *sweep, const Page *page)
{
    const Table table = plan_table(sweep);
    write_heading(sweep, page);
    write_table(&table, page);
    bool any_measured = false;
    bool any_spread = false;
    for (const Variant *at = sweep->variants; at < sweep->variants + sweep->variant_count; at++) {
        any_measured |= at->measured > 0;
        for (size_t i = 0; i < sweep->measure_count; i++)
            any_spread |= at->statistics[i].of[STAT_SD] > 0;
    }
    if (any_measured && !any_spread && sweep->runs > 1)
        page_say(page, ROLE_DIM,
                 "\nEvery seed gave the same figures. Dice, or a range such as cpu 8ms..12ms, give "
                 "the seed something to decide.");
    for (size_t i = 0; any_measured && i < table.column_count; i++) {
        fputc('\n', page->stream);
        sweep_plot(sweep, table.columns[i].measure, page);
    }
}
