#include "engine/sched/timers.h"

void timers_add(Timers *timers, Thread *self, Nanos when, G *g, Timeout *timeout)
{
    lock_acquire(&timers->lock, self);
    if (timeout)
        timeout->timers = timers;
    time_heap_push(&timers->heap, (TimeEntry){.when = when,
                                              .order = timers->added++,
                                              .item = g,
                                              .position = timeout ? &timeout->position : NULL});
    if (when < timers->earliest)
        timers->earliest = when;
    lock_release(&timers->lock);
}

void timers_cancel(Timeout *timeout, Thread *self)
{
    Timers *timers = timeout->timers;
    lock_acquire(&timers->lock, self);
    if (timeout->position != NOT_IN_HEAP)
        time_heap_remove(&timers->heap, timeout->position);
    timers->earliest = time_heap_earliest(&timers->heap);
    lock_release(&timers->lock);
}

GQueue timers_take_due(Timers *timers, Thread *self, Nanos now, uint32_t most)
{
    GQueue due = {0};
    lock_acquire(&timers->lock, self);
    for (; most > 0 && time_heap_earliest(&timers->heap) <= now; most--) {
        const TimeEntry timer = time_heap_pop(&timers->heap);
        const Timeout *timeout = (Timeout *)timer.position;
        if (!timeout || g_choose(timer.item, timeout->choice))
            gqueue_push(&due, timer.item);
    }
    timers->earliest = time_heap_earliest(&timers->heap);
    lock_release(&timers->lock);
    return due;
}

void timers_move(Timers *from, Timers *to, Thread *self)
{
    while (from->heap.count > 0) {
        const TimeEntry timer = time_heap_pop(&from->heap);
        timers_add(to, self, timer.when, timer.item, (Timeout *)timer.position);
    }
    from->earliest = NEVER;
}
