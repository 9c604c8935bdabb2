/* History as lanes: what a P or an M was doing, from left to right. */
#pragma once

#include "views/scene.h"
#include "views/widgets/window.h"

/* Lanes are numbered over the Ps, then the Ms. */
int32_t lanes_count(const Model *model);

/* The columns at the left of a lane that its name takes. */
int32_t lanes_margin(const Model *model);

/* A lane with its name. In an area of two rows or more, its marks get the first to themselves. */
void lane_draw(const Scene *scene, Rect area, int32_t lane, Window window);

/* The phases and pauses of a traced program's collector, along one row. */
void lanes_draw_collector(const Scene *scene, Rect line, Window window);

/* Times along one row, in line with lanes of the same width. */
void lanes_draw_axis(const Scene *scene, Rect line, Window window);

/* What the fills and marks mean, and the rows that this takes. */
void lanes_draw_legend(const Scene *scene, Rect area);
int32_t lanes_legend_height(const Model *model, int32_t width);
