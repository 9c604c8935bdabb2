/* The twenty-sided die, at any size. */
#pragma once

#include "views/scene.h"

typedef struct {
    uint32_t face; /* 0 shows a question mark */
    double turn;   /* in radians; 0 at rest */
    Ink ink;
} Die;

/* How a roll's die looks at some progress of its spotlight: it tumbles, slows, and at DIE_LANDS
 * shows its face. */
Die d20_of_roll(const Event *roll, int32_t progress);

/* The columns that a die of so many rows takes. */
int32_t d20_width(int32_t rows);

/* As large as fits, in the middle of the area. */
void d20_draw(Grid *grid, Rect area, Die die);
