/* Things that fall due at some time, earliest first: a binary heap. A zeroed TimeHeap is empty. */
#pragma once

#include <stddef.h>

#include "engine/base/nanos.h"

#define NOT_IN_HEAP SIZE_MAX

typedef struct {
    Nanos when;
    uint64_t order; /* of two with the same time, the lower comes first */
    void *item;
    size_t *position; /* if not NULL, is kept at the entry's index, or NOT_IN_HEAP */
} TimeEntry;

typedef struct {
    TimeEntry *entries; /* the earliest is at index 0; release them with free() */
    size_t count, capacity;
} TimeHeap;

void time_heap_push(TimeHeap *heap, TimeEntry entry);

/* Removes the entry at that index, which must exist. */
TimeEntry time_heap_remove(TimeHeap *heap, size_t index);

/* Removes the earliest. */
static inline TimeEntry time_heap_pop(TimeHeap *heap)
{
    return time_heap_remove(heap, 0);
}

/* The time of the earliest entry, or NEVER. */
static inline Nanos time_heap_earliest(const TimeHeap *heap)
{
    return heap->count > 0 ? heap->entries[0].when : NEVER;
}
