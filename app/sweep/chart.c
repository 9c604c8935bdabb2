/* One axis of the sweep runs across each panel, and the other, if there is one, makes the series.
 * Along numbers a series is a line in bands; along words it is a box for each. */
#include "app/sweep/chart.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "app/picture/atomic_file.h"
#include "app/picture/drawing.h"
#include "app/sweep/report.h"
#include "app/sweep/scale.h"
#include "engine/base/literal.h"

/* In pixels. */
enum { MARGIN = 48, GAP = 16, TICK = 8, MARKER = 9, LINE = 4, WIDEST_BOX = 90 };

enum { MOST_SERIES = GOROUTINE_COLOURS };
enum { FAINT = 56, STRONG = 96 }; /* the opacities of the two spreads */

typedef struct {
    const Sweep *sweep;
    const Theme *theme;
    Drawing *drawing;
    const Vary *across, *series; /* either may be NULL */
    size_t count, series_count;  /* of their values; at least 1 */
    bool is_curve;
    double places[MAX_VARY_VALUES]; /* of the values across, from 0 to 1 */
} Chart;

typedef struct {
    Rect area; /* within the axes */
    size_t measure;
    Scale scale;
} Panel;

/* --- Planning --- */

/* False unless they are numbers or durations, and rise. */
static bool read_numbers(const Vary *axis, double *numbers)
{
    for (size_t i = 0; i < axis->count; i++) {
        Problem problem;
        int64_t number = 0;
        if (!literal_number(axis->values[i], "it", 0, INT64_MAX, &number, &problem) &&
            !literal_duration(axis->values[i], &number, &problem))
            return false;
        numbers[i] = (double)number;
        if (i > 0 && numbers[i] <= numbers[i - 1])
            return false;
    }
    return axis->count > 2;
}

/* Numbers are placed to scale, which is logarithmic if each is the same multiple of the last. */
static void place_values(Chart *chart)
{
    double numbers[MAX_VARY_VALUES] = {0};
    const size_t last = chart->count - 1;
    chart->is_curve = chart->across && read_numbers(chart->across, numbers);
    bool multiplies = chart->is_curve && numbers[0] > 0;
    for (size_t i = 2; multiplies && i <= last; i++)
        multiplies = fabs(numbers[i] / numbers[i - 1] - numbers[1] / numbers[0]) < 1e-9;
    for (size_t i = 0; i <= last; i++) {
        const double share = !chart->is_curve ? ((double)i + 0.5) / (double)chart->count
                             : multiplies
                                 ? (double)i / (double)last
                                 : (numbers[i] - numbers[0]) / (numbers[last] - numbers[0]);
        chart->places[i] = chart->is_curve ? 0.03 + 0.94 * share : share;
    }
}

static void plan(Chart *chart, const Sweep *sweep)
{
    const Vary *axes = sweep->axes;
    const size_t longer = sweep->axis_count == MAX_AXES && axes[1].count > axes[0].count;
    chart->sweep = sweep;
    chart->across = sweep->axis_count > 0 ? &axes[longer] : NULL;
    chart->series = sweep->axis_count == MAX_AXES ? &axes[!longer] : NULL;
    chart->count = chart->across ? chart->across->count : 1;
    chart->series_count = chart->series ? chart->series->count : 1;
    place_values(chart);
}

static bool ends_in(const char *path, const char *ending)
{
    return strrchr(path, '.') && strcasecmp(strrchr(path, '.'), ending) == 0;
}

bool chart_check(const Sweep *sweep, const char *path, bool replace, Problem *problem)
{
    Chart chart = {0};
    plan(&chart, sweep);
    if (!ends_in(path, ".svg") && !ends_in(path, ".png")) {
        problem_set(problem, "a chart's name must end in .svg or .png; --format gives the figures");
        return problem_at(problem, path, 0);
    }
    if (chart.series && chart.series_count > MOST_SERIES)
        return problem_set(problem,
                           "a chart has room for %d series, and %s has %zu values; vary fewer",
                           MOST_SERIES, chart.series->key, chart.series_count);
    return atomic_file_check(path, replace, problem);
}

static const Variant *variant_at(const Chart *chart, size_t series, size_t i)
{
    const bool across_is_first = chart->across == &chart->sweep->axes[0];
    return &chart->sweep->variants[across_is_first ? i * chart->series_count + series
                                                   : series * chart->count + i];
}

/* --- Small parts --- */

static uint32_t colour_of(const Chart *chart, size_t role)
{
    return colour_rgb(chart->theme->styles[role].fg);
}

