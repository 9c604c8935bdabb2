/* The standstill: a moment when no thread is inside the scheduler, so that the director can carry
 * out a command and every queue still has a single owner.
 *
 * Unlike Go: nothing has to be stopped for it. A thread is outside whenever it is in one of the
 * waits of engine/sched/hooks.h, which includes all the time that its G works, and it looks at a
 * flag on its way back in. */
#pragma once

#include "engine/host/host.h"

/* Lets that much engine time pass, and any standstill take place. */
void host_spend(M *m, Nanos cost);

/* Like host_park, but it neither gives up a core nor waits for one. */
void standstill_park(M *m, Nanos deadline, const char *activity);

/* Pays op-cost, for a search or a statement. */
static inline void host_step(M *m)
{
    /* With op-cost 0, reading the clock would be most of the work: do that only now and then. */
    enum { STEPS_PER_READING = 64 };
    const Nanos cost = m->sched->settings.op_cost;
    if (cost != 0 || ++host_m(m)->steps % STEPS_PER_READING == 0 ||
        atomic_load_explicit(&host_of(m)->standstill, memory_order_relaxed))
        host_spend(m, cost);
}

/* The director's side: waits until all are outside, and lets them in again. */
void standstill_begin(M *director);
void standstill_end(M *director);
