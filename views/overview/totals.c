/* The run's totals, the most telling first. */
#include "views/overview/panes.h"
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

void totals_draw(const Scene *scene, Rect area)
{
    const Model *model = scene->model;
    const Totals *totals = &model->totals;
    Flow flow = {.scene = scene, .rest = pane_box(scene, area, PANE_TOTALS, "totals", "")};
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

void totals_draw_counters(const Scene *scene, Rect area)
{
    const Totals *totals = &scene->model->totals;
    char tries[MAX_NAME];
    Text text = TEXT_IN(tries);
    text_addf(&text, " in %s %s", count_label(totals->attempts).text,
              totals->attempts == 1 ? "try" : "tries");
    const struct {
        const char *sign, *noun, *more;
        uint64_t count;
        Ink ink;
        EventKind kind;
    } counters[] = {
        {"◆", "steal", totals->dice.rolls > 0 ? "" : tries, /* a try would be taken for a roll */
         totals->steals, ROLE_STEAL, EV_STEAL},
        {"●", "roll", "", totals->dice.rolls, ROLE_DIE, EV_ROLL},
        {"↯", "preemption", "", totals->preemptions, ROLE_PREEMPT, EV_PREEMPT},
        {"»", "handoff", "", totals->handoffs, ROLE_SYSCALL, EV_HANDOFF},
    };
    const int32_t across = area.height > 1 ? 2 : 4;
    const bool pointed = target_is(scene->state->pointed, TARGET_PANE, PANE_TOTALS);
    for (int32_t i = 0; i < (int32_t)COUNT_OF(counters); i++) {
        const int32_t narrow = area.width * 10 / (across * 10 + 4);
        const int32_t x = i % across == 0 ? 0 : area.width - (across - i % across) * narrow;
        Pen pen = pen_at(scene->grid,
                         rect_part(area, x, i / across,
                                   i % across == 0 ? area.width - (across - 1) * narrow - 1
                                                   : narrow - 1 + (i % across == across - 1),
                                   1),
                         0);
        if (counters[i].kind == EV_ROLL && counters[i].count == 0 &&
            scene->model->settings.dice == DICE_OFF) {
            pen_format(&pen, ROLE_DIM, "%s no dice", counters[i].sign);
            continue;
        }
        const bool lit = scene_spotlight(scene, counters[i].kind) &&
                         scene->state->spotlight.progress < SPOTLIGHT_DONE;
        pen_format(&pen, pointed ? ROLE_POINTED : counters[i].ink | INK_BOLD, "%s ",
                   pointed ? "►" : counters[i].sign);
        pen_text(&pen, pointed ? ROLE_POINTED : ROLE_CAPTION, count_label(counters[i].count).text);
        char noun[MAX_NAME];
        text = TEXT_IN(noun);
        text_addf(&text, " %s%s", counters[i].noun, counters[i].count == 1 ? "" : "s");
        pen_fit(&pen, lit ? counters[i].ink | INK_BOLD : ROLE_TEXT, text.data, area.width);
        if (text_width(counters[i].more) <= pen_room(&pen))
            pen_text(&pen, ROLE_DIM, counters[i].more);
    }
}
