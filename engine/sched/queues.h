/* Moving Gs into and out of the local queues and the global one. */
#pragma once

#include "engine/sched/emit.h"
#include "engine/sched/hooks.h"

/* Where a G goes that was just started or woken. */
static inline Queue queue_for_woken(const Sched *sched)
{
    return sched->settings.runnext ? QUEUE_RUNNEXT : QUEUE_LOCAL;
}

/* Puts g in p's runnext, or at the tail of its ring. The caller owns p, or is the director while
 * every M waits, and has emitted the event of the move. */
void runqput(M *m, P *p, G *g, bool next);

/* With Sched.lock held. */
static inline void push_global(Sched *sched, G *g)
{
    gqueue_push(&sched->runq, g);
    /* Relaxed: a reader without the lock takes it as a hint, and looks again under the lock before
     * it gives up its P. */
    atomic_store_explicit(&sched->runqsize, sched->runqsize + 1, memory_order_relaxed);
}

/* Emits `event` about g, and puts g in the global queue. With Sched.lock held. */
static ALWAYS_INLINE void globrunqput(M *m, G *g, Event *event)
{
    const bool leaves_p = event->kind == EV_YIELD || event->kind == EV_PREEMPT;
    event->g = g->id;
    emit_from(m, leaves_p ? m->p : NULL, m, event);
    push_global(m->sched, g);
}

/* Emits `event` about g, and puts g in the Queue that the event's `how` names. */
static ALWAYS_INLINE void enqueue(M *m, P *p, G *g, Event event)
{
    if (event.how == QUEUE_GLOBAL) {
        sched_lock(m);
        globrunqput(m, g, &event);
        sched_unlock(m);
        return;
    }
    event.g = g->id;
    emit_from(m, p, m, &event);
    runqput(m, p, g, event.how == QUEUE_RUNNEXT);
}

/* Puts the first `count` Gs of its batch on m's own ring, which has room for them. */
void runqputbatch(M *m, uint32_t count);

/* Takes from m's own runnext, or else its ring. */
Found runqget(M *m);

/* Takes one G from the global queue. */
Found globrunqget(M *m);

/* Takes a fair share of the global queue: one G to run, and the rest for m's empty ring. */
Found globrunqgetbatch(M *m);

/* Moves all that p has to the global queue. While every M waits. */
void runqdrain(M *director, P *p);
