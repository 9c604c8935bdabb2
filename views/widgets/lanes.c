#include "views/widgets/lanes.h"

#include <math.h>

#include "views/widgets/chip.h"
#include "views/widgets/palette.h"

typedef struct {
    uint32_t glyph;
    Ink ink;
    const char *meaning; /* NULL leaves it out of the legend */
} Symbol;

static const Symbol FILLS[] = {
    [SPAN_RUNNING] = {L'█', ROLE_GOROUTINE, NULL},
    [SPAN_SEARCHING] = {L'░', ROLE_STEAL, "searching"},
    [SPAN_SYSCALL] = {L'▒', ROLE_SYSCALL, "in the kernel"},
    [SPAN_BLOCKED] = {L'▒', ROLE_SYSCALL, NULL},
    [SPAN_POLLING] = {'~', ROLE_DIM, "polling"},
    [SPAN_IDLE] = {L'─', ROLE_BORDER, "idle"},
    [SPAN_GONE] = {' ', ROLE_TEXT, NULL},
    [SPAN_MANY] = {L'▅', ROLE_CHART, "short runs"},
};

/* Where several fall in one column, the first of these shows. */
static const struct {
    uint8_t bit;
    Symbol symbol;
} MARKS[] = {
    {MARK_HANDOFF, {L'»', ROLE_SYSCALL, "handoff"}},
    {MARK_PREEMPTED, {L'↯', ROLE_PREEMPT, "preempted"}},
    {MARK_STOLE, {L'◆', ROLE_STEAL, "stole"}},
    {MARK_ROBBED, {L'◇', ROLE_STEAL, "robbed"}},
    {MARK_FAILED, {L'✗', ROLE_BAD, "failed roll"}},
};

static const Symbol MARKING = {L'━', ROLE_CRIT, "GC marks"};
static const Symbol PAUSE = {L'‖', ROLE_BAD, "world stops"};

enum { MOST_COLUMNS = 1024, FULL = 255 };

int32_t lanes_count(const Model *model)
{
    return model->p_count + model->m_count;
}

int32_t lanes_margin(const Model *model)
{
    const int32_t widest =
        int_max(chip_width((uint64_t)model->p_count), chip_width(model_widest_m(model)));
    return int_max(3, widest) + 2;
}

/* Sums up [from, to) as its longest span, with the marks of all; or, if no span takes a good part
 * of it, as SPAN_MANY. So is an idle stretch with a short run inside, which would else be lost. */
static Span sum_up(const Lane *lane, Nanos from, Nanos to, Nanos now)
{
    Span longest = {.kind = SPAN_GONE};
    Nanos most = -1;
    Nanos whole = 0;
    double busy = 0;
    uint8_t marks = 0;
    bool short_run = false;
    const size_t before = lane_find(lane, from - 1);
    for (size_t i = before == lane->count ? 0 : before; i < lane->count; i++) {
        const Span *span = &lane->spans[i];
        if (span->start >= to)
            break;
        const Nanos end = i + 1 < lane->count ? lane->spans[i + 1].start : now + 1;
        const Nanos length = nanos_min(end, to) - nanos_max(span->start, from);
        whole += length;
        marks |= span->start >= from ? span->marks : 0;
        busy += (double)length * (span->kind == SPAN_RUNNING ? FULL
                                  : span->kind == SPAN_MANY  ? span->busy
                                                             : 0);
        short_run |=
            span->kind == SPAN_RUNNING && span->start >= from && end <= to && i + 1 < lane->count;
        if (length > most) {
            most = length;
            longest = *span;
        }
    }

    if (busy > 0 &&
        (most < whole / 4 || longest.kind == SPAN_MANY || (short_run && longest.kind == SPAN_IDLE)))
        longest = (Span){.kind = SPAN_MANY, .busy = (uint8_t)ceil(busy / (double)whole)};
    longest.marks = marks;
    return longest;
}

static const Symbol *mark_of(uint8_t marks)
{
    for (size_t i = 0; i < COUNT_OF(MARKS); i++)
        if (marks & MARKS[i].bit)
            return &MARKS[i].symbol;
    return NULL;
}

