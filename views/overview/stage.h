/* The stage: the box with the Ps and their queues, all to one scale, and what moves between them.
 * Each P has a row; one or two with room to spare are drawn as a teacher would draw them; and where
 * there are too many for rows, each has a tower. */
#pragma once

#include "views/scene.h"

/* The panes that are parts of the stage. */
enum {
    STAGE_PANES = 1 << PANE_PROCS | 1 << PANE_GLOBAL | 1 << PANE_WAITING | 1 << PANE_THREADS |
                  1 << PANE_LOOKED
};

typedef struct {
    uint32_t panes;      /* a bit for each of STAGE_PANES to show */
    bool named;          /* they were asked for, and are not just all that there are */
    const char *title;   /* NULL for the usual one */
    uint32_t least_peak; /* stages that share a scale all give the greatest stage_peak */
} StageOptions;

/* The rows that it needs, those with which it looks as it should, and the most that it can use. */
typedef struct {
    int32_t least, good, most;
} StageHeights;

StageHeights stage_heights(const Scene *scene, int32_t width, StageOptions options);

/* The longest that a queue has lately been. */
uint32_t stage_peak(const Scene *scene);

/* `woken` is where another pane has drawn the goroutine that the spotlight wakes, or empty. */
void stage_draw(const Scene *scene, Rect area, StageOptions options, Rect woken);
