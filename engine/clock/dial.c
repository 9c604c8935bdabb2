#include "engine/clock/dial.h"

#include <math.h>

void dial_init(Dial *dial, Nanos epoch)
{
    *dial = (Dial){.origin = epoch, .last_rate = SECOND};
    pthread_mutex_init(&dial->lock, NULL);
}

void dial_destroy(Dial *dial)
{
    pthread_mutex_destroy(&dial->lock);
}

Nanos dial_to_wall(Nanos duration, Speed rate)
{
    return (Nanos)fmin(ceil((double)duration * (double)SECOND / (double)rate),
                       3600.0 * (double)SECOND);
}

Nanos dial_from_wall(Nanos wall, Speed rate)
{
    return rate == SECOND ? wall : (Nanos)((double)wall * ((double)rate / (double)SECOND));
}

Reading dial_read(const Dial *dial)
{
    for (;;) {
        const uint32_t version = dial->version;
        const Speed rate = dial->rate;
        const Nanos passed = rate == 0 ? 0 : dial_from_wall(nanos_wall() - dial->wall_origin, rate);
        const Reading reading = {.now = dial->origin + passed, .rate = rate};
        if (version % 2 == 0 && version == dial->version)
            return reading;
    }
}

/* Starts a new stretch of time from the present moment. Takes over the lock. */
static bool turn_and_unlock(Dial *dial)
{
    const Speed before = dial->rate;
    const Speed after = dial->held ? 0 : dial->speed;
    if (after != before) {
        dial->version++;
        const Nanos wall = nanos_wall();
        dial->origin += dial_from_wall(wall - dial->wall_origin, before);
        dial->wall_origin = wall;
        dial->rate = after;
        dial->version++;
    }
    if (after != 0)
        dial->last_rate = after;
    pthread_mutex_unlock(&dial->lock);
    return after > before;
}

bool dial_set_speed(Dial *dial, Speed speed)
{
    pthread_mutex_lock(&dial->lock);
    dial->speed = speed;
    return turn_and_unlock(dial);
}

bool dial_set_held(Dial *dial, bool held)
{
    pthread_mutex_lock(&dial->lock);
    dial->held = held;
    return turn_and_unlock(dial);
}
