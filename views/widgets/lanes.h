/* History as lanes: what a P or an M was doing, from left to right. */
#pragma once

#include "views/scene.h"
#include "views/widgets/window.h"

/* Lanes are numbered over the Ps, then the Ms. */
int32_t lanes_count(const Model *model);

/* The columns at the left of a lane that its name takes. */
int32_t lanes_margin(const Model *model);

/* The part of a lane's area over which the window is spread. */
Rect lane_track(const Model *model, Rect area);

/* The kinds of fill and mark that have been drawn, as bits: `|` adds up those of several lanes. */
typedef uint32_t LaneSymbols;

/* A lane with its name, in one row or more. It keeps its own gap from the lane above, in its first
 * row, which is also where its marks are. A P's lane shows its goroutines. An M's shows its
 * time in the kernel and in the poller, and otherwise just which P it held. */
LaneSymbols lane_draw(const Scene *scene, Rect area, int32_t lane, Window window);

/* The phases and pauses of the collector, along one row. */
LaneSymbols lanes_draw_collector(const Scene *scene, Rect line, Window window);

/* Times along one row, in line with lanes of the same width. */
void lanes_draw_axis(const Scene *scene, Rect line, Window window);

/* What those symbols mean, from the left of a line such as a box's bottom; as many as fit. Returns
 * the rest of the line. */
Rect lanes_draw_legend(const Scene *scene, Rect line, LaneSymbols symbols);
