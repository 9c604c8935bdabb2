#include "views/widgets/lanes.h"

#include "views/widgets/chart.h"
#include "views/widgets/chip.h"
#include "views/widgets/lane_columns.h"
#include "views/widgets/palette.h"

/* In the legend's order. Where several marks fall in one column, the first of them shows. */
typedef enum {
    SYMBOL_HANDOFF,
    SYMBOL_PREEMPTED,
    SYMBOL_STOLE,
    SYMBOL_FAILED,
    SYMBOL_PAUSE,
    SYMBOL_MARKING,
    SYMBOL_KERNEL,
    SYMBOL_OFF_CORE,
    SYMBOL_SEARCHING,
    SYMBOL_SCHEDULING,
    SYMBOL_COUNT,
} SymbolId;

typedef struct {
    const char *meaning;
    Role role;
    uint32_t glyph; /* a mark's; for a fill, what stands for it where there are no shades */
    uint8_t mark;   /* its bit in Span.marks; 0 for a fill */
    Shade shade;    /* a fill's */
} Symbol;

static const Symbol SYMBOLS[SYMBOL_COUNT] = {
    [SYMBOL_HANDOFF] = {"handoff", ROLE_SYSCALL, L'»', .mark = MARK_HANDOFF},
    [SYMBOL_PREEMPTED] = {"preempted", ROLE_PREEMPT, L'↯', .mark = MARK_PREEMPTED},
    [SYMBOL_STOLE] = {"stole", ROLE_STEAL, L'◆', .mark = MARK_STOLE},
    [SYMBOL_FAILED] = {"failed roll", ROLE_BAD, L'✗', .mark = MARK_FAILED},
    [SYMBOL_PAUSE] = {"world stops", ROLE_BAD, L'‖', .mark = MARK_PAUSE},
    [SYMBOL_MARKING] = {"GC marks", ROLE_CRIT, L'━', .shade = SHADE_STRONG},
    [SYMBOL_KERNEL] = {"in the kernel", ROLE_SYSCALL, L'▒', .shade = SHADE_MEDIUM},
    [SYMBOL_OFF_CORE] = {"no CPU", ROLE_BAD, L'░', .shade = SHADE_MEDIUM},
    [SYMBOL_SEARCHING] = {"searching", ROLE_STEAL, L'▂', .shade = SHADE_STRONG},
    [SYMBOL_SCHEDULING] = {"scheduling", ROLE_STEAL, L'▂', .shade = SHADE_STRONG},
};

/* One lane while it is drawn. */
typedef struct {
    const Scene *scene;
    Rect track;
    bool of_thread;
    bool crowded; /* it has so many marks that they would hide its bars */
    LaneColumns columns;
    LaneSymbols drawn;
} Drawing;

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

Rect lane_track(const Model *model, Rect area)
{
    return rect_part(area, lanes_margin(model), 0, MOST_COLUMNS, area.height);
}

static int32_t bar_height(const Drawing *drawing)
{
    return chart_band_height(drawing->scene->grid, drawing->track.height);
}

/* The rows that a bar fills whole, or its only one. */
static Rect bar_rows(Rect area)
{
    rect_cut_top(&area, area.height > 1);
    return area;
}

/* The row of a lane's name, and of the names in its bar. */
static int32_t name_row(Rect area)
{
    return (area.height > 1) + int_max(0, area.height - 3) / 2;
}

/* Returns the ink of the fill. */
static Ink draw_symbol_bar(Drawing *drawing, Rect area, SymbolId id)
{
    const Symbol *symbol = &SYMBOLS[id];
    const Ink ink = ink_shade(symbol->role, symbol->shade);
    drawing->drawn |= 1U << id;
    if (drawing->scene->grid->flat)
        draw_fill(drawing->scene->grid, bar_rows(area), ink, symbol->glyph);
    else
        chart_fill_up(drawing->scene->grid, area, ink, bar_height(drawing));
    return ink;
}

/* The row of the thin lines that stand where there is no bar. */
static int32_t line_row(const Drawing *drawing)
{
    return drawing->of_thread ? name_row(drawing->track) : drawing->track.height - 1;
}

