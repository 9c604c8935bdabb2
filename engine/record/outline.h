/* Where a tape's notable moments lie, in fixed memory: for the scrub bar. */
#pragma once

#include "engine/record/entry.h"

/* From the least to the most worth seeing. */
typedef enum {
    SIGHT_NONE,
    SIGHT_ROLL,
    SIGHT_STEAL,
    SIGHT_PREEMPT,
    SIGHT_HANDOFF,
    SIGHT_COMMAND,
    SIGHT_CAPTION,
    SIGHT_START,
    SIGHT_MARK,
} Sight;

enum { OUTLINE_CELLS = 4096 };

/* A zeroed Outline is empty. Its cells grow wider as time goes on. */
typedef struct {
    Nanos origin;
    uint8_t shift;                /* a cell lasts 1 << shift */
    uint8_t cells[OUTLINE_CELLS]; /* the best Sight of each */
} Outline;

/* Nothing before `oldest` is wanted any more. */
void outline_add(Outline *outline, const Event *entry, Nanos oldest);

/* The best sight in the cells that start in [from, to). */
Sight outline_between(const Outline *outline, Nanos from, Nanos to);
