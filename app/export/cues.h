/* Finds the frame of each caption and mark: the first on which the animation that it came with has
 * ended, or else the last before the next caption. Stills, a cast's markers and a deck all use it.
 */
#pragma once

#include "app/export/frames.h"

/* A zeroed one has seen no frame. */
typedef struct {
    FrameCue *items; /* by frame */
    size_t count, capacity;
    size_t settled;         /* those after so many have no frame yet */
    char caption[MAX_TEXT]; /* of the frame before */
    Mark marks[MAX_MARKS];  /* where each name was first passed */
    size_t mark_count;
} CueList;

/* Call with each frame, and then once more with cue_list_end. */
void cue_list_see(CueList *list, Frames *frames);
void cue_list_end(CueList *list, const Frames *frames);

void cue_list_clear(CueList *list);