static bool looks_alike(const Span *a, const Span *b)
{
    return a->kind == b->kind && a->g == b->g && a->kind != SPAN_MANY &&
           !(b->marks & MARK_PREEMPTED);
}

/* The name goes in the first stretch that no mark will cover. */
static void name_stretch(const Scene *scene, Rect area, const Span *columns, bool marks_inside)
{
    const int32_t width = chip_width(columns->g);
    for (int32_t x = 0, clear = 0; x < area.width; x++) {
        clear = marks_inside && columns[x].marks ? 0 : clear + 1;
        if (clear < width)
            continue;
        Pen pen = pen_at(scene->grid, area, 0);
        pen_move(&pen, x + 1 - width);
        chip_g(&pen, scene, columns->g,
               columns->kind == SPAN_RUNNING && !marks_inside ? INK_REVERSE : 0);
        return;
    }
}

/* Lanes one row high are drawn slim, or they would run together. */
static void draw_stretch(const Scene *scene, Rect area, const Span *columns, bool marks_inside)
{
    const Symbol *fill = &FILLS[columns->kind];
    const bool running = columns->kind == SPAN_RUNNING;
    const Ink ink = running ? palette_ink(scene, columns->func, columns->home) : fill->ink;
    if (columns->kind == SPAN_IDLE)
        rect_cut_top(&area, area.height - 1);
    if (columns->kind == SPAN_MANY)
        draw_column(scene->grid, area, ink, columns->busy, FULL);
    else
        draw_fill(scene->grid, area, ink, running && marks_inside ? L'━' : fill->glyph);
    if (running && !marks_inside && area.width > 1)
        draw_fill(scene->grid, rect_part(area, area.width - 1, 0, 1, area.height), ink, L'▉');
    if (columns->g != NO_G && columns->kind != SPAN_MANY) {
        grid_add_hotspot(scene->grid, area, "select G%u", columns->g);
        name_stretch(scene, area, columns, marks_inside);
    }
}

static void draw_history(const Scene *scene, Rect area, const Lane *lane, Window window)
{
    const Nanos now = scene_now(scene);
    const int32_t width = int_min(area.width, MOST_COLUMNS);
    Span columns[MOST_COLUMNS];
    int32_t count = 0;
    for (; count < width && window_column(window, count, width) <= now; count++)
        columns[count] = sum_up(lane, window_column(window, count, width),
                                window_column(window, count + 1, width), now);

    const int32_t mark_row = area.y;
    const bool marks_inside = area.height == 1;
    rect_cut_top(&area, marks_inside ? 0 : 1);
    for (int32_t x = 0, end = 0; x < count; x = end) {
        for (end = x + 1; end < count && looks_alike(&columns[x], &columns[end]);)
            end++;
        draw_stretch(scene, rect_part(area, x, 0, end - x, area.height), &columns[x], marks_inside);
    }
    for (int32_t x = 0; x < count; x++) {
        const Symbol *mark = mark_of(columns[x].marks);
        if (mark)
            grid_put(scene->grid, area.x + x, mark_row, mark->glyph, mark->ink | INK_BOLD);
    }
}

void lane_draw(const Scene *scene, Rect area, int32_t lane, Window window)
{
    const Model *model = scene->model;
    if (rect_is_empty(area) || lane >= lanes_count(model))
        return;
    Pen pen = pen_at(scene->grid, rect_cut_left(&area, lanes_margin(model)), area.height > 1);
    pen_move(&pen, 1);
    const int32_t m = lane - model->p_count;
    if (m < 0)
        chip_p(&pen, scene, lane);
    else
        chip_m(&pen, scene, m);
    rect_cut_right(&area, 1);
    draw_history(scene, area, m < 0 ? &model->ps[lane].lane : &model->ms[m].lane, window);
}

