/* The stage: those asides that still count at some moment. They are the run's ASIDE_ACT and the
 * latest cue for each command, so carrying them out in order sets the screen as it was. */
#pragma once

#include "engine/record/entry.h"

enum { MAX_PROPS = 32 };

typedef struct {
    Spot at; /* just after it */
    uint8_t kind, how;
    char *text;
} Prop;

/* A zeroed Stage is empty. */
typedef struct {
    Prop props[MAX_PROPS]; /* oldest first */
    size_t count;
} Stage;

/* Takes note of an aside, which brought the story to `position`. */
void stage_add(Stage *stage, const Event *aside, uint64_t position);

/* The ASIDE_ACT, or NULL. */
const Prop *stage_act(const Stage *stage);

/* The prop as the aside that it was, with its position for a value. It borrows the text. */
Event stage_entry(const Prop *prop);

void stage_copy(Stage *into, const Stage *from);
void stage_clear(Stage *stage);
