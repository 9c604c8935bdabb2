/* The screen for a real Go program. Its panes hold only what the source shows. Each draws its own
 * box, into an area of any size. */
#pragma once

#include "views/scene.h"
#include "views/widgets/window.h"

/* What stands in for a view when the run is a real program's; NULL where the usual one serves. */
const ViewInfo *watched_view(ViewKind view, const Model *model);

extern const ViewInfo WATCHED_OVERVIEW, WATCHED_OUTPUT_VIEW;

/* One line that says what is sampled, inferred or unknown. */
void watched_draw_caveat(const Scene *scene, Rect line);

/* The Ps, and the rows that they take if they should not take more than `most`; or one more, if
 * that saves scrolling. */
void watched_draw_procs(const Scene *scene, Rect area);
int32_t watched_procs_height(const Model *model, int32_t width, int32_t most);

/* The stage's last rows: the runnable goroutines, and the threads in the kernel without a P. */
void watched_draw_off_stage(const Scene *scene, Rect area);
int32_t watched_off_stage_height(const Model *model, int32_t width);

void watched_draw_waiting(const Scene *scene, Rect area);
void watched_draw_totals(const Scene *scene, Rect area);

/* The queues' lengths, or for a trace how many goroutines were runnable. */
void watched_draw_chart(const Scene *scene, Rect area);