static void draw_idle(const Drawing *drawing, Rect area)
{
    Grid *grid = drawing->scene->grid;
    if (drawing->of_thread || grid->flat)
        draw_fill(grid, rect_part(area, 0, line_row(drawing), area.width, 1),
                  ink_shade(ROLE_BORDER, SHADE_MEDIUM), L'─');
    else
        chart_fill_up(grid, area, ink_shade(ROLE_BORDER, SHADE_FAINT), bar_height(drawing));
}

/* For a sign where the lane has no bar. */
static Ink ink_on_idle(const Drawing *drawing, Ink ink)
{
    return drawing->track.height > 1 ? ink_over(ink, ink_shade(ROLE_BORDER, SHADE_FAINT)) : ink;
}

/* It is low, because the P gets no work done. */
static void draw_search(Drawing *drawing, Rect area)
{
    const SymbolId id = drawing->scene->model->watched.on ? SYMBOL_SCHEDULING : SYMBOL_SEARCHING;
    drawing->drawn |= 1U << id;
    draw_idle(drawing, area);
    draw_fill(drawing->scene->grid, rect_cut_bottom(&area, 1),
              ink_on_idle(drawing, ink_shade(SYMBOLS[id].role, SYMBOLS[id].shade)),
              SYMBOLS[id].glyph);
}

/* Neighbouring runs take turns at being `darker`. Returns the ink of the fill. */
static Ink draw_run(const Drawing *drawing, Rect area, const Span *span, bool darker)
{
    const Scene *scene = drawing->scene;
    const bool selected = span->g != NO_G && target_is(scene->state->selected, TARGET_G, span->g);
    const Shade shade = selected ? SHADE_PALE : darker ? SHADE_STRONG : SHADE_FULL;
    const Ink ink = ink_shade(palette_ink(scene, span->func, span->home), shade);
    const int32_t busy = span->kind == SPAN_MANY ? span->busy : FULLY_BUSY;
    const int32_t eighths = int_max(2, (bar_height(drawing) * busy + FULLY_BUSY / 2) / FULLY_BUSY);
    const bool low = eighths < bar_height(drawing);
    if (low)
        draw_idle(drawing, area);
    if (low || !scene->grid->flat || !darker)
        chart_fill_up(scene->grid, area, low ? ink_on_idle(drawing, ink) : ink, eighths);
    else if (area.height > 1 || scene->grid->ascii)
        draw_fill(scene->grid, bar_rows(area), ink, L'▓');
    else
        chart_fill_up(scene->grid, area, ink, eighths - 2);
    return ink;
}

static bool has_bar(const Span *column)
{
    return column->kind != SPAN_SEARCHING && column->kind != SPAN_IDLE;
}

static uint8_t marks_shown(const Drawing *drawing, const Span *column)
{
    return column->marks & (drawing->of_thread ? MARK_HANDOFF : UINT8_MAX ^ MARK_ROBBED);
}

static bool is_crowded(const Drawing *drawing)
{
    enum { COLUMNS_FOR_A_MARK = 4 };
    int32_t count = 0;
    for (const Span *at = drawing->columns.at; at < drawing->columns.at + drawing->columns.count;
         at++)
        count += (marks_shown(drawing, at) & (has_bar(at) ? ~0 : ~MARK_FAILED)) != 0;
    return count > drawing->track.width / COLUMNS_FOR_A_MARK;
}

/* The mark that a column shows, or SYMBOL_COUNT. */
static SymbolId mark_at(const Drawing *drawing, int32_t x)
{
    const Span *column = &drawing->columns.at[x];
    const bool hidden = drawing->crowded && drawing->track.height == 1 && has_bar(column);
    const uint8_t marks = hidden ? 0 : marks_shown(drawing, column);
    for (SymbolId id = 0; marks && id < SYMBOL_COUNT; id++)
        if (marks & SYMBOLS[id].mark)
            return id;
    return SYMBOL_COUNT;
}

/* A failed roll changes nothing, so it is only a sign; and so is each of a crowd of marks. */
static bool has_line(const Drawing *drawing, SymbolId mark)
{
    return mark != SYMBOL_FAILED && !drawing->crowded;
}

