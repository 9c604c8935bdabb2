/* Marking: the collector's work, which the Ps do between goroutines. */
#pragma once

#include "engine/sched/sched.h"

/* For the collector's thread. It calls the first while the world is stopped. */
void mark_begin(M *m, Nanos work);
bool mark_is_done(M *m);

static inline bool mark_has_work(const Sched *sched)
{
    return sched->gc.unclaimed > 0;
}

/* For an M with a P: marks for a while if it should, and returns whether it did. It is `idle` if it
 * has looked everywhere for a G. */
bool mark_if_needed(M *m, bool idle);
