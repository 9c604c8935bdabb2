#include "views/widgets/route.h"

#include <math.h>
#include <stdlib.h>

/* A row takes this many times as long to cross as a column. */
enum { ROW_WEIGHT = 4 };

static bool is_blank(const Grid *grid, int32_t x, int32_t y)
{
    return rect_holds((Rect){0, 0, grid->width, grid->height}, x, y) &&
           grid_at(grid, x, y)->character == ' ' && grid_at(grid, x, y)->ink == ROLE_TEXT;
}

static bool is_free(const Grid *grid, int32_t x, int32_t y)
{
    return is_blank(grid, x, y) || (rect_holds((Rect){0, 0, grid->width, grid->height}, x, y) &&
                                    grid_at(grid, x, y)->ink == ROLE_BORDER);
}

static void put_if_free(Grid *grid, int32_t x, int32_t y, uint32_t character, Ink ink)
{
    if (is_free(grid, x, y))
        grid_put(grid, x, y, character, ink);
}

static int32_t sign(int32_t value)
{
    return (value > 0) - (value < 0);
}

/* From beside the bend towards `end`, stopping a space short of any text. Returns where it got to.
 */
static int32_t draw_arm(Grid *grid, int32_t bend, int32_t end, int32_t y, Ink ink)
{
    const int32_t step = sign(end - bend);
    int32_t x = bend;
    while (x != end && is_free(grid, x + step, y) &&
           (x + step == end || is_free(grid, x + 2 * step, y))) {
        x += step;
        grid_put(grid, x, y, L'─', ink);
    }
    return x;
}

static uint32_t corner(int32_t sideways, bool opens_down)
{
    static const uint32_t corners[2][3] = {{L'╯', L'│', L'╰'}, {L'╮', L'│', L'╭'}};
    return corners[opens_down][sideways + 1];
}

void route_draw(Grid *grid, Route route, Ink ink, const char *label)
{
    const int32_t down = sign(route.to_y - route.from_y);
    const int32_t across = sign(route.to_x - route.bend_x);
    draw_arm(grid, route.bend_x, route.from_x, route.from_y, ink);
    put_if_free(grid, route.bend_x, route.from_y,
                corner(sign(route.from_x - route.bend_x), down > 0), ink);
    for (int32_t y = route.from_y + down; y != route.to_y; y += down)
        put_if_free(grid, route.bend_x, y, L'│', ink);

    const int32_t tip = draw_arm(grid, route.bend_x, route.to_x, route.to_y, ink);
    if (tip == route.bend_x) {
        put_if_free(grid, tip, route.to_y, down > 0 ? L'▼' : L'▲', ink);
        return;
    }
    put_if_free(grid, route.bend_x, route.to_y, corner(across, down < 0), ink);
    grid_put(grid, tip, route.to_y, across > 0 ? L'►' : L'◄', ink);
    const int32_t width = text_width(label) + 2;
    if (*label && width + 2 <= abs(tip - route.bend_x)) {
        const int32_t x = across > 0 ? tip - 1 - width : tip + 2;
        Pen pen = pen_at(grid, (Rect){x, route.to_y, width, 1}, 0);
        pen_format(&pen, ink | INK_BOLD, " %s ", label);
    }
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

static int32_t summit(Arch arch)
{
    return arch.from_x == arch.to_x ? int_min(arch.from_y, arch.to_y) : arch.top;
}

/* The row of headings has an ink of its own, and the gaps between its words are free too. */
static void put_if_blank(Grid *grid, int32_t x, int32_t y, uint32_t character, Ink ink)
{
    if (rect_holds((Rect){0, 0, grid->width, grid->height}, x, y) &&
        grid_at(grid, x, y)->character == ' ')
        grid_put(grid, x, y, character, ink);
}

void arch_draw(Grid *grid, Arch arch, Ink ink)
{
    const int32_t top = summit(arch);
    const int32_t across = sign(arch.to_x - arch.from_x);
    if (across != 0) {
        put_if_blank(grid, arch.from_x, top, corner(across, true), ink);
        put_if_blank(grid, arch.to_x, top, corner(-across, true), ink);
    }
    for (int32_t x = arch.from_x + across; x != arch.to_x; x += across)
        put_if_blank(grid, x, top, L'─', ink);
    for (int32_t y = top + 1; y < arch.from_y; y++)
        put_if_blank(grid, arch.from_x, y, L'│', ink);
    for (int32_t y = top + 1; y < arch.to_y; y++)
        put_if_blank(grid, arch.to_x, y, L'│', ink);
    grid_put(grid, arch.from_x, arch.from_y, corner(1, arch.from_y == top), ink);
    grid_put(grid, arch.to_x, arch.to_y, L'►', ink);
}

Rect arch_point(Arch arch, double share)
{
    const int32_t top = summit(arch);
    const int32_t up = ROW_WEIGHT * (arch.from_y - top);
    const int32_t along = abs(arch.to_x - arch.from_x);
    const int32_t down = ROW_WEIGHT * (arch.to_y - top);
    const int32_t gone = (int32_t)lround(fmin(fmax(share, 0), 1) * (up + along + down));
    const int32_t depth = gone < up ? up - gone : int_max(0, gone - up - along);
    return (Rect){arch.from_x + sign(arch.to_x - arch.from_x) * int_clamp(gone - up, 0, along),
                  top + (depth + ROW_WEIGHT / 2) / ROW_WEIGHT, 1, 1};
}
