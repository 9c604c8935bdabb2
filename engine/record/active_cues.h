/* The entries that are still in effect at some moment: the run's ENTRY_RUN, and the latest
 * ENTRY_CUE of each command. Carrying them out in order sets the screen as it was. */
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

/* Adds an ENTRY_RUN or ENTRY_CUE that ends at `position`, and drops the one that it replaces. */
void active_cues_add(ActiveCues *cues, const Event *entry, uint64_t position);

/* The ENTRY_RUN, or NULL. */
const ActiveCue *active_cues_run(const ActiveCues *cues);

/* The entry that it was made from, with its position as the value. It borrows the text. */
Event active_cue_entry(const ActiveCue *cue);

void active_cues_copy(ActiveCues *into, const ActiveCues *from);
void active_cues_clear(ActiveCues *cues);
