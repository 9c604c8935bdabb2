/* Work stealing: an M whose P has nothing takes from the others. */
#pragma once

#include "engine/sched/queues.h"

enum { STEAL_PASSES = 4 };

/* For an M whose own queue is empty. It starts spinning and searches, unless enough Ms do. */
Found stealWork(M *m);

/* Whether some P has work that a thief may take. */
bool anything_to_steal(const Sched *sched);

/* What one look into a queue took. The Gs are in the batch of the thief's P. */
typedef struct {
    Loot loot;
    uint32_t count, had;
} Grabbed;

/* A steal's end, which the variants use too: emits the event, returns the last G taken or NULL, and
 * queues the others. */
G *steal_keep(M *m, const P *victim, Grabbed grabbed, int32_t pass);

/* Takes the G in the victim's runnext into the batch, if its owner does not run it at once. */
bool steal_runnext(M *m, P *victim);

/* The world may be stopping. Unlike Go: while a searching M waited, a command may also have blocked
 * it, removed its P, or put work in its queue. */
static inline bool search_is_interrupted(const M *m)
{
    return m->sched->gcwaiting || m->blocked || p_is_surplus(m->sched, m->p) ||
           !runqempty(&m->p->runq);
}