/* Returns its width. `anchor` is 0 for its left end, 0.5 for its middle and 1 for its right. */
static double put_label(const Chart *chart, Vertex at, double anchor, Role role, const char *text,
                        int32_t room)
{
    const Size letter = drawing_letter(LETTERS_SMALL);
    const int32_t columns = int_min(text_width(text), room / letter.width);
    const double width = columns * letter.width;
    if (columns > 0)
        drawing_text(chart->drawing, (Vertex){at.x - width * anchor, at.y - letter.height / 2.0},
                     LETTERS_SMALL, colour_of(chart, role), text, columns);
    return width;
}

static void put_box(const Chart *chart, double x, double width, double top, double bottom,
                    uint32_t colour, uint8_t opacity)
{
    const Vertex corners[] = {{x - width / 2, top},
                              {x + width / 2, top},
                              {x + width / 2, bottom},
                              {x - width / 2, bottom}};
    drawing_fill(chart->drawing, corners, COUNT_OF(corners), colour, opacity);
}

/* Each series has a shape of its own, so that colour is not all that tells them apart. */
static void put_marker(const Chart *chart, Vertex at, size_t series, uint32_t colour)
{
    enum { ROUND = 16 };
    static const struct {
        size_t corners;
        double turn; /* of the first from the top */
    } shapes[MOST_SERIES] = {{ROUND, 0}, {4, 0.125}, {3, 0},    {4, 0},
                             {3, 0.5},   {3, 0.25},  {3, 0.75}, {5, 0}};
    Vertex corners[ROUND];
    const size_t count = shapes[series].corners;
    const double radius = MARKER * (count == ROUND ? 1 : 1.35);
    for (size_t i = 0; i < count; i++) {
        const double angle = 2 * M_PI * (shapes[series].turn + (double)i / (double)count);
        corners[i] = (Vertex){at.x + radius * sin(angle), at.y - radius * cos(angle)};
    }
    drawing_fill(chart->drawing, corners, count, colour, OPAQUE);
}

/* --- A panel --- */

static double y_of(const Panel *panel, double value)
{
    const double share = (value - panel->scale.low) / (panel->scale.high - panel->scale.low);
    return rect_bottom(panel->area) - share * panel->area.height;
}

static double slot_width(const Chart *chart, const Panel *panel)
{
    const double share = 0.8 / (double)(chart->count * chart->series_count);
    return chart->is_curve ? 0 : fmin(panel->area.width * share, WIDEST_BOX);
}

static Vertex point_of(const Chart *chart, const Panel *panel, size_t series, size_t i,
                       Statistic which)
{
    const double aside =
        ((double)series - (double)(chart->series_count - 1) / 2) * slot_width(chart, panel);
    return (Vertex){
        panel->area.x + chart->places[i] * panel->area.width + aside,
        y_of(panel, variant_at(chart, series, i)->statistics[panel->measure].of[which])};
}

/* A curve is broken where every run failed. */
static size_t stretch_end(const Chart *chart, size_t series, size_t first)
{
    size_t end = first + 1;
    while (chart->is_curve && end < chart->count && variant_at(chart, series, end)->measured > 0)
        end++;
    return end;
}

static void draw_spread(const Chart *chart, const Panel *panel, size_t series, Statistic low,
                        Statistic high, uint8_t opacity)
{
    const uint32_t colour = colour_of(chart, ROLE_GOROUTINE + series);
    for (size_t first = 0, end = 1; first < chart->count; first = end++) {
        if (variant_at(chart, series, first)->measured == 0)
            continue;
        end = stretch_end(chart, series, first);
        Vertex corners[2 * MAX_VARY_VALUES] = {0};
        const size_t count = 2 * (end - first);
        for (size_t i = first; i < end; i++) {
            corners[i - first] = point_of(chart, panel, series, i, high);
            corners[count - 1 - (i - first)] = point_of(chart, panel, series, i, low);
        }
        if (count > 2)
            drawing_fill(chart->drawing, corners, count, colour, opacity);
        else
            put_box(chart, corners[0].x, fmax(slot_width(chart, panel) * 0.85, LINE), corners[0].y,
                    corners[1].y, colour, opacity);
    }
}

static void draw_means(const Chart *chart, const Panel *panel, size_t series)
{
    const uint32_t colour = colour_of(chart, ROLE_GOROUTINE + series);
    const size_t every =
        chart->is_curve ? 1 + chart->count * 2 * MARKER / (size_t)int_max(panel->area.width, 1) : 1;
    for (size_t i = 0; i < chart->count; i++) {
        const Vertex mean = point_of(chart, panel, series, i, STAT_MEAN);
        if (variant_at(chart, series, i)->measured == 0) {
            put_label(chart, (Vertex){mean.x, rect_bottom(panel->area) - GAP}, 0.5, ROLE_BAD, "×",
                      MARGIN);
            continue;
        }
        if (!chart->is_curve)
            put_box(chart, mean.x, slot_width(chart, panel) * 0.85, mean.y - LINE / 2.0,
                    mean.y + LINE / 2.0, colour, OPAQUE);
        else if (i > 0 && variant_at(chart, series, i - 1)->measured > 0)
            drawing_line(chart->drawing, point_of(chart, panel, series, i - 1, STAT_MEAN), mean,
                         LINE, colour);
        if (i % every == 0)
            put_marker(chart, mean, series, colour);
    }
}

