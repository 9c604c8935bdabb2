/* The program and its output, as panes. */
#pragma once

#include "views/scene.h"

void source_pane_draw(const Scene *scene, Rect area);

/* What it would like, box included; 0 if there is no program. */
int32_t source_pane_width(const Scene *scene);
int32_t source_pane_height(const Scene *scene);

/* Whether the program has a `print`. */
bool source_prints(const Scene *scene);

/* What was printed, in order; of too many lines, the latest. */
void output_pane_draw(const Scene *scene, Rect area);

/* What it would like, box included; 0 if the program cannot print. */
int32_t output_pane_height(const Scene *scene);
