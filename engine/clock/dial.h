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
} Dial;

typedef struct {
    Nanos now;
    Speed rate;
} Reading;

/* It starts paused. */
void dial_init(Dial *dial, Nanos epoch);
void dial_destroy(Dial *dial);

Reading dial_read(const Dial *dial);

/* Time passes at the speed unless it is held. Both return whether it now passes faster than
 * before, in which case sleepers must work out their deadlines again. */
bool dial_set_speed(Dial *dial, Speed speed);
bool dial_set_held(Dial *dial, bool held);

/* How much wall time a duration takes at a rate that is not 0; at most an hour. */
Nanos dial_to_wall(Nanos duration, Speed rate);
Nanos dial_from_wall(Nanos wall, Speed rate);
