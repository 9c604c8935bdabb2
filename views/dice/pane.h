/* The pane `dice`: the last roll of the d20, or with the dice off the last attempts to steal. */
#pragma once

#include "views/scene.h"

/* With its box. It makes sense in any area from 20x3 up, and has a die from 5 rows. */
void dice_pane_draw(const Scene *scene, Rect area);

/* The columns that it would like at this height, box included; 0 if it has nothing to show. Only
 * the settings change it. */
int32_t dice_pane_width(const Scene *scene, int32_t height);
