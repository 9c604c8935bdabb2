/* Work stealing: an M whose P has nothing takes from the others. */
#pragma once

#include "engine/sched/queues.h"

/* For an M whose own queue is empty. It starts spinning and searches, unless enough Ms do. */
Found stealWork(M *m);

/* Whether some P has work that a thief may take. */
bool anything_to_steal(const Sched *sched);

/* What one look into a queue took. The Gs are in the batch of the thief's P. */
typedef struct {
    Loot loot;
    uint32_t count, had;
} Grabbed;

/* A steal's two halves, which the variants use too. The first takes half of the victim's ring, or
 * all. The second emits the event, returns the last G taken or NULL, and queues the others. */
Grabbed steal_grab(M *m, P *victim, bool all, int32_t pass);
G *steal_keep(M *m, const P *victim, Grabbed grabbed, int32_t pass);

/* Unlike Go: while a searching M waited, a command may have blocked it, removed its P, or put work
 * in its queue. */
static inline bool search_is_interrupted(const M *m)
{
    return m->blocked || p_is_surplus(m->sched, m->p) || !runqempty(&m->p->runq);
}
