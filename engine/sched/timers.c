#include "engine/sched/timers.h"

#include <stdlib.h>

#include "engine/base/memory.h"

void timers_init(Timers *timers)
{
    *timers = (Timers){.earliest = NEVER};
}

void timers_destroy(Timers *timers)
{
    free(timers->heap);
}

static bool earlier(const Timer *a, const Timer *b)
{
    return a->when != b->when ? a->when < b->when : a->order < b->order;
}

void timers_add(Timers *timers, Thread *self, Nanos when, G *g)
{
    lock_acquire(&timers->lock, self);
    timers->heap =
        memory_reserve(timers->heap, &timers->capacity, timers->count + 1, sizeof(Timer));
    const Timer timer = {.when = when, .order = timers->added++, .g = g};
    size_t hole = timers->count++;
    for (; hole > 0 && earlier(&timer, &timers->heap[(hole - 1) / 2]); hole = (hole - 1) / 2)
        timers->heap[hole] = timers->heap[(hole - 1) / 2];
    timers->heap[hole] = timer;
    if (hole == 0)
        timers->earliest = when;
    lock_release(&timers->lock);
}

static Timer pop_earliest(Timers *timers)
{
    Timer *heap = timers->heap;
    const Timer first = heap[0];
    const Timer last = heap[--timers->count];
    size_t hole = 0;
    for (size_t child = 1; child < timers->count; child = 2 * hole + 1) {
        if (child + 1 < timers->count && earlier(&heap[child + 1], &heap[child]))
            child++;
        if (!earlier(&heap[child], &last))
            break;
        heap[hole] = heap[child];
        hole = child;
    }
    heap[hole] = last;
    return first;
}

GQueue timers_take_due(Timers *timers, Thread *self, Nanos now)
{
    GQueue due = {0};
    lock_acquire(&timers->lock, self);
    while (timers->count > 0 && timers->heap[0].when <= now)
        gqueue_push(&due, pop_earliest(timers).g);
    timers->earliest = timers->count > 0 ? timers->heap[0].when : NEVER;
    lock_release(&timers->lock);
    return due;
}

void timers_move(Timers *from, Timers *to, Thread *self)
{
    while (from->count > 0) {
        const Timer timer = pop_earliest(from);
        timers_add(to, self, timer.when, timer.g);
    }
    from->earliest = NEVER;
}
