/* Rectangles of cells, and laying out by cutting pieces off them. No size is ever negative. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int32_t x, y, width, height;
} Rect;

static inline int32_t int_min(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static inline int32_t int_max(int32_t a, int32_t b)
{
    return a > b ? a : b;
}

/* `low` wins where the two bounds cross. */
static inline int32_t int_clamp(int32_t value, int32_t low, int32_t high)
{
    return int_max(low, int_min(value, high));
}

static inline int32_t rect_right(Rect area)
{
    return area.x + area.width;
}

static inline int32_t rect_bottom(Rect area)
{
    return area.y + area.height;
}

static inline bool rect_is_empty(Rect area)
{
    return area.width <= 0 || area.height <= 0;
}

static inline bool rect_holds(Rect area, int32_t x, int32_t y)
{
    return x >= area.x && x < rect_right(area) && y >= area.y && y < rect_bottom(area);
}

static inline Rect rect_overlap(Rect a, Rect b)
{
    const int32_t x = int_max(a.x, b.x);
    const int32_t y = int_max(a.y, b.y);
    return (Rect){x, y, int_max(0, int_min(rect_right(a), rect_right(b)) - x),
                  int_max(0, int_min(rect_bottom(a), rect_bottom(b)) - y)};
}

/* The part of `area` at an offset from its corner. */
static inline Rect rect_part(Rect area, int32_t column, int32_t row, int32_t width, int32_t height)
{
    return rect_overlap(area, (Rect){area.x + column, area.y + row, width, height});
}

static inline Rect rect_inset(Rect area, int32_t columns, int32_t rows)
{
    return rect_part(area, columns, rows, area.width - 2 * columns, area.height - 2 * rows);
}

/* Each of these returns a piece, at most as large as asked, and leaves the rest in `area`. */
static inline Rect rect_cut_top(Rect *area, int32_t rows)
{
    const Rect piece = {area->x, area->y, area->width, int_clamp(rows, 0, area->height)};
    area->y += piece.height;
    area->height -= piece.height;
    return piece;
}

static inline Rect rect_cut_bottom(Rect *area, int32_t rows)
{
    rows = int_clamp(rows, 0, area->height);
    area->height -= rows;
    return (Rect){area->x, rect_bottom(*area), area->width, rows};
}

static inline Rect rect_cut_left(Rect *area, int32_t columns)
{
    const Rect piece = {area->x, area->y, int_clamp(columns, 0, area->width), area->height};
    area->x += piece.width;
    area->width -= piece.width;
    return piece;
}

static inline Rect rect_cut_right(Rect *area, int32_t columns)
{
    columns = int_clamp(columns, 0, area->width);
    area->width -= columns;
    return (Rect){rect_right(*area), area->y, columns, area->height};
}
