/* A measure's plot. A few variants get a bar each; many along one axis get a curve; many on two
 * axes get a map. */
#include <ctype.h>
#include <math.h>

#include "app/sweep/report.h"
#include "app/sweep/scale.h"

enum { MOST_BARS = 24, FEWEST_FOR_A_CURVE = 9 };
enum { CURVE_HEIGHT = 15, LABEL_WIDTH = 8, WIDEST_STEP = 8 };

typedef enum { MARK_NONE, MARK_MOST, MARK_HALF, MARK_MEAN, MARK_COUNT } Mark;

typedef struct {
    const Sweep *sweep;
    const Page *page;
    size_t index;
    const Measure *measure;
    Ink ink;
    Scale scale;
    Grid grid;
} Plot;

static const Role COLOURS[] = {ROLE_CHART, ROLE_STEAL, ROLE_DIE, ROLE_GOOD};

static const double *figures_of(const Plot *plot, size_t variant)
{
    return plot->sweep->variants[variant].statistics[plot->index].of;
}

/* Which of `cells` places along the scale stands for the value. */
static int32_t place_of(const Plot *plot, double value, int32_t cells)
{
    const double span = plot->scale.high - plot->scale.low;
    return span > 0 ? (int32_t)lround((value - plot->scale.low) / span * (cells - 1)) : 0;
}

static Label label_at(const Plot *plot, int32_t place, int32_t cells)
{
    return scale_label(&plot->scale, plot->measure, place, cells - 1);
}

static Mark mark_at(const Plot *plot, size_t variant, int32_t place, int32_t cells)
{
    const double *of = figures_of(plot, variant);
    if (plot->sweep->variants[variant].measured == 0)
        return MARK_NONE;
    if (place == place_of(plot, of[STAT_MEAN], cells))
        return MARK_MEAN;
    if (place < place_of(plot, of[STAT_P5], cells) || place > place_of(plot, of[STAT_P95], cells))
        return MARK_NONE;
    return place < place_of(plot, of[STAT_P25], cells) ||
                   place > place_of(plot, of[STAT_P75], cells)
               ? MARK_MOST
               : MARK_HALF;
}

static void put_mark(Pen *pen, const Plot *plot, Mark mark, int32_t count)
{
    static const uint32_t glyphs[MARK_COUNT] = {' ', L'░', L'▒', L'█'};
    pen_repeat(pen, plot->ink, glyphs[mark], count);
}

static Pen pen_on(Plot *plot, int32_t x, int32_t y)
{
    Pen pen = pen_at(&plot->grid, (Rect){0, 0, plot->grid.width, plot->grid.height}, y);
    pen_move(&pen, x);
    return pen;
}

static Pen begin(Plot *plot, int32_t width, int32_t height)
{
    plot->grid = page_grid(plot->page, int_max(width, plot->page->width - 1), height);
    Pen pen = pen_on(plot, 0, 0);
    pen_text(&pen, ROLE_HEADING, plot->measure->title);
    return pen;
}

static void put_legend(Pen *pen, const Plot *plot)
{
    static const char *const meanings[MARK_COUNT] = {"", "9 runs in 10", "middle half", "mean"};
    for (Mark mark = MARK_MEAN; mark > MARK_NONE; mark--) {
        pen->x += 3;
        put_mark(pen, plot, mark, 1);
        pen_format(pen, ROLE_DIM, " %s", meanings[mark]);
    }
}

/* Centres a label on a column, unless it would touch the one before, which ended at *free. */
static bool put_tick_label(Plot *plot, const char *text, int32_t x, int32_t y, int32_t *free)
{
    const int32_t width = text_width(text);
    const int32_t start = int_min(x - width / 2, plot->grid.width - width);
    if (start < *free)
        return false;
    Pen pen = pen_on(plot, start, y);
    pen_text(&pen, ROLE_DIM, text);
    *free = pen.x + 1;
    return true;
}

static void draw_bars(Plot *plot)
{
    const Sweep *sweep = plot->sweep;
    int32_t left = 2;
    for (size_t i = 0; i < sweep->axis_count; i++)
        left += sweep_axis_width(&sweep->axes[i]) + 1;
    plot->scale = scale_of_spread(plot->sweep, plot->index);
    const int32_t steps = plot->scale.steps;
    const int32_t step = int_max((plot->page->width - left - LABEL_WIDTH / 2) / steps, 2);
    const int32_t cells = steps * step + 1;
    const int32_t rows = (int32_t)sweep->variant_count;
    Pen pen = begin(plot, left + cells, rows + 3);
    put_legend(&pen, plot);
    for (size_t i = 0; i < sweep->variant_count; i++) {
        pen = pen_on(plot, 0, 1 + (int32_t)i);
        for (size_t axis = 0; axis < sweep->axis_count; axis++) {
            const char *value = sweep->variants[i].values[axis];
            const bool repeated = axis == 0 && i > 0 && value == sweep->variants[i - 1].values[0];
            page_put_right(&pen, ROLE_TEXT, repeated ? "" : value,
                           sweep_axis_width(&sweep->axes[axis]));
            pen.x++;
        }
        pen_text(&pen, ROLE_BORDER, "│ ");
        for (int32_t place = 0; place < cells; place++)
            put_mark(&pen, plot, mark_at(plot, i, place, cells), 1);
    }
    pen = pen_on(plot, left - 2, rows + 1);
    pen_text(&pen, ROLE_BORDER, "└─");
    for (int32_t place = 0, free = 0; place < cells; place++) {
        const bool tick =
            place % step == 0 &&
            put_tick_label(plot, label_at(plot, place, cells).text, left + place, rows + 2, &free);
        pen_text(&pen, ROLE_BORDER, tick ? "┬" : "─");
    }
}

