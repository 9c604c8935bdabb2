#include "engine/host/platform/pool.h"

#include <stdlib.h>

#include "engine/base/memory.h"

enum { LARGEST_CHUNK = 16 << 20 };

/* Batches are cut from chunks, each twice the size of the one before. */
typedef struct Chunk {
    struct Chunk *previous;
    size_t used, size;
    uint8_t items[];
} Chunk;

void pool_destroy(Pool *pool)
{
    for (Chunk *chunk = pool->chunks; chunk;) {
        Chunk *previous = chunk->previous;
        free(chunk);
        chunk = previous;
    }
}

static Chunk *new_chunk(Chunk *previous, size_t least)
{
    const size_t last = previous ? previous->size : 0;
    const size_t size = last == 0 ? least : last < LARGEST_CHUNK / 2 ? 2 * last : last;
    Chunk *chunk = memory_in_bulk(memory_resize(NULL, 1, sizeof(Chunk) + size), size);
    *chunk = (Chunk){.previous = previous, .size = size};
    return chunk;
}

static uint8_t *cut_batch(Pool *pool)
{
    const size_t bytes = POOL_BATCH * pool->item_size;
    if (!pool->chunks || pool->chunks->used == pool->chunks->size)
        pool->chunks = new_chunk(pool->chunks, bytes);
    pool->chunks->used += bytes;
    return pool->chunks->items + pool->chunks->used - bytes;
}

void pool_refill(Pool *pool, PoolCache *cache, Thread *self)
{
    /* The lock comes first: a thread may be ended while it waits, and must own no memory then. */
    lock_acquire(&pool->lock, self);
    cache->items = pool->spare_batches;
    uint8_t *fresh = cache->items ? NULL : cut_batch(pool);
    if (cache->items)
        pool->spare_batches = cache->items->next_batch;
    lock_release(&pool->lock);

    for (size_t i = POOL_BATCH; fresh && i > 0; i--) {
        FreeItem *item = (FreeItem *)(void *)(fresh + (i - 1) * pool->item_size);
        item->next = cache->items;
        cache->items = item;
    }
}

void pool_share(Pool *pool, PoolCache *cache, Thread *self)
{
    lock_acquire(&pool->lock, self);
    cache->items->next_batch = pool->spare_batches;
    pool->spare_batches = cache->items;
    lock_release(&pool->lock);
    *cache = (PoolCache){0};
}