static void draw_scale(const Chart *chart, const Panel *panel)
{
    const Rect area = panel->area;
    for (int32_t step = 0; step <= panel->scale.steps; step++) {
        const double y = round(rect_bottom(area) - (double)area.height * step / panel->scale.steps);
        const Label label = scale_label(&panel->scale, &chart->sweep->measures[panel->measure],
                                        step, panel->scale.steps);
        put_box(chart, area.x + area.width / 2.0, area.width, y - 1, y + 1,
                colour_of(chart, step == 0 ? ROLE_DIM : ROLE_BORDER), step == 0 ? OPAQUE : STRONG);
        put_label(chart, (Vertex){area.x - GAP, y}, 1, ROLE_TEXT, label.text, area.x);
    }
    put_box(chart, area.x, 2, area.y, rect_bottom(area), colour_of(chart, ROLE_DIM), OPAQUE);
}

/* Words that are too wide for their places take two rows. A label that would still touch the one
 * before is left out. */
static void draw_values(const Chart *chart, const Panel *panel)
{
    const Rect area = panel->area;
    const Size letter = drawing_letter(LETTERS_SMALL);
    const int32_t slot = area.width / (int32_t)chart->count;
    const bool staggered =
        !chart->is_curve && sweep_axis_width(chart->across) * letter.width + GAP > slot;
    const int32_t room =
        chart->is_curve ? area.width : int_max((1 + staggered) * slot - GAP, 6 * letter.width);
    double taken[2] = {0, 0};
    for (size_t i = 0; i < chart->count; i++) {
        const char *value = chart->across->values[i];
        const size_t row = staggered ? i % 2 : 0;
        const double x = round(area.x + chart->places[i] * area.width);
        const double half = int_min(text_width(value) * letter.width, room) / 2.0;
        if (x - half < taken[row])
            continue;
        taken[row] = x + half + GAP;
        put_box(chart, x, 2, rect_bottom(area), rect_bottom(area) + TICK,
                colour_of(chart, ROLE_DIM), OPAQUE);
        put_label(chart,
                  (Vertex){x, rect_bottom(area) + TICK + letter.height * (0.6 + (double)row)}, 0.5,
                  ROLE_TEXT, value, room);
    }
    put_label(chart,
              (Vertex){area.x + area.width / 2.0,
                       rect_bottom(area) + TICK + letter.height * (1.8 + staggered)},
              0.5, ROLE_DIM, chart->across->key, area.width);
}

static void draw_panel(const Chart *chart, Rect area, size_t measure)
{
    const Size letter = drawing_letter(LETTERS_SMALL);
    const Size heading = drawing_letter(LETTERS_MEDIUM);
    const Measure *about = &chart->sweep->measures[measure];
    Panel panel = {.measure = measure, .scale = scale_of_spread(chart->sweep, measure)};
    drawing_text(chart->drawing, (Vertex){area.x, area.y}, LETTERS_MEDIUM,
                 colour_of(chart, ROLE_HEADING), about->title, area.width / heading.width);
    int32_t columns = 0;
    for (int32_t step = 0; step <= panel.scale.steps; step++)
        columns = int_max(
            columns, text_width(scale_label(&panel.scale, about, step, panel.scale.steps).text));
    rect_cut_top(&area, heading.height + letter.height);
    rect_cut_bottom(&area, letter.height * (!chart->across ? 1 : chart->is_curve ? 3 : 4));
    rect_cut_left(&area, columns * letter.width + GAP);
    panel.area = area;

    draw_scale(chart, &panel);
    if (chart->across)
        draw_values(chart, &panel);
    for (size_t series = 0; series < chart->series_count; series++) {
        draw_spread(chart, &panel, series, STAT_P5, STAT_P95, FAINT);
        draw_spread(chart, &panel, series, STAT_P25, STAT_P75, STRONG - FAINT / 2);
    }
    for (size_t series = 0; series < chart->series_count; series++)
        draw_means(chart, &panel, series);
}

/* --- The whole --- */

typedef struct {
    Rect *area; /* its rows are cut off the top of this */
    Vertex at;
} Legend;

enum { SWATCH = 44, LEGEND_ROW = 42 };

