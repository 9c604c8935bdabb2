/* The screen of a comparison: two runs side by side, and the verdict below them. */
#pragma once

#include "views/compare/duel.h"
#include "views/keys.h"

typedef struct {
    Duel duel;
    const char *title;
    const char *premise;         /* what is said until a side has ended */
    const ViewState *state;      /* of it: the playhead, play, speed, notice and overlay */
    Spotlight spotlights[SIDES]; /* on the event that a step has come to */
    /* What the race is expected to come to, or 0 where that is not known. */
    Nanos length;
    uint64_t goroutines[SIDES];
} Comparison;

/* Draws the whole screen at the grid's size. */
void comparison_draw(Grid *grid, const Comparison *comparison);

/* Like key_info. A row's `line` names an action of the comparison, not a command. */
const KeyInfo *comparison_key(size_t i);

/* For comparison_draw. */
void comparison_draw_help(Grid *grid, Rect area);
