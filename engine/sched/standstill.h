/* The standstill: a moment when no thread is inside the scheduler, so that the director can carry
 * out a command and every queue still has a single owner.
 *
 * Unlike Go: nothing has to be stopped for it. A thread is outside whenever it waits, which
 * includes all the time that its G works, and it looks at a flag on its way back in. So the world
 * may have changed after any of the waits below: look again at the settings, at `blocked`, and at
 * the P's own queue. Hold no lock across them. */
#pragma once

#include "engine/sched/sched.h"

/* A new thread's first step. */
void m_enter(M *m);

/* thread_park and thread_work, outside the scheduler. `activity` shows in `top -H`. */
void m_park(M *m, Nanos deadline, const char *activity);
Nanos m_work(M *m, Nanos duration, bool burn, const char *activity);

/* Lets that much engine time pass, and any standstill take place. */
void m_spend(M *m, Nanos cost);

/* Pays op-cost, for a dispatch or a statement. */
static inline void m_step(M *m)
{
    /* With op-cost 0, reading the clock would be most of the work: do that only now and then. */
    enum { STEPS_PER_READING = 64 };
    const Sched *sched = m->sched;
    if (sched->settings.op_cost != 0 || ++m->unpaid_steps % STEPS_PER_READING == 0 ||
        atomic_load_explicit(&sched->standstill, memory_order_relaxed))
        m_spend(m, sched->settings.op_cost);
}

/* Asks the director for a standstill. Call it from inside the scheduler, and the caller's next wait
 * will not end before that standstill has. */
void standstill_call(Sched *sched);

/* Steps outside for a standstill that has been called. */
void standstill_await(M *m);

/* The director's side: waits until all are outside, and lets them in again. */
void standstill_begin(M *director);
void standstill_end(M *director);
