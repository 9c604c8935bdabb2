#include "engine/base/time_heap.h"

#include <stdbool.h>

#include "engine/base/memory.h"

static bool earlier(const TimeEntry *a, const TimeEntry *b)
{
    return a->when != b->when ? a->when < b->when : a->order < b->order;
}

static void put(TimeHeap *heap, size_t index, TimeEntry entry)
{
    heap->entries[index] = entry;
    if (entry.position)
        *entry.position = index;
}

/* Moves the hole up or down to where the entry belongs, and fills it. */
static void settle(TimeHeap *heap, size_t hole, TimeEntry entry)
{
    const TimeEntry *entries = heap->entries;
    for (; hole > 0 && earlier(&entry, &entries[(hole - 1) / 2]); hole = (hole - 1) / 2)
        put(heap, hole, entries[(hole - 1) / 2]);
    for (size_t child = 2 * hole + 1; child < heap->count; child = 2 * hole + 1) {
        if (child + 1 < heap->count && earlier(&entries[child + 1], &entries[child]))
            child++;
        if (!earlier(&entries[child], &entry))
            break;
        put(heap, hole, entries[child]);
        hole = child;
    }
    put(heap, hole, entry);
}

void time_heap_push(TimeHeap *heap, TimeEntry entry)
{
    heap->entries = memory_reserve(heap->entries, &heap->capacity, heap->count + 1, sizeof entry);
    settle(heap, heap->count++, entry);
}

TimeEntry time_heap_remove(TimeHeap *heap, size_t index)
{
    const TimeEntry removed = heap->entries[index];
    if (index < --heap->count)
        settle(heap, index, heap->entries[heap->count]);
    if (removed.position)
        *removed.position = NOT_IN_HEAP;
    return removed;
}
