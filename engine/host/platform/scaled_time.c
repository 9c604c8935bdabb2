#include "engine/host/platform/scaled_time.h"

#include <math.h>

void scaled_time_init(ScaledTime *time, Nanos epoch)
{
    *time = (ScaledTime){.origin = epoch, .last_rate = SECOND};
    pthread_mutex_init(&time->lock, NULL);
}

void scaled_time_destroy(ScaledTime *time)
{
    pthread_mutex_destroy(&time->lock);
}

Nanos duration_to_wall(Nanos duration, Speed rate)
{
    return (Nanos)fmin(ceil((double)duration * (double)SECOND / (double)rate),
                       3600.0 * (double)SECOND);
}

Nanos duration_from_wall(Nanos wall, Speed rate)
{
    return rate == SECOND ? wall : (Nanos)((double)wall * ((double)rate / (double)SECOND));
}

Reading scaled_time_read(const ScaledTime *time)
{
    for (;;) {
        const uint32_t version = time->version;
        const Speed rate = time->rate;
        const Nanos passed =
            rate == 0 ? 0 : duration_from_wall(nanos_wall() - time->wall_origin, rate);
        const Reading reading = {.now = time->origin + passed, .rate = rate};
        if (version % 2 == 0 && version == time->version)
            return reading;
    }
}

/* Starts a new stretch of time from the present moment. The caller holds the lock. */
static bool apply_rate_and_unlock(ScaledTime *time)
{
    const Speed before = time->rate;
    const Speed after = time->held ? 0 : time->speed;
    if (after != before) {
        time->version++;
        const Nanos wall = nanos_wall();
        time->origin += duration_from_wall(wall - time->wall_origin, before);
        time->wall_origin = wall;
        time->rate = after;
        time->version++;
    }
    if (after != 0)
        time->last_rate = after;
    pthread_mutex_unlock(&time->lock);
    return after > before;
}

bool scaled_time_set_speed(ScaledTime *time, Speed speed)
{
    pthread_mutex_lock(&time->lock);
    time->speed = speed;
    return apply_rate_and_unlock(time);
}

bool scaled_time_set_held(ScaledTime *time, bool held)
{
    pthread_mutex_lock(&time->lock);
    time->held = held;
    return apply_rate_and_unlock(time);
}
