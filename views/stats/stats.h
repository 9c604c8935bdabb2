/* The stats view's panes that have files of their own. */
#pragma once

#include "views/scene.h"

/* Each function's waits: percentiles, and a histogram on one scale for all. */
void waits_draw(const Scene *scene, Rect area);

/* How many functions it lists: those that have had a goroutine. */
int32_t waits_count(const Model *model);
