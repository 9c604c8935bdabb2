/* The live clock's time: wall time times a speed that any thread may change. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>

#include "engine/base/nanos.h"

typedef struct {
    /* Readers never block: they read again if `version` was odd, or changed meanwhile. */
    _Atomic uint32_t version;
    _Atomic Nanos wall_origin, origin;
    _Atomic Speed rate;      /* 0 while paused or held */
    _Atomic Speed last_rate; /* the latest that was not 0 */

    pthread_mutex_t lock; /* for writers, and for: */
    Speed speed;
    bool held;
} ScaledTime;

typedef struct {
    Nanos now;
    Speed rate;
} Reading;

/* It starts paused. */
void scaled_time_init(ScaledTime *time, Nanos epoch);
void scaled_time_destroy(ScaledTime *time);

Reading scaled_time_read(const ScaledTime *time);

/* Time passes at the speed unless it is held. Both return whether it now passes faster than
 * before, in which case sleepers must work out their deadlines again. */
bool scaled_time_set_speed(ScaledTime *time, Speed speed);
bool scaled_time_set_held(ScaledTime *time, bool held);

/* How much wall time a duration takes at a rate that is not 0; at most an hour. */
Nanos duration_to_wall(Nanos duration, Speed rate);
Nanos duration_from_wall(Nanos wall, Speed rate);
