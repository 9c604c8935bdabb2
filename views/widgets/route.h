/* A path across the screen: along a row, up or down a column, and along another row. */
#pragma once

#include "views/canvas/draw.h"

typedef struct {
    int32_t from_x, from_y;
    int32_t bend_x;
    int32_t to_x, to_y;
} Route;

/* Draws it, with an arrow at its end, on blank cells, borders and empty slots only: text is never
 * lost. */
void route_draw(Grid *grid, Route route, Ink ink);

/* The same for a try, on which nothing travels: it ends in a dot. */
void route_draw_reach(Grid *grid, Route route, Ink ink);

/* The cell that is `share`, from 0 to 1, of the way along. */
Rect route_point(Route route, double share);

/* Text on a solid ground of that ink, with a space on each side, from this cell on. */
Rect draw_badge(Grid *grid, int32_t x, int32_t y, Ink ink, const char *text);
