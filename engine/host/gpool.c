/* Memory for Gs and Sudogs, and the limits on the number of Gs. */
#include "engine/host/host.h"

G *gfget(M *m)
{
    return pool_get(&host_of(m)->gs, &host_m(m)->free_gs, m->thread);
}

void gfput(M *m, G *g)
{
    pool_put(&host_of(m)->gs, &host_m(m)->free_gs, m->thread, g);
}

Sudog *acquireSudog(M *m)
{
    return pool_get(&host_of(m)->sudogs, &host_m(m)->free_sudogs, m->thread);
}

void releaseSudog(M *m, Sudog *sudog)
{
    pool_put(&host_of(m)->sudogs, &host_m(m)->free_sudogs, m->thread, sudog);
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