static int32_t curve_step(const Plot *plot)
{
    const int32_t room = plot->page->width - LABEL_WIDTH - 3;
    return int_min(room / (int32_t)plot->sweep->variant_count, WIDEST_STEP);
}

static void draw_curve(Plot *plot)
{
    const Vary *axis = &plot->sweep->axes[0];
    const int32_t step = curve_step(plot);
    const int32_t gap = step > 2;
    plot->scale = scale_of_spread(plot->sweep, plot->index);
    const int32_t steps = plot->scale.steps;
    const int32_t rows_a_step = CURVE_HEIGHT / steps;
    const int32_t rows = steps * rows_a_step + 1;
    Pen pen = begin(plot, 0, rows + 3);
    put_legend(&pen, plot);
    for (int32_t place = 0; place < rows; place++) {
        const bool tick = place % rows_a_step == 0;
        pen = pen_on(plot, 0, rows - place);
        page_put_right(&pen, ROLE_DIM, tick ? label_at(plot, place, rows).text : "", LABEL_WIDTH);
        pen_text(&pen, ROLE_BORDER, tick ? " ┤" : " │");
        for (size_t i = 0; i < axis->count; i++) {
            pen.x += gap;
            put_mark(&pen, plot, mark_at(plot, i, place, rows), step - gap);
        }
    }
    pen = pen_on(plot, LABEL_WIDTH + 1, rows + 1);
    pen_text(&pen, ROLE_BORDER, "└");
    pen_repeat(&pen, ROLE_BORDER, L'─', step * (int32_t)axis->count);
    pen = pen_on(plot, 0, rows + 2);
    page_put_right(&pen, ROLE_TEXT, axis->key, LABEL_WIDTH);
    int32_t free = pen.x + 1;
    for (int32_t i = 0; i < (int32_t)axis->count; i++)
        put_tick_label(plot, axis->values[i], LABEL_WIDTH + 2 + i * step + gap + (step - gap) / 2,
                       rows + 2, &free);
}

static void draw_map(Plot *plot)
{
    static const uint32_t shades[] = {L'▁', L'▂', L'▃', L'▄', L'▅', L'▆', L'▇', L'█'};
    static const char plain_shades[] = "_.:=+*%#";
    enum { SHADES = COUNT_OF(shades) };
    const Vary *axes = plot->sweep->axes;
    const size_t across = axes[1].count > axes[0].count; /* the longer axis */
    const Vary *columns = &axes[across];
    const Vary *rows = &axes[!across];
    const int32_t left = int_max(sweep_axis_width(rows), text_width(columns->key)) + 2;
    const int32_t count = (int32_t)columns->count;
    const int32_t step = int_clamp((plot->page->width - left - 1) / count, 1, WIDEST_STEP);
    const int32_t gap = step > 2;
    const int32_t foot = 2 + (int32_t)rows->count;
    plot->scale = scale_of_means(plot->sweep, plot->index);
    Pen pen = begin(plot, left + count * step, foot + 1);
    pen_format(&pen, ROLE_DIM, "   mean, from %s ",
               measure_label(plot->measure, plot->scale.low).text);
    uint32_t glyphs[SHADES];
    for (size_t i = 0; i < SHADES; i++) {
        glyphs[i] = plot->page->ascii ? (uint32_t)plain_shades[i] : shades[i];
        pen_repeat(&pen, plot->ink, glyphs[i], 1);
    }
    pen_format(&pen, ROLE_DIM, " to %s", measure_label(plot->measure, plot->scale.high).text);
    pen = pen_on(plot, 0, 1);
    page_put_right(&pen, ROLE_TEXT, rows->key, left - 2);
    for (size_t row = 0; row < rows->count; row++) {
        pen = pen_on(plot, 0, 2 + (int32_t)row);
        page_put_right(&pen, ROLE_DIM, rows->values[row], left - 2);
        pen_text(&pen, ROLE_BORDER, " │");
        for (size_t column = 0; column < columns->count; column++) {
            const size_t i = across ? row * columns->count + column : column * rows->count + row;
            pen.x += gap;
            if (plot->sweep->variants[i].measured == 0)
                pen_repeat(&pen, ROLE_BAD, L'×', step - gap);
            else
                pen_repeat(&pen, plot->ink,
                           glyphs[place_of(plot, figures_of(plot, i)[STAT_MEAN], SHADES)],
                           step - gap);
        }
    }
    pen = pen_on(plot, 0, foot);
    page_put_right(&pen, ROLE_TEXT, columns->key, left - 2);
    int32_t free = pen.x + 1;
    for (int32_t i = 0; i < count; i++)
        put_tick_label(plot, columns->values[i], left + i * step + gap + (step - gap) / 2, foot,
                       &free);
}

/* A curve would suggest an order that words do not have. */
static bool is_numeric(const Vary *axis)
{
    bool numeric = true;
    for (size_t i = 0; i < axis->count; i++)
        numeric &= isdigit((uint8_t)axis->values[i][0]) != 0;
    return numeric;
}

void sweep_plot(const Sweep *sweep, size_t measure, const Page *page)
{
    Plot plot = {.sweep = sweep,
                 .page = page,
                 .index = measure,
                 .measure = &sweep->measures[measure],
                 .ink = (Ink)COLOURS[measure % COUNT_OF(COLOURS)]};
    if (sweep->axis_count == MAX_AXES && sweep->variant_count > MOST_BARS)
        draw_map(&plot);
    else if (sweep->axis_count == 1 && sweep->variant_count >= FEWEST_FOR_A_CURVE &&
             is_numeric(&sweep->axes[0]) && curve_step(&plot) > 0)
        draw_curve(&plot);
    else
        draw_bars(&plot);
    page_print(page, &plot.grid);
}
