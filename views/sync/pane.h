/* Channels and mutexes, or the deadlock that they are in, as a pane of the overview. */
#pragma once

#include "views/scene.h"

static inline bool all_are_asleep(const Model *model)
{
    return model->ended && model->ending == END_DEADLOCK;
}

/* Returns where the goroutine that the spotlight wakes stood in line, or an empty rectangle. */
Rect sync_pane_draw(const Scene *scene, Rect area);

/* What it would like, box included; 0 if there is no channel and no mutex. It changes when a run
 * ends in a deadlock, and else only with their number. */
int32_t sync_pane_height(const Scene *scene);
