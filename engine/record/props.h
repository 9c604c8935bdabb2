/* The props: those asides that still count at some moment. They are the run's ASIDE_ACT and the
 * latest cue for each command, so carrying them out in order sets the screen as it was. */
#pragma once

#include "engine/record/entry.h"

enum { MAX_PROPS = 32 };

typedef struct {
    Spot at; /* just after it */
    uint8_t kind, how;
    char *text;
} Prop;

/* Zeroed, there are none. */
typedef struct {
    Prop items[MAX_PROPS]; /* oldest first */
    size_t count;
} Props;

/* Takes note of an aside, which brought the story to `position`. */
void props_add(Props *props, const Event *aside, uint64_t position);

/* The ASIDE_ACT, or NULL. */
const Prop *props_act(const Props *props);

/* The prop as the aside that it was, with its position for a value. It borrows the text. */
Event prop_entry(const Prop *prop);

void props_copy(Props *into, const Props *from);
void props_clear(Props *props);
