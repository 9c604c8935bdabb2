/* The run's totals, the most telling first. */
#include "views/overview/overview.h"
#include "views/widgets/chip.h"

void totals_draw_one(const Scene *scene, Rect *area, const char *name, const char *figure)
{
    Pen pen = pen_at(scene->grid, rect_cut_top(area, 1), 0);
    pen_fit(&pen, ROLE_DIM, name, area->width - text_width(figure) - 1);
    pen_right(&pen, ROLE_TEXT | INK_BOLD, figure);
}

/* "6 of 15", or just the first where both would crowd out the name. */
static void draw_share(const Scene *scene, Rect *area, const char *name, uint64_t part,
                       uint64_t whole)
{
    char figure[MAX_NAME];
    Text text = TEXT_IN(figure);
    text_addf(&text, "%s of %s", count_label(part).text, count_label(whole).text);
    const bool fits = text_width(name) + 1 + text_width(figure) <= area->width;
    totals_draw_one(scene, area, name, fits ? figure : count_label(part).text);
}

void totals_draw(Overview *overview, Rect area)
{
    enum { WIDEST = 34 };
    const Scene *scene = overview->scene;
    const Model *model = scene->model;
    const Totals *totals = &model->totals;
    area = rect_inset(pane_rule(scene, area, PANE_TOTALS, "totals", ""), 1, 0);
    area.width = int_min(area.width, WIDEST);
    draw_share(scene, &area, "finished", totals->finished, totals->created);
    if (totals->dice.rolls > 0 || model->settings.dice != DICE_OFF)
        totals_draw_one(scene, &area, "rolls", count_label(totals->dice.rolls).text);
    draw_share(scene, &area, "steals", totals->steals, totals->attempts);
    totals_draw_one(scene, &area, "preemptions", count_label(totals->preemptions).text);
    totals_draw_one(scene, &area, "handoffs", count_label(totals->handoffs).text);
    if (totals->lock_waits > 0)
        totals_draw_one(scene, &area, "lock waits", count_label(totals->lock_waits).text);
    totals_draw_one(scene, &area, "threads", count_label((uint64_t)model->m_count).text);
    totals_draw_one(scene, &area, "Gs stolen", count_label(totals->stolen).text);
    totals_draw_one(scene, &area, "Gs queued", count_label(model->queued).text);
    totals_draw_one(scene, &area, "syscalls", count_label(totals->syscalls).text);
    totals_draw_one(scene, &area, "spills", count_label(totals->spills).text);
}