/* The widest part of a bar in which no mark will stand. */
static Rect clear_part(const Drawing *drawing, Rect area)
{
    Rect widest = {0};
    for (int32_t x = 0, start = 0; x < area.width; x++) {
        const SymbolId mark = mark_at(drawing, area.x + x - drawing->track.x);
        if (mark != SYMBOL_COUNT && (area.height == 1 || has_line(drawing, mark)))
            start = x + 1;
        else if (x + 1 - start > widest.width)
            widest = rect_part(area, start, 0, x + 1 - start, area.height);
    }
    return widest;
}

/* Writes the name, and the detail after or under it, as far as each fits with a gap behind it. */
static void draw_label(const Drawing *drawing, Rect area, Ink ink, const char *name,
                       const char *detail)
{
    const int32_t row = name_row(area);
    area = clear_part(drawing, area);
    const int32_t width = text_width(name);
    if (area.width <= width)
        return;
    rect_cut_left(&area, area.width > width + 1);
    rect_cut_right(&area, 1);
    Pen pen = pen_at(drawing->scene->grid, area, row);
    pen_text(&pen, ink | INK_BOLD, name);
    const bool below = row + 1 < area.height;
    if (below)
        pen = pen_at(drawing->scene->grid, area, row + 1);
    if (*detail && !below + text_width(detail) <= pen_room(&pen))
        pen_format(&pen, ink, below ? "%s" : " %s", detail);
}

static void label_g(const Drawing *drawing, Rect area, Ink fill, GId g, const char *detail)
{
    const Scene *scene = drawing->scene;
    grid_add_hotspot(scene->grid, area, "select G%u", g);
    const bool pointed = target_is(scene->state->pointed, TARGET_G, g);
    const bool selected = target_is(scene->state->selected, TARGET_G, g);
    /* A label is a whole row high, so it would join a lane of one row to the one above. */
    const bool wanted = area.height > 1 || drawing->of_thread || pointed || selected;
    if (!wanted || area.width <= chip_width(g))
        return;
    char name[MAX_NAME];
    Text text = TEXT_IN(name);
    text_addf(&text, "G%u", g);
    draw_label(drawing, area,
               pointed ? ROLE_POINTED : ink_label_on(fill) | (selected ? INK_UNDERLINE : 0), name,
               detail);
}

static bool holds_p(const Drawing *drawing, const Span *span)
{
    return drawing->of_thread &&
           (span->kind == SPAN_RUNNING || span->kind == SPAN_SEARCHING || span->kind == SPAN_MANY);
}

static void draw_holding(const Drawing *drawing, Rect area, int32_t p)
{
    Pen pen = pen_at(drawing->scene->grid, area, name_row(area));
    const int32_t named = p != NO_ID && chip_width((uint64_t)p) < area.width
                              ? pen_format(&pen, ROLE_PROC, "P%d", p).width
                              : 0;
    pen_repeat(&pen, ink_shade(ROLE_PROC, SHADE_MEDIUM), L'━', area.width - named);
}

static void draw_polling(const Drawing *drawing, Rect area)
{
    static const char WORD[] = "~ polling ";
    Pen pen = pen_at(drawing->scene->grid, area, name_row(area));
    if (text_width(WORD) < area.width)
        pen_text(&pen, ROLE_THREAD, WORD);
    pen_repeat(&pen, ROLE_THREAD, '~', pen_room(&pen));
}

static void draw_kernel(Drawing *drawing, Rect area, const Span *span)
{
    const Ink fill = draw_symbol_bar(drawing, area, SYMBOL_KERNEL);
    /* Hatched, as a function may have a like colour. */
    if (area.height > 1 && !drawing->scene->grid->flat)
        draw_fill(drawing->scene->grid, bar_rows(area), ink_over(ROLE_SYSCALL, fill), L'╱');
    const char *word = span->kind == SPAN_SYSCALL ? "syscall" : "blocked";
    if (span->g != NO_G)
        label_g(drawing, area, fill, span->g, word);
    else
        draw_label(drawing, area, ink_label_on(fill), word, "");
}

