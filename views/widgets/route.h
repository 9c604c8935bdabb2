/* A path across the screen: along a row, up or down a column, and along another row. */
#pragma once

#include "views/draw.h"

typedef struct {
    int32_t from_x, from_y;
    int32_t bend_x;
    int32_t to_x, to_y;
} Route;

/* Draws it, with an arrow at its end, on blank cells and rules only: text is never lost. The label
 * goes on the last row, if there is room for it there. */
void route_draw(Grid *grid, Route route, Ink ink, const char *label);

/* The cell that is `share`, from 0 to 1, of the way along. */
Rect route_point(Route route, double share);
