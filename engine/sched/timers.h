/* Goroutines that wait for a moment in time, earliest first. Each P has a heap of these for its
 * sleepers, and the network has one. Any engine thread may use them. */
#pragma once

#include "engine/base/time_heap.h"
#include "engine/host/platform/lock.h"
#include "engine/sched/g.h"

typedef struct {
    _Atomic Nanos earliest; /* NEVER while there is none; read without the lock */

    Lock lock;
    TimeHeap heap;
    uint64_t added; /* counts timers, so that a tie goes to the one that was set first */
} Timers;

/* A select's timer, which may lose to one of its channels. */
typedef struct {
    size_t position; /* in the heap; it comes first, since the heap knows only its address */
    Timers *timers;
    uint8_t choice; /* its case: see g_choose */
} Timeout;

/* `timeout` is NULL for a plain wait. */
void timers_add(Timers *timers, Thread *self, Nanos when, G *g, Timeout *timeout);

/* Takes it out of its heap, unless it has fallen due. */
void timers_cancel(Timeout *timeout, Thread *self);

/* Takes the Gs that are due by `now`, earliest first, and at most that many. */
GQueue timers_take_due(Timers *timers, Thread *self, Nanos now, uint32_t most);

/* While every M waits. */
void timers_move(Timers *from, Timers *to, Thread *self);
