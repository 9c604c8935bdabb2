/* What the parts of a comparison's screen are drawn from, and those parts. */
#pragma once

#include "views/compare/comparison.h"
#include "views/overview/stage.h"
#include "views/widgets/window.h"

typedef struct {
    const Comparison *comparison;
    Scene scenes[SIDES];
    Verdict verdict;
    Measures measures;
    Window window; /* of both sides' lanes */
} Standing;

static inline Ink side_ink(int32_t side)
{
    return side == 0 ? ROLE_PROC : ROLE_STEAL;
}

static inline int32_t most_procs(const Standing *standing)
{
    return int_max(procs_in_use(standing->scenes[0].model),
                   procs_in_use(standing->scenes[1].model));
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
