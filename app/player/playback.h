/* The playback clock: how far a screen should have come by some wall time. It is handed that time
 * and never reads it, so that an export gives the same frames on a loaded machine. */
#pragma once

#include <stdbool.h>

#include "engine/base/nanos.h"

/* After a longer gap between two ticks, the rest is lost and not made up. */
#define LONGEST_TICK (250 * MILLISECOND)

/* The wall time between the frames of something that moves. */
#define FRAME_TIME (50 * MILLISECOND)

typedef struct {
    Nanos wall;   /* of the latest tick */
    Nanos target; /* how far the screen should have come */
    Nanos limit;  /* that the target does not pass, or NEVER */
    bool paused;
    bool suspended; /* the time until the next tick does not count */
    bool behind;    /* the screen has not reached the target, and still should */
} Playback;

/* Moves the target on from `now`, where the screen is. Only the wall time after `held_until`
 * counts. */
void playback_tick(Playback *playback, Nanos wall, Nanos now, Speed speed, Nanos held_until);
