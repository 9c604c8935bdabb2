/* The screen of a comparison: runs side by side, and the verdict below them. */
#pragma once

#include "views/compare/comparison.h"
#include "views/keys.h"

/* Draws the whole screen at the grid's size. */
void comparison_draw(Grid *grid, const Comparison *comparison, const ViewState *state);

/* For ViewState.own_keys. */
extern const KeyInfo COMPARISON_KEYS[];

/* For comparison_draw. */
void comparison_draw_help(Grid *grid, Rect area);
