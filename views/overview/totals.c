/* The run's totals, the most telling first. */
#include "views/overview/overview.h"
#include "views/widgets/chip.h"

void totals_draw_one(const Scene *scene, Rect *area, const char *name, const char *figure)
{
    Pen pen = pen_at(scene->grid, rect_cut_top(area, 1), 0);
    pen_fit(&pen, ROLE_DIM, name, area->width - text_width(figure) - 1);
    pen_right(&pen, ROLE_TEXT | INK_BOLD, figure);
}

/* Rows are handed out down one column, then down the next. */
typedef struct {
    const Scene *scene;
    Rect column, rest;
} Flow;

enum { NARROWEST = 21, WIDEST = 34, GUTTER = 4 };

static Rect *next_row(Flow *flow)
{
    if (flow->column.height == 0 && flow->rest.width >= NARROWEST) {
        flow->column = rect_cut_left(&flow->rest, flow->column.width);
        rect_cut_left(&flow->rest, GUTTER);
    }
    return &flow->column;
}

static void draw_count(Flow *flow, const char *name, uint64_t count)
{
    totals_draw_one(flow->scene, next_row(flow), name, count_label(count).text);
}

/* "6 of 15", or just the first where both would crowd out the name. */
static void draw_share(Flow *flow, const char *name, uint64_t part, uint64_t whole)
{
    char figure[MAX_NAME];
    Text text = TEXT_IN(figure);
    text_addf(&text, "%s of %s", count_label(part).text, count_label(whole).text);
    Rect *row = next_row(flow);
    const bool fits = text_width(name) + 1 + text_width(figure) <= row->width;
    totals_draw_one(flow->scene, row, name, fits ? figure : count_label(part).text);
}

void totals_draw(Overview *overview, Rect area)
{
    const Scene *scene = overview->scene;
    const Model *model = scene->model;
    const Totals *totals = &model->totals;
    Flow flow = {.scene = scene,
                 .rest = rect_inset(pane_rule(scene, area, PANE_TOTALS, "totals", ""), 1, 0)};
    flow.column = rect_cut_left(&flow.rest, WIDEST);
    rect_cut_left(&flow.rest, GUTTER);
    draw_share(&flow, "finished", totals->finished, totals->created);
    if (totals->dice.rolls > 0 || model->settings.dice != DICE_OFF)
        draw_count(&flow, "rolls", totals->dice.rolls);
    draw_share(&flow, "steals", totals->steals, totals->attempts);
    if (totals->lock_waits > 0 || model->settings.steal == STEAL_MIDDLE)
        draw_count(&flow, "lock waits", totals->lock_waits);
    draw_count(&flow, "preemptions", totals->preemptions);
    draw_count(&flow, "handoffs", totals->handoffs);
    draw_count(&flow, "threads", (uint64_t)model->m_count);
    draw_count(&flow, "Gs stolen", totals->stolen);
    draw_count(&flow, "Gs queued", model->queued);
    draw_count(&flow, "syscalls", totals->syscalls);
    draw_count(&flow, "spills", totals->spills);
}
