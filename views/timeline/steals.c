#include "views/timeline/steals.h"

#include "views/widgets/lanes.h"

enum { COLUMNS_FOR_A_LINE = 4, MOST_LINES = MOST_COLUMNS / COLUMNS_FOR_A_LINE };

typedef struct {
    int32_t x, victim, thief;
} Steal;

typedef struct {
    Steal items[MOST_LINES];
    int32_t count;
} Steals;

/* The steals of the Ps on screen, or only those to and from one of them. False if too many. */
static bool gather(Steals *steals, const Scene *scene, const ProcRows *rows, Window window,
                   int32_t only)
{
    const Rect track = lane_track(scene->model, rows->area);
    steals->count = 0;
    for (int32_t p = rows->first; p < rows->first + rows->count; p++) {
        const Lane *lane = &scene->model->ps[p].lane;
        const size_t before = lane_find(lane, window.start - 1);
        for (size_t i = before == lane->count ? 0 : before + 1; i < lane->count; i++) {
            const Span *span = &lane->spans[i];
            if (span->start >= window.start + window.span)
                break;
            if (span->loot == 0 || (only != NO_ID && p != only && span->victim != only))
                continue;
            if (steals->count >= track.width / COLUMNS_FOR_A_LINE)
                return false;
            steals->items[steals->count++] = (Steal){
                track.x + window_column_at(window, span->start, track.width), span->victim, p};
        }
    }
    return true;
}

/* The row of a P's marks; outside the area for a P that is not on screen. */
static int32_t mark_row(const ProcRows *rows, int32_t p)
{
    return rows->area.y + (p - rows->first + 1) * rows->pitch - rows->lane_rows;
}

/* A line passes in front of a bar, and behind text and marks. */
static void put_line(Grid *grid, int32_t x, int32_t y, uint32_t glyph)
{
    const Cell *cell = grid_at(grid, x, y);
    if (cell->ink & INK_LABEL || ink_role(cell->ink) == ROLE_POINTED)
        return;
    const Ink behind = ink_shade(cell->ink, SHADE_MEDIUM);
    const bool bar = cell->character == L'█' && ink_role(cell->ink) >= ROLE_GOROUTINE;
    grid_put(grid, x, y, glyph,
             bar                       ? ink_over(ROLE_STEAL, behind)
             : cell->character == L'█' ? ink_over(ROLE_STEAL, cell->ink)
                                       : ROLE_STEAL);
}

static void draw_line(Grid *grid, const ProcRows *rows, Steal steal)
{
    const int32_t from = mark_row(rows, steal.victim);
    const int32_t to = mark_row(rows, steal.thief);
    const int32_t bottom = rows->area.y + rows->count * rows->pitch;
    for (int32_t y = int_max(int_min(from, to) + 1, rows->area.y);
         y < int_min(int_max(from, to), bottom); y++)
        put_line(grid, steal.x, y, L'┃');
}

uint32_t steals_victim_sign(const Grid *grid)
{
    return grid->ascii ? L'○' : L'●'; /* in ASCII a dot would be the same as the thief's mark */
}

static void draw_victim(Grid *grid, const ProcRows *rows, Steal steal)
{
    if (steal.victim >= rows->first && steal.victim < rows->first + rows->count)
        put_line(grid, steal.x, mark_row(rows, steal.victim), steals_victim_sign(grid));
}

bool steals_draw(const Scene *scene, const ProcRows *rows, Window window)
{
    Steals steals;
    if (!gather(&steals, scene, rows, window, NO_ID) &&
        !gather(&steals, scene, rows, window, selected_proc(scene->state, scene->model)))
        return false;
    for (int32_t i = 0; i < steals.count; i++)
        draw_line(scene->grid, rows, steals.items[i]);
    for (int32_t i = 0; i < steals.count; i++)
        draw_victim(scene->grid, rows, steals.items[i]);
    return steals.count > 0;
}
