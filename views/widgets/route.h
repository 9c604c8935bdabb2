/* A path across the screen: along a row, up or down a column, and along another row. */
#pragma once

#include "views/canvas/draw.h"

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

/* A path between two columns of rows: up one, along the row `top`, and down the other. Within one
 * column it runs straight. It starts and ends by turning right, to the name that stands there. */
typedef struct {
    int32_t from_x, from_y;
    int32_t top;
    int32_t to_x, to_y;
} Arch;

/* As for a Route, but that the two ends cover whatever was there. */
void arch_draw(Grid *grid, Arch arch, Ink ink);
Rect arch_point(Arch arch, double share);
