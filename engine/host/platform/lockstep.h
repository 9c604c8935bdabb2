/* The lockstep clock: virtual time. Threads are fibers, and take turns on the reader's thread. The
 * one with the earliest wake time goes next, and ties are drawn from the seed. */
#pragma once

#include "engine/host/platform/clock.h"

Clock *lockstep_new(uint64_t seed, Nanos epoch);

/* Reader only. Gives threads their turns until one calls lockstep_return_to_reader, or none is due
 * by `until`. In that case time moves on to `until`, and it returns false. How the reader slices a
 * run into these calls makes no difference to the run. */
bool lockstep_run(Clock *clock, Nanos until);

/* Makes lockstep_run return once the current turn is over. */
void lockstep_return_to_reader(Clock *clock);

/* How many turns have begun. With a time, it names an exact place in a run. */
uint64_t lockstep_turn(Clock *clock);

/* Has `callback` called between two turns: after that many, at that time or as the next turn falls
 * due if that is sooner. There is one alarm, and `callback` may set it again. */
void lockstep_set_alarm(Clock *clock, uint64_t turn, Nanos t, void (*callback)(void *context),
                        void *context);

/* Has `inspect` called whenever every thread has done all that it will do at the present time. */
void lockstep_set_inspector(Clock *clock, void (*inspect)(void *context), void *context);

/* May end the current turn here, by the seed. So lockstep meets the races that real threads have.
 */
void lockstep_shuffle(Clock *clock);

/* Marks a place where another thread could come between two steps. `shuffler` is NULL unless the
 * run is a simulation test. */
static inline void race_point(Clock *shuffler)
{
    if (shuffler)
        lockstep_shuffle(shuffler);
}
