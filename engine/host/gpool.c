/* Memory for Gs, and the limits on their number. Each M keeps the dead ones that it has seen, so
 * that most spawns take no lock. */
#include <stdlib.h>

#include "engine/host/host.h"

enum { BATCH = 128, LARGEST_CHUNK = 16 << 20 };

/* Batches of Gs are cut from chunks, each twice the size of the one before. */
typedef struct Chunk {
    struct Chunk *previous;
    size_t used, size;
    uint8_t gs[];
} Chunk;

void gpool_destroy(Host *host)
{
    for (Chunk *chunk = host->chunks; chunk;) {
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
    Host *host = host_of(m);
    const size_t bytes = BATCH * host->g_size;
    /* The lock comes first: a thread may be ended while it waits, and must own no memory then. */
    lock_acquire(&host->pool_lock, m->thread);
    Chunk *chunk = host->chunks;
    if (!chunk || chunk->used == chunk->size)
        host->chunks = chunk = new_chunk(chunk, bytes);
    uint8_t *gs = chunk->gs + chunk->used;
    chunk->used += bytes;
    lock_release(&host->pool_lock);

    G *list = NULL;
    for (size_t i = BATCH; i > 0; i--) {
        G *g = (G *)(void *)(gs + (i - 1) * host->g_size);
        g->link = list;
        list = g;
    }
    return list;
}

/* A spare batch is a list through `link`, whose first G's `parent` is the next batch. */
static G *spare_batch(M *m)
{
    Host *host = host_of(m);
    lock_acquire(&host->pool_lock, m->thread);
    G *list = host->spare_batches;
    if (list)
        host->spare_batches = list->parent;
    lock_release(&host->pool_lock);
    return list;
}

G *gfget(M *m)
{
    G *g = host_m(m)->free_gs;
    if (!g)
        g = spare_batch(m);
    if (!g)
        g = new_batch(m);
    host_m(m)->free_gs = g->link;
    if (host_m(m)->freed_lately > 0)
        host_m(m)->freed_lately--;
    return g;
}

void gfput(M *m, G *g)
{
    g->link = host_m(m)->free_gs;
    host_m(m)->free_gs = g;
    if (++host_m(m)->freed_lately < BATCH)
        return;
    /* More Gs end on this M than start on it, so others need them. */
    Host *host = host_of(m);
    lock_acquire(&host->pool_lock, m->thread);
    g->parent = host->spare_batches;
    host->spare_batches = g;
    lock_release(&host->pool_lock);
    host_m(m)->free_gs = NULL;
    host_m(m)->freed_lately = 0;
}

/* Counting the live Gs exactly would make all Ps share a counter. So each M counts those that
 * exited on it, and the counts are added up only near the limit. */
static NEVER_INLINE bool recount(M *m, uint64_t created)
{
    uint64_t finished = 0;
    for (int32_t i = 0; i < m->sched->mcount; i++)
        finished += host_m(m->sched->allm[i])->finished;
    host_of(m)->finished_at_least = finished;
    if (created > finished + MAX_GOROUTINES)
        host_hit_limit(m, 0,
                       "the run passed the limit of 10,000,000 live goroutines; start fewer, or "
                       "let them finish");
    else if (created > UINT32_MAX)
        host_hit_limit(m, 0, "the run passed the limit of 4,294,967,295 goroutines in all");
    return created <= finished + MAX_GOROUTINES && created <= UINT32_MAX;
}

bool host_allows_gs(M *m, uint64_t created)
{
    return (created <= host_of(m)->finished_at_least + MAX_GOROUTINES && created <= UINT32_MAX) ||
           recount(m, created);
}
