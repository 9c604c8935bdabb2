/* The twenty-sided die, at any size. */
#pragma once

#include "views/scene.h"

enum { D20_LEAST_ROWS = 3, D20_MOST_ROWS = 25 };

typedef struct {
    uint32_t face; /* 0 shows a question mark */
    double turn;   /* the radians that it has still to turn; it shows its face only at 0 */
    double axis;   /* the direction in which it turns, as an angle on the screen */
    Ink ink;
} Die;

/* How a roll's die looks at some progress of its spotlight: it tumbles, slows, and at DIE_LANDS
 * shows its face in the colour of the outcome. */
Die d20_of_roll(const Event *roll, int32_t progress);

/* The columns that a die of so many rows takes. */
int32_t d20_width(int32_t rows);

/* The rows of the largest die that fits; 0 if none does. */
int32_t d20_rows(int32_t width, int32_t height);

/* As large as fits, in the middle of the area. Cells beside its outline are left as they are. */
void d20_draw(Grid *grid, Rect area, Die die);
