#include "views/widgets/route.h"

#include <math.h>
#include <stdlib.h>

/* A row takes this many times as long to cross as a column. */
enum { ROW_WEIGHT = 4 };

static bool is_free(const Grid *grid, int32_t x, int32_t y)
{
    if (!rect_holds((Rect){0, 0, grid->width, grid->height}, x, y))
        return false;
    const Cell *cell = grid_at(grid, x, y);
    return (cell->character == ' ' && cell->ink == ROLE_TEXT) ||
           ink_role(cell->ink) == ROLE_BORDER || cell->character == L'─' || cell->character == L'│';
}

/* Over an empty slot it keeps the slot's ground. */
static void put_if_free(Grid *grid, int32_t x, int32_t y, uint32_t character, Ink ink)
{
    if (!is_free(grid, x, y))
        return;
    const bool on_slot = grid_at(grid, x, y)->character == L'░';
    grid_put(grid, x, y, character,
             on_slot ? ink_over(ink, ink_shade(ROLE_BORDER, SHADE_FAINT)) : ink);
}

static int32_t sign(int32_t value)
{
    return (value > 0) - (value < 0);
}

static uint32_t corner(int32_t sideways, bool opens_down)
{
    static const uint32_t corners[2][3] = {{L'┛', L'┃', L'┗'}, {L'┓', L'┃', L'┏'}};
    return corners[opens_down][sideways + 1];
}

void route_draw(Grid *grid, Route route, Ink ink)
{
    const int32_t down = sign(route.to_y - route.from_y);
    const int32_t out = sign(route.bend_x - route.from_x);
    const int32_t back = sign(route.to_x - route.bend_x);
    ink |= INK_BOLD;
    put_if_free(grid, route.to_x, route.to_y,
                back > 0   ? L'►'
                : back < 0 ? L'◄'
                : down > 0 ? L'▼'
                           : L'▲',
                ink);
    for (int32_t x = route.from_x; x != route.bend_x; x += out)
        put_if_free(grid, x, route.from_y, L'━', ink);
    put_if_free(grid, route.bend_x, route.from_y, corner(-out, down > 0), ink);
    for (int32_t y = route.from_y + down; y != route.to_y; y += down)
        put_if_free(grid, route.bend_x, y, L'┃', ink);
    put_if_free(grid, route.bend_x, route.to_y, corner(back, down < 0), ink);
    for (int32_t x = route.bend_x + back; x != route.to_x; x += back)
        put_if_free(grid, x, route.to_y, L'━', ink);
}

void route_draw_reach(Grid *grid, Route route, Ink ink)
{
    put_if_free(grid, route.to_x, route.to_y, L'●', ink | INK_BOLD); /* no arrow replaces it */
    route_draw(grid, route, ink);
}

Rect route_point(Route route, double share)
{
    const int32_t first = abs(route.bend_x - route.from_x);
    const int32_t middle = ROW_WEIGHT * abs(route.to_y - route.from_y);
    const int32_t last = abs(route.to_x - route.bend_x);
    const int32_t gone = (int32_t)lround(fmin(fmax(share, 0), 1) * (first + middle + last));
    const int32_t rows = (int_clamp(gone - first, 0, middle) + ROW_WEIGHT / 2) / ROW_WEIGHT;
    return (Rect){route.from_x + sign(route.bend_x - route.from_x) * int_min(gone, first) +
                      sign(route.to_x - route.bend_x) * int_max(0, gone - first - middle),
                  route.from_y + sign(route.to_y - route.from_y) * rows, 1, 1};
}

Rect draw_badge(Grid *grid, int32_t x, int32_t y, Ink ink, const char *text)
{
    Pen pen = pen_at(grid, (Rect){x, y, grid->width - x, 1}, 0);
    return pen_format(&pen, ink_label_on(ink) | INK_BOLD, " %s ", text);
}