/* Writes an entry's words, and returns the middle of the room for its sign. */
static Vertex add_entry(const Chart *chart, Legend *legend, const char *words)
{
    const int32_t width = SWATCH + GAP + text_width(words) * drawing_letter(LETTERS_SMALL).width;
    if (legend->at.x + width > rect_right(*legend->area))
        legend->at =
            (Vertex){legend->area->x, rect_cut_top(legend->area, LEGEND_ROW).y + LEGEND_ROW / 2.0};
    const Vertex sign = {legend->at.x + SWATCH / 2.0, legend->at.y};
    put_label(chart, (Vertex){legend->at.x + SWATCH + GAP, sign.y}, 0, ROLE_TEXT, words,
              legend->area->width - SWATCH - GAP);
    legend->at.x += width + MARGIN;
    return sign;
}

static void draw_legend(const Chart *chart, Rect *area)
{
    Legend legend = {area, {SLIDE.width, 0}};
    for (size_t series = 0; series < chart->series_count; series++) {
        char buffer[MAX_TEXT];
        Text words = TEXT_IN(buffer);
        if (chart->series)
            text_addf(&words, "%s %s", chart->series->key, chart->series->values[series]);
        const uint32_t colour = colour_of(chart, ROLE_GOROUTINE + series);
        const Vertex sign = add_entry(chart, &legend, chart->series ? buffer : "mean");
        put_box(chart, sign.x, SWATCH, sign.y - LINE / 2.0, sign.y + LINE / 2.0, colour, OPAQUE);
        put_marker(chart, sign, series, colour);
    }
    const uint32_t colour = colour_of(chart, chart->series ? ROLE_TEXT : ROLE_GOROUTINE);
    Vertex sign = {0};
    if (chart->series) {
        legend.at.x = SLIDE.width;
        sign = add_entry(chart, &legend, "mean");
        put_box(chart, sign.x, SWATCH, sign.y - LINE / 2.0, sign.y + LINE / 2.0, colour, OPAQUE);
    }
    sign = add_entry(chart, &legend, "middle half");
    put_box(chart, sign.x, SWATCH, sign.y - MARKER, sign.y + MARKER, colour, STRONG + FAINT / 4);
    sign = add_entry(chart, &legend, "9 runs in 10");
    put_box(chart, sign.x, SWATCH, sign.y - MARKER, sign.y + MARKER, colour, FAINT);
    uint64_t failed = 0;
    for (size_t i = 0; i < chart->sweep->variant_count; i++)
        failed += chart->sweep->runs - chart->sweep->variants[i].measured;
    char words[2 * MAX_NAME];
    (void)snprintf(words, sizeof words, "all failed; %s failed runs are left out",
                   count_label(failed).text);
    if (failed > 0)
        put_label(chart, add_entry(chart, &legend, words), 0.5, ROLE_BAD, "×", SWATCH);
}

static void draw(const Chart *chart, const char *title)
{
    Rect area = rect_inset((Rect){0, 0, SLIDE.width, SLIDE.height}, MARGIN, MARGIN / 2);
    const Size large = drawing_letter(LETTERS_LARGE);
    drawing_text(chart->drawing, (Vertex){area.x, rect_cut_top(&area, large.height).y},
                 LETTERS_LARGE, colour_of(chart, ROLE_CAPTION), title, area.width / large.width);
    char buffer[MAX_TEXT];
    Text runs = TEXT_IN(buffer);
    sweep_describe_runs(&runs, chart->sweep, " for each");
    put_label(chart, (Vertex){area.x, rect_cut_top(&area, LEGEND_ROW).y + LEGEND_ROW / 2.0}, 0,
              ROLE_DIM, buffer, area.width);
    draw_legend(chart, &area);
    rect_cut_top(&area, GAP);

    size_t measures[MAX_MEASURES];
    const int32_t count = (int32_t)sweep_shown_measures(chart->sweep, measures);
    const int32_t rows = count > 3 ? 2 : 1;
    const int32_t columns = int_max((count + rows - 1) / rows, 1);
    const Size each = {(area.width + MARGIN) / columns, area.height / rows};
    for (int32_t i = 0; i < count; i++)
        draw_panel(chart,
                   (Rect){area.x + i % columns * each.width, area.y + i / columns * each.height,
                          each.width - MARGIN, each.height},
                   measures[i]);
}

bool chart_write(const Sweep *sweep, const char *path, bool replace, const Theme *theme,
                 Text *warning, Problem *problem)
{
    char buffer[2 * MAX_TEXT];
    Text title = TEXT_IN(buffer);
    sweep_add_title(&title, sweep);
    AtomicFile file;
    if (!atomic_file_open(&file, path, replace, problem))
        return false;
    Chart chart = {.theme = theme};
    plan(&chart, sweep);
    chart.drawing = drawing_open(file.stream, ends_in(path, ".png"), buffer,
                                 colour_rgb(theme->styles[ROLE_TEXT].bg), problem);
    if (chart.drawing)
        draw(&chart, buffer);
    if (chart.drawing && drawing_close(chart.drawing, warning, problem))
        return atomic_file_keep(&file, problem);
    atomic_file_drop(&file);
    return false;
}
