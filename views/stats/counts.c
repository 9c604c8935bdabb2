#include "views/stats/stats.h"

enum { NARROWEST = 19, GUTTER = 3, MOST_COUNTS = 16 };

typedef struct {
    const char *name;
    uint64_t count;
    uint64_t out_of; /* or 0 */
} Count;

static int32_t list_counts(Count *counts, const Model *model)
{
    const Totals *totals = &model->totals;
    Count *next = counts;
    *next++ = (Count){"finished", totals->finished, totals->created};
    *next++ = (Count){"steals", totals->steals, totals->attempts};
    *next++ = (Count){"Gs stolen", totals->stolen, 0};
    if (totals->dice.rolls > 0 || model->settings.dice != DICE_OFF)
        *next++ = (Count){"rolls", totals->dice.rolls, 0};
    if (totals->lock_waits > 0 || model->settings.steal == STEAL_MIDDLE)
        *next++ = (Count){"lock waits", totals->lock_waits, 0};
    *next++ = (Count){"preemptions", totals->preemptions, 0};
    *next++ = (Count){"syscalls", totals->syscalls, 0};
    *next++ = (Count){"handoffs", totals->handoffs, 0};
    *next++ = (Count){"spills", totals->spills, 0};
    *next++ = (Count){"Gs queued", model->queued, 0};
    *next++ = (Count){"threads", (uint64_t)model->m_count, 0};
    return (int32_t)(next - counts);
}

/* "6 of 15", or just the first where both would crowd out the name. */
static void draw_count(Grid *grid, Rect line, const Count *count)
{
    char both[MAX_NAME];
    Text text = TEXT_IN(both);
    const Label alone = count_label(count->count);
    text_addf(&text, "%s of %s", alone.text, count_label(count->out_of).text);
    const bool fits = text_width(count->name) + 1 + text_width(both) <= line.width;
    const char *figure = count->out_of > 0 && fits ? both : alone.text;
    Pen pen = pen_at(grid, line, 0);
    pen_fit(&pen, ROLE_DIM, count->name, line.width - text_width(figure) - 1);
    pen_right(&pen, ROLE_TEXT | INK_BOLD, figure);
}

void counts_draw(const Scene *scene, Rect area)
{
    area = draw_pane(scene->grid, area, ROLE_HEADING, "totals", "");
    if (rect_is_empty(area))
        return;
    Count counts[MOST_COUNTS];
    const int32_t count = list_counts(counts, scene->model);
    const int32_t columns = int_clamp((count + area.height - 1) / area.height, 1,
                                      (area.width + GUTTER) / (NARROWEST + GUTTER));
    const int32_t rows = int_min(area.height, (count + columns - 1) / columns);
    const int32_t pitch = (area.width + GUTTER) / columns;
    for (int32_t i = 0; i < count && i < rows * columns; i++)
        draw_count(scene->grid, rect_part(area, i / rows * pitch, i % rows, pitch - GUTTER, 1),
                   &counts[i]);
}
