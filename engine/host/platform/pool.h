/* Memory for many small items of one size. Each thread keeps those that it has freed, so that most
 * calls take no lock. */
#pragma once

#include <stddef.h>

#include "engine/host/platform/lock.h"

/* What a free item holds. */
typedef struct FreeItem {
    struct FreeItem *next;
    struct FreeItem *next_batch; /* in the first of a spare batch */
} __attribute__((may_alias)) FreeItem;

/* A zeroed one is empty, and needs only its item_size. */
typedef struct {
    size_t item_size;
    Lock lock; /* guards the rest */
    FreeItem *spare_batches;
    struct Chunk *chunks;
} Pool;

/* One thread's share of a pool. A zeroed one is empty. */
typedef struct {
    FreeItem *items;
    uint32_t freed_lately;
} PoolCache;

enum { POOL_BATCH = 128 };

/* Frees every item, in use or not. */
void pool_destroy(Pool *pool);

void pool_refill(Pool *pool, PoolCache *cache, Thread *self);
void pool_share(Pool *pool, PoolCache *cache, Thread *self);

static inline void *pool_get(Pool *pool, PoolCache *cache, Thread *self)
{
    if (!cache->items)
        pool_refill(pool, cache, self);
    FreeItem *item = cache->items;
    cache->items = item->next;
    cache->freed_lately -= cache->freed_lately > 0;
    return item;
}

static inline void pool_put(Pool *pool, PoolCache *cache, Thread *self, void *memory)
{
    FreeItem *item = memory;
    item->next = cache->items;
    cache->items = item;
    /* If this thread frees more than it takes, others need them. */
    if (++cache->freed_lately == POOL_BATCH)
        pool_share(pool, cache, self);
}
