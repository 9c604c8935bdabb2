/* Charts of a Series over time. Those that take no Window show window_recent's. */
#pragma once

#include "views/scene.h"
#include "views/widgets/window.h"

/* Fills so many eighths of a row, from the area's bottom. */
void chart_fill_up(Grid *grid, Rect area, Ink ink, int32_t eighths);

/* In eighths, the height of a bar in so many rows that leaves a gap to the one above. */
int32_t chart_band_height(const Grid *grid, int32_t rows);

/* The most that the series is in the window. */
uint32_t chart_peak(const Series *series, Window window);

/* Just the filled curve, the area's height standing for `most`. */
void chart_draw(const Scene *scene, Rect area, const Series *series, uint32_t most);

/* Times along one row, in line with a chart or a lane's track of the same width. */
void chart_draw_axis(const Scene *scene, Rect line, Window window);

/* A pane's whole inside: the curve, its scale at the left and, from three rows, the times. */
void chart_draw_with_axes(const Scene *scene, Rect area, const Series *series);

/* Likewise for each P's queue, on one scale, and the global queue. Each has its peak at the right.
 * Of more Ps than rows, it shows the page that has the selected one. */
void chart_draw_queues(const Scene *scene, Rect area);
