#include "engine/sched/gpool.h"

#include <stdlib.h>

enum { BATCH = 128, LARGEST_CHUNK = 16 << 20 };

/* Batches of Gs are cut from chunks, each twice the size of the one before. */
typedef struct Chunk {
    struct Chunk *previous;
    size_t used, size;
    uint8_t gs[];
} Chunk;

void gpool_init(Sched *sched)
{
    const size_t size = offsetof(G, loops) + sched->scenario->loops * sizeof(uint32_t);
    sched->g_size = (size + alignof(G) - 1) / alignof(G) * alignof(G);
}

void gpool_destroy(Sched *sched)
{
    for (Chunk *chunk = sched->chunks; chunk;) {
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

static G *new_batch(M *m)
{
    Sched *sched = m->sched;
    const size_t bytes = BATCH * sched->g_size;
    /* The lock comes first: a thread may be ended while it waits, and must own no memory then. */
    lock_acquire(&sched->pool_lock, m->thread);
    Chunk *chunk = sched->chunks;
    if (!chunk || chunk->used == chunk->size)
        sched->chunks = chunk = new_chunk(chunk, bytes);
    uint8_t *gs = chunk->gs + chunk->used;
    chunk->used += bytes;
    lock_release(&sched->pool_lock);

    G *list = NULL;
    for (size_t i = BATCH; i > 0; i--) {
        G *g = (G *)(void *)(gs + (i - 1) * sched->g_size);
        g->link = list;
        list = g;
    }
    return list;
}

/* A spare batch is a list through `link`, whose first G's `parent` is the next batch. */
static G *spare_batch(M *m)
{
    Sched *sched = m->sched;
    lock_acquire(&sched->pool_lock, m->thread);
    G *list = sched->spare_batches;
    if (list)
        sched->spare_batches = list->parent;
    lock_release(&sched->pool_lock);
    return list;
}

G *gfget(M *m)
{
    G *g = m->free_gs;
    if (!g)
        g = spare_batch(m);
    if (!g)
        g = new_batch(m);
    m->free_gs = g->link;
    if (m->freed_lately > 0)
        m->freed_lately--;
    return g;
}

void gfput(M *m, G *g)
{
    g->link = m->free_gs;
    m->free_gs = g;
    if (++m->freed_lately < BATCH)
        return;
    /* More die here than are born here: pass them on. */
    Sched *sched = m->sched;
    lock_acquire(&sched->pool_lock, m->thread);
    g->parent = sched->spare_batches;
    sched->spare_batches = g;
    lock_release(&sched->pool_lock);
    m->free_gs = NULL;
    m->freed_lately = 0;
}
