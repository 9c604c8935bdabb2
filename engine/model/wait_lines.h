/* Putting goroutines into the lines of channels and mutexes, and taking them out. Private to the
 * fold and to keyframes. */
#pragma once

#include "engine/model/model.h"

/* `change` more goroutines are parked from now on. */
static inline void blocked_change(Blocked *blocked, Nanos now, int32_t change)
{
    if (blocked->count > 0)
        blocked->total = blocked_time(blocked, now);
    blocked->since = now;
    blocked->count += (uint32_t)change;
}

typedef enum { LINE_BACK, LINE_FRONT } LineEnd;

/* `reason` is WAIT_SEND, WAIT_RECV or WAIT_MUTEX, and the object exists. */
void wait_lines_join(Model *model, Slot g, WaitReason reason, int32_t object, LineEnd end);

/* Takes the G out of every line that it is in. */
void wait_lines_leave(Model *model, Slot g);

/* For a model that came from a file: whether its lines are whole, and agree with its goroutines. */
bool wait_lines_are_sound(const Model *model);

/* For a sound model from a file that has no lines: puts each parked G into its line, and counts its
 * wait so far as blocked time. */
void wait_lines_rebuild(Model *model);
