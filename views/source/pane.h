/* The program, as a pane of the overview. */
#pragma once

#include "views/scene.h"

void source_pane_draw(const Scene *scene, Rect area);

/* What it would like, box included; 0 if there is no program. */
int32_t source_pane_width(const Scene *scene);
int32_t source_pane_height(const Scene *scene);
