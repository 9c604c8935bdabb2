/* Starting, parking, waking, preempting and ending goroutines. Where a function says that g has
 * left, another M may already be running it: the caller must not touch it again. */
#pragma once

#include "engine/sched/queues.h"

/* What a G runs: one of the scenario's functions. */
typedef struct {
    uint32_t index, entry, line;
    _Atomic uint32_t started; /* how many Gs have been started on it */
} Function;

/* Makes `count` Gs and queues them, without waking anyone. The parent may be NULL.
 * Returns the id of the first, or NO_G if they would pass a limit, which ends the run. */
GId newproc(M *m, G *parent, Function *function, uint32_t count, P *p, Queue queue);

/* Ends g. */
void goexit(M *m, G *g);

/* Emits g's EV_PARK, with the fields of `why`. g leaves when the caller then puts it where its
 * waker will find it. */
static ALWAYS_INLINE void gopark(M *m, const G *g, Event why)
{
    why.kind = EV_PARK;
    why.g = g->id;
    emit_from(m, m->p, m, &why);
}

/* Makes a parked G the next to run on m's P. The waker, if it is a G, runs on. */
void goready(M *m, G *g, Waker how, const G *waker);

/* g gives way, and leaves for the tail of the global queue or of m's own ring. */
void gosched(M *m, G *g, Queue queue, uint32_t line);

/* Preempts g, which leaves for the global queue. */
void gopreempt(M *m, G *g, Preemption how, uint32_t line);

/* `wait`: returns true if all that g started have exited. If not, g has left. */
bool await_children(M *m, G *g, uint32_t line);
