/* How long to dwell. A steal takes microseconds and a task milliseconds, so no one speed shows
 * both: the clock stops on each notable event for long enough to read it, and hurries over
 * repeats and crowds. All results are wall time. */
#pragma once

#include "engine/model/model.h"

/* How long the result of one run stays up before the next begins. */
#define BETWEEN_RUNS (2500 * MILLISECOND)

/* How crowded each kind of event has been of late. A zeroed one is fresh. */
typedef struct {
    double crowd[EV_KIND_COUNT];
    Nanos when[EV_KIND_COUNT];
} Pacing;

/* Whether the event that was folded last deserves the spotlight. */
bool pacing_is_notable(const Model *model);

/* For that event, if it does; 0 to hurry on. */
Nanos pacing_dwell(Pacing *pacing, const Model *model, Speed speed);

/* How long its animation takes when nothing hurries it. */
Nanos pacing_animation(const Event *event);

/* The next of the usual speeds above (1) or below (-1) this one; itself if there is none. */
Speed pacing_neighbouring_speed(Speed speed, int32_t direction);

/* How fast real threads run towards an event that has been sought for so much wall time. The time
 * that a thread takes to wake counts as engine time, more of it the faster the clock runs; so this
 * starts near the chosen speed, and rises only if the event is far off. */
Speed pacing_hurry(Speed speed, Nanos sought_for);
