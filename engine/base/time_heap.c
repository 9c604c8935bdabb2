#include "engine/base/time_heap.h"

#include <stdbool.h>

#include "engine/base/memory.h"

static bool earlier(const TimeEntry *a, const TimeEntry *b)
{
    return a->when != b->when ? a->when < b->when : a->order < b->order;
}

void time_heap_push(TimeHeap *heap, TimeEntry entry)
{
    heap->entries = memory_reserve(heap->entries, &heap->capacity, heap->count + 1, sizeof entry);
    size_t hole = heap->count++;
    for (; hole > 0 && earlier(&entry, &heap->entries[(hole - 1) / 2]); hole = (hole - 1) / 2)
        heap->entries[hole] = heap->entries[(hole - 1) / 2];
    heap->entries[hole] = entry;
}

TimeEntry time_heap_pop(TimeHeap *heap)
{
    TimeEntry *entries = heap->entries;
    const TimeEntry first = entries[0];
    const TimeEntry last = entries[--heap->count];
    size_t hole = 0;
    for (size_t child = 1; child < heap->count; child = 2 * hole + 1) {
        if (child + 1 < heap->count && earlier(&entries[child + 1], &entries[child]))
            child++;
        if (!earlier(&entries[child], &last))
            break;
        entries[hole] = entries[child];
        hole = child;
    }
    entries[hole] = last;
    return first;
}
