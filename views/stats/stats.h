/* The stats view's panes that have files of their own. Each draws its own box. */
#pragma once

#include "views/scene.h"

/* Each function's waits for a P, as percentiles and as a histogram on one scale for all; and their
 * sum beside the time that it was blocked on channels and mutexes. */
void waits_draw(const Scene *scene, Rect area);

/* How many functions it lists: those that have had a goroutine. */
int32_t waits_count(const Model *model);

/* The rows that it takes, if it should not take more than `most`. */
int32_t waits_height(const Model *model, int32_t most);

/* The share of its time that each P ran goroutines; only for a source that shows that. */
void utilisation_draw(const Scene *scene, Rect area);

/* The counts of an engine's run, as many as fit, the most telling first. */
void counts_draw(const Scene *scene, Rect area);
