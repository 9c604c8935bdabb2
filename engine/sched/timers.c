#include "engine/sched/timers.h"

void timers_add(Timers *timers, Thread *self, Nanos when, G *g)
{
    lock_acquire(&timers->lock, self);
    time_heap_push(&timers->heap, (TimeEntry){.when = when, .order = timers->added++, .item = g});
    if (when < timers->earliest)
        timers->earliest = when;
    lock_release(&timers->lock);
}

GQueue timers_take_due(Timers *timers, Thread *self, Nanos now, uint32_t most)
{
    GQueue due = {0};
    lock_acquire(&timers->lock, self);
    for (; most > 0 && time_heap_earliest(&timers->heap) <= now; most--)
        gqueue_push(&due, time_heap_pop(&timers->heap).item);
    timers->earliest = time_heap_earliest(&timers->heap);
    lock_release(&timers->lock);
    return due;
}

void timers_move(Timers *from, Timers *to, Thread *self)
{
    while (from->heap.count > 0) {
        const TimeEntry timer = time_heap_pop(&from->heap);
        timers_add(to, self, timer.when, timer.item);
    }
    from->earliest = NEVER;
}