static void draw_stretch(Drawing *drawing, Rect area, const Span *span, bool darker)
{
    const Model *model = drawing->scene->model;
    if (holds_p(drawing, span)) {
        draw_holding(drawing, area, span->partner);
        return;
    }
    switch ((SpanKind)span->kind) {
    case SPAN_RUNNING:
    case SPAN_MANY: {
        const Ink fill = draw_run(drawing, area, span, darker);
        const bool named = !model->watched.on || span->func != UNKNOWN_FUNC;
        if (span->g != NO_G)
            label_g(drawing, area, fill, span->g, named ? model_func_name(model, span->func) : "");
        break;
    }
    case SPAN_SYSCALL:
    case SPAN_BLOCKED:
        draw_kernel(drawing, area, span);
        break;
    case SPAN_MARKING:
        draw_label(drawing, area, ink_label_on(draw_symbol_bar(drawing, area, SYMBOL_MARKING)),
                   "GC", "");
        break;
    case SPAN_OFF_CORE:
        draw_symbol_bar(drawing, area, SYMBOL_OFF_CORE);
        break;
    case SPAN_SEARCHING:
        draw_search(drawing, area);
        break;
    case SPAN_POLLING:
        draw_polling(drawing, area);
        break;
    case SPAN_IDLE:
        draw_idle(drawing, area);
        break;
    case SPAN_GONE:
        break;
    }
}

static bool is_one_stretch(const Drawing *drawing, const Span *a, const Span *b)
{
    if (holds_p(drawing, a) && holds_p(drawing, b))
        return a->partner == b->partner;
    return a->kind == b->kind && a->g == b->g && a->kind != SPAN_MANY &&
           !(b->marks & MARK_PREEMPTED);
}

static bool have_one_colour(const Scene *scene, const Span *a, const Span *b)
{
    const bool run_before = a->kind == SPAN_RUNNING || a->kind == SPAN_MANY;
    return run_before && (scene->grid->flat || palette_ink(scene, a->func, a->home) ==
                                                   palette_ink(scene, b->func, b->home));
}

static void draw_stretches(Drawing *drawing)
{
    const Span *at = drawing->columns.at;
    const int32_t count = drawing->columns.count;
    Rect rest = drawing->track;
    bool darker = false;
    for (int32_t x = 0, end = 0; x < count; x = end) {
        for (end = x + 1; end < count && is_one_stretch(drawing, &at[x], &at[end]);)
            end++;
        darker = !darker && x > 0 && have_one_colour(drawing->scene, &at[x - 1], &at[x]);
        draw_stretch(drawing, rect_cut_left(&rest, end - x), &at[x], darker);
    }
    if (!drawing->scene->model->ended)
        draw_fill(drawing->scene->grid, rect_part(rest, 0, line_row(drawing), rest.width, 1),
                  ROLE_BORDER, L'·');
}

/* How many were stolen, after the mark, if that leaves a gap before the next. */
static void draw_loot(const Drawing *drawing, int32_t x, Ink ink)
{
    const Label loot = number_label(drawing->columns.at[x].loot);
    const int32_t end = x + 1 + text_width(loot.text);
    for (int32_t i = x + 1; i <= end; i++)
        if (i >= drawing->track.width ||
            (i < drawing->columns.count && mark_at(drawing, i) < SYMBOL_FAILED))
            return;
    Pen pen = pen_at(drawing->scene->grid, drawing->track, 0);
    pen_move(&pen, x + 1);
    pen_text(&pen, ink, loot.text);
}

