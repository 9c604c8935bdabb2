/* The props: those asides that still count at some moment. They are the run's ENTRY_RUN and the
 * latest cue for each command, so carrying them out in order sets the screen as it was. */
#pragma once

#include "engine/record/entry.h"

enum { MAX_ACTIVE_CUES = 32 };

typedef struct {
    Spot at; /* just after it */
    uint8_t kind, how;
    char *text;
} ActiveCue;

/* Zeroed, there are none. */
typedef struct {
    ActiveCue items[MAX_ACTIVE_CUES]; /* oldest first */
    size_t count;
} ActiveCues;

/* Takes note of an aside, which brought the story to `position`. */
void active_cues_add(ActiveCues *props, const Event *aside, uint64_t position);

/* The ENTRY_RUN, or NULL. */
const ActiveCue *active_cues_run(const ActiveCues *props);

/* The prop as the aside that it was, with its position for a value. It borrows the text. */
Event active_cue_entry(const ActiveCue *prop);

void active_cues_copy(ActiveCues *into, const ActiveCues *from);
void active_cues_clear(ActiveCues *props);
