/* Unlike Go: the scheduler of the tutorials, for comparison. With `steal middle`, every queue is
 * behind a lock, and a thief takes one G from the middle. With `idle retire`, a worker that finds
 * nothing leaves. */
#pragma once

#include "engine/sched/queues.h"

void textbook_lock_slowly(M *m, P *p);

/* The director needs no lock, since it works at a standstill. */
static inline bool textbook_locks(const M *m)
{
    return m->sched->settings.steal == STEAL_MIDDLE && m->id != NO_ID;
}

/* Bracket every use of p's queue. They do nothing under Go's rules. */
static inline void textbook_lock(M *m, P *p)
{
    if (textbook_locks(m))
        textbook_lock_slowly(m, p);
}

static inline void textbook_unlock(const M *m, P *p)
{
    if (textbook_locks(m))
        lock_release(&p->runq_lock);
}

/* Takes the middle G of the victim's ring into m's batch, if it holds at least two. Returns how
 * many it took, and sets *had to the ring's length. */
uint32_t textbook_grab(M *m, P *victim, uint32_t *had);

/* For an M that has searched in vain. Waits 50 ms, then retires its P and parks; or, if work has
 * come to it meanwhile, does not. Either way it returns true, with a P. Returns false at once if
 * the run could not go on without this P. */
bool textbook_retire(M *m);
