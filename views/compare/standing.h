/* What the parts of a comparison's screen are drawn from, and those parts. */
#pragma once

#include "views/compare/comparison.h"
#include "views/overview/stage.h"
#include "views/widgets/window.h"

typedef struct {
    const Comparison *comparison;
    Scene scenes[MOST_SIDES];
    Verdict verdict;
    Measures measures;
    Window window; /* of every side's lanes */
} Standing;

static inline Ink side_ink(int32_t side)
{
    static const Ink inks[MOST_SIDES] = {ROLE_PROC, ROLE_STEAL, ROLE_DIE, ROLE_SYSCALL};
    return inks[side];
}

static inline int32_t most_procs(const Standing *standing)
{
    int32_t most = 0;
    for (int32_t side = 0; side < standing->comparison->count; side++)
        most = int_max(most, procs_in_use(standing->scenes[side].model));
    return most;
}

/* --- side.c --- */

/* The side's name, how it has ended, and a bar of what it has finished; boxed from three rows. */
void side_draw_banner(const Standing *standing, int32_t side, Rect area);
void side_draw_stage(const Standing *standing, int32_t side, Rect area);
void side_draw_lanes(const Standing *standing, int32_t side, Rect area);

/* The rows that a side's stage needs, looks best with, and can use. */
StageHeights side_stage_heights(const Standing *standing, int32_t side, int32_t width);

/* --- figures.c --- */

/* One box for both sides: each figure's name in the middle, and a bar from there to either side. */
void figures_draw(const Standing *standing, Rect area);

/* Among more than two: a box of one side's figures. */
void figures_draw_side(const Standing *standing, int32_t side, Rect area);