/* Most marks are a bright cell that stands above the bar, with a line down through it. */
static void draw_mark(Drawing *drawing, int32_t x, SymbolId id)
{
    Grid *grid = drawing->scene->grid;
    const Symbol *symbol = &SYMBOLS[id];
    const Span *column = &drawing->columns.at[x];
    Rect area = rect_part(drawing->track, x, 0, 1, drawing->track.height);
    drawing->drawn |= 1U << id;
    if (!has_line(drawing, id)) {
        const Ink ink = symbol->role | INK_BOLD;
        if (id == SYMBOL_FAILED && !has_bar(column))
            grid_put(grid, area.x, area.y + name_row(area), symbol->glyph,
                     ink_on_idle(drawing, ink));
        else
            grid_put(grid, area.x, area.y, symbol->glyph, ink);
        return;
    }
    const Ink ink = ink_label_on(symbol->role) | INK_BOLD;
    draw_fill(grid, rect_cut_top(&area, 1), ink, symbol->glyph);
    if (column->kind != SPAN_MANY)
        draw_fill(grid, area, symbol->role, L'┃');
    if (id == SYMBOL_STOLE && column->loot > 0 && column->loot < MOST_LOOT && area.height > 0)
        draw_loot(drawing, x, ink);
}

static void draw_marks(Drawing *drawing)
{
    for (int32_t x = 0; x < drawing->columns.count; x++)
        if (mark_at(drawing, x) != SYMBOL_COUNT)
            draw_mark(drawing, x, mark_at(drawing, x));
}

static void start_drawing(Drawing *drawing, const Scene *scene, Rect area, const Lane *lane,
                          Window window)
{
    drawing->scene = scene;
    drawing->track = lane_track(scene->model, area);
    drawing->of_thread = drawing->crowded = false;
    drawing->drawn = 0;
    lane_columns_fill(&drawing->columns, lane, window, drawing->track.width, scene_now(scene));
}

LaneSymbols lane_draw(const Scene *scene, Rect area, int32_t lane, Window window)
{
    const Model *model = scene->model;
    if (rect_is_empty(area) || lane >= lanes_count(model))
        return 0;
    const int32_t m = lane - model->p_count;
    Pen pen = pen_at(scene->grid, area, name_row(area));
    pen_move(&pen, 1);
    if (m < 0)
        chip_p(&pen, scene, lane);
    else
        chip_m(&pen, scene, m);
    Drawing drawing;
    start_drawing(&drawing, scene, area, m < 0 ? &model->ps[lane].lane : &model->ms[m].lane,
                  window);
    drawing.of_thread = m >= 0;
    drawing.crowded = is_crowded(&drawing);
    draw_stretches(&drawing);
    draw_marks(&drawing);
    return drawing.drawn;
}

/* A pause is so short that it shows as its mark alone, and so may be the marking. */
LaneSymbols lanes_draw_collector(const Scene *scene, Rect line, Window window)
{
    Pen pen = pen_at(scene->grid, line, 0);
    pen_text(&pen, ROLE_HEADING, " GC");
    Drawing drawing;
    start_drawing(&drawing, scene, line, &scene->model->watched.collector, window);
    for (int32_t x = 0; x < drawing.columns.count; x++) {
        const Span *column = &drawing.columns.at[x];
        const Rect cell = rect_part(drawing.track, x, 0, 1, 1);
        if (column->marks || column->kind == SPAN_BLOCKED)
            draw_mark(&drawing, x, SYMBOL_PAUSE);
        else if (column->kind == SPAN_RUNNING || column->kind == SPAN_MANY)
            draw_symbol_bar(&drawing, cell, SYMBOL_MARKING);
        else
            draw_idle(&drawing, cell);
    }
    return drawing.drawn;
}

void lanes_draw_axis(const Scene *scene, Rect line, Window window)
{
    chart_draw_axis(scene, lane_track(scene->model, line), window);
}

Rect lanes_draw_legend(const Scene *scene, Rect line, LaneSymbols symbols)
{
    for (SymbolId id = 0; id < SYMBOL_COUNT; id++) {
        const Symbol *symbol = &SYMBOLS[id];
        const int32_t width = text_width(symbol->meaning) + 4;
        if (!(symbols >> id & 1) || width > line.width)
            continue;
        const bool solid = !symbol->mark && symbol->glyph != L'▂' && !scene->grid->flat;
        Pen pen = pen_at(scene->grid, rect_cut_left(&line, width), 0);
        pen_text(&pen, ROLE_DIM, " ");
        pen_repeat(&pen, ink_shade(symbol->role, symbol->shade), solid ? L'■' : symbol->glyph, 1);
        pen_format(&pen, ROLE_DIM, " %s ", symbol->meaning);
    }
    return line;
}
