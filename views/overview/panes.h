/* The overview's own panes beside the stage. Each draws its box into the area. */
#pragma once

#include "views/scene.h"

/* Who ran when; with `counters`, the five streams' counts stand below the lanes. */
void history_draw(const Scene *scene, Rect area, bool counters);
int32_t history_height(const Scene *scene, bool counters, int32_t room); /* the least, if 0 */

void queues_draw(const Scene *scene, Rect area);
void story_draw(const Scene *scene, Rect area);
void totals_draw(const Scene *scene, Rect area);

/* Steals, rolls, preemptions and handoffs, in one row or two. */
void totals_draw_counters(const Scene *scene, Rect area);

/* A name and its figure, on a row that it cuts off the top of the area. */
void totals_draw_one(const Scene *scene, Rect *area, const char *name, const char *figure);