/* A pause is so short that it shows as its mark alone, and so may be the marking. */
void lanes_draw_collector(const Scene *scene, Rect line, Window window)
{
    const Lane *lane = &scene->model->watched.collector;
    const Nanos now = scene_now(scene);
    Pen pen = pen_at(scene->grid, rect_cut_left(&line, lanes_margin(scene->model)), 0);
    pen_text(&pen, ROLE_HEADING, " GC");
    rect_cut_right(&line, 1);
    const int32_t width = int_min(line.width, MOST_COLUMNS);
    pen = pen_at(scene->grid, line, 0);
    for (int32_t x = 0; x < width && window_column(window, x, width) <= now; x++) {
        const Span span =
            sum_up(lane, window_column(window, x, width), window_column(window, x + 1, width), now);
        const bool marking = span.kind == SPAN_RUNNING || (span.kind == SPAN_MANY && span.busy > 0);
        const Symbol *symbol = span.marks || span.kind == SPAN_BLOCKED ? &PAUSE
                               : marking                               ? &MARKING
                                                                       : &FILLS[SPAN_IDLE];
        pen_repeat(&pen, symbol->ink, symbol->glyph, 1);
    }
}

void lanes_draw_axis(const Scene *scene, Rect line, Window window)
{
    rect_cut_left(&line, lanes_margin(scene->model));
    rect_cut_right(&line, 1);
    line.width = int_min(line.width, MOST_COLUMNS);
    if (rect_is_empty(line))
        return;
    const Nanos start = window.start - scene->model->started;
    const Nanos rough = round_duration_up(window.span / line.width * 8);
    const int32_t room = text_width(nanos_tick_label(start + window.span, rough).text) + 3;
    const Nanos step = round_duration_up(window.span * room / line.width);
    Pen pen = pen_at(scene->grid, line, 0);
    for (Nanos t = (start + step - 1) / step * step; t < start + window.span; t += step) {
        pen_move(&pen, (int32_t)((double)(t - start) * line.width / (double)window.span));
        const Label label = nanos_tick_label(t, step);
        if (text_width(label.text) >= pen_room(&pen))
            break;
        pen_text(&pen, ROLE_BORDER, "└");
        pen_text(&pen, ROLE_DIM, label.text);
    }
}

/* The legend's entry i, or NULL past the last. A real program's has only what its source shows. */
static const Symbol *legend_entry(const Watched *watched, size_t i)
{
    static const Symbol SCHEDULING = {L'░', ROLE_STEAL, "scheduling"};
    static const Symbol *const WATCHED[] = {
        &FILLS[SPAN_RUNNING], &SCHEDULING,       &FILLS[SPAN_SYSCALL],
        &FILLS[SPAN_IDLE],    &FILLS[SPAN_MANY], &MARKS[0].symbol,
        &MARKS[1].symbol,     &MARKING,          &PAUSE};
    enum { IN_SAMPLES = 5 };
    if (watched->on)
        return i < (watched->knows & KNOWS_CHANGES ? COUNT_OF(WATCHED) : IN_SAMPLES) ? WATCHED[i]
                                                                                     : NULL;
    if (i < COUNT_OF(MARKS))
        return &MARKS[i].symbol;
    return i - COUNT_OF(MARKS) < COUNT_OF(FILLS) ? &FILLS[i - COUNT_OF(MARKS)] : NULL;
}

/* Flows the legend over the area's rows, and returns how many it needs. With no grid, and an area
 * with no height, it only measures. */
static int32_t flow_legend(Grid *grid, const Model *model, Rect area)
{
    int32_t row = 0;
    int32_t column = 1;
    for (size_t i = 0; legend_entry(&model->watched, i); i++) {
        const Symbol *symbol = legend_entry(&model->watched, i);
        if (!symbol->meaning)
            continue;
        const int32_t width = 2 + text_width(symbol->meaning);
        if (column + width > area.width) {
            row++;
            column = 1;
        }
        Pen pen = pen_at(grid, area, row);
        pen_move(&pen, column);
        pen_repeat(&pen, symbol->ink, symbol->glyph, 1);
        pen_format(&pen, ROLE_DIM, " %s", symbol->meaning);
        column += width + 2;
    }
    return row + 1;
}

void lanes_draw_legend(const Scene *scene, Rect area)
{
    flow_legend(scene->grid, scene->model, area);
}

int32_t lanes_legend_height(const Model *model, int32_t width)
{
    return flow_legend(NULL, model, (Rect){.width = width});
}
