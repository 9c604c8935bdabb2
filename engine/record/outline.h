/* Where a tape's notable moments lie, in fixed memory: for the scrub bar. */
#pragma once

#include "engine/record/entry.h"

/* In rising order of priority. */
typedef enum {
    OUTLINE_NONE,
    OUTLINE_ROLL,
    OUTLINE_STEAL,
    OUTLINE_PREEMPT,
    OUTLINE_HANDOFF,
    OUTLINE_COMMAND,
    OUTLINE_CAPTION,
    OUTLINE_START,
    OUTLINE_MARK,
} OutlineKind;

enum { OUTLINE_CELLS = 4096 };

/* A zeroed Outline is empty. Its cells grow wider as time goes on. */
typedef struct {
    Nanos origin;
    uint8_t shift;                /* a cell lasts 1 << shift */
    uint8_t cells[OUTLINE_CELLS]; /* the highest OutlineKind in each */
} Outline;

/* Nothing before `oldest` is wanted any more. */
void outline_add(Outline *outline, const Event *entry, Nanos oldest);

/* The highest kind in the cells that start in [from, to). */
OutlineKind outline_between(const Outline *outline, Nanos from, Nanos to);
