#include "engine/sched/queues.h"

#include "engine/base/fatal.h"
#include "engine/sched/idle.h"

static void spill(M *m, P *p, uint32_t count, SpillReason why)
{
    sched_lock(m);
    emit_batch(m, p, count, (Event){.kind = EV_SPILL, .how = (uint8_t)why});
    for (uint32_t i = 0; i < count; i++)
        push_global(m->sched, p->batch[i]);
    sched_unlock(m);
}

/* The ring is full. Moving half of it at once, instead of g alone, makes the lock rare. */
static bool runqputslow(M *m, P *p, G *g)
{
    const uint32_t half = runq_take_half_if_full(&p->runq, p->batch);
    if (half == 0)
        return false;
    p->batch[half] = g;
    spill(m, p, half + 1, SPILL_FULL);
    return true;
}

void runqput(M *m, P *p, G *g, bool next)
{
    variant_lock_queue(m, p);
    G *for_ring = next ? runq_swap_next(&p->runq, g) : g;
    while (for_ring && !runq_push(&p->runq, &for_ring, 1) && !runqputslow(m, p, for_ring))
        continue; /* a thief made room just as we tried to spill */
    variant_unlock_queue(m, p);
}

void runqputbatch(M *m, uint32_t count)
{
    if (count == 0)
        return;
    variant_lock_queue(m, m->p);
    REQUIRE(runq_push(&m->p->runq, m->p->batch, count));
    variant_unlock_queue(m, m->p);
}

Found runqget(M *m)
{
    RunQueue *queue = &m->p->runq;
    variant_lock_queue(m, m->p);
    Found found = {.g = queue->runnext, .from = FROM_RUNNEXT};
    if (!found.g || !runq_claim_next(queue, found.g))
        found = (Found){.g = runq_pop(queue), .from = FROM_LOCAL};
    variant_unlock_queue(m, m->p);
    return found;
}

static uint32_t smaller(uint32_t a, uint32_t b)
{
    return a < b ? a : b;
}

static Found take_global(M *m, uint32_t most)
{
    Sched *sched = m->sched;
    if (sched->runqsize == 0)
        return (Found){0};

    sched_lock(m);
    const uint32_t size = sched->runqsize;
    const uint32_t count = smaller(smaller(most, size), size / (uint32_t)sched->settings.procs + 1);
    G *first = gqueue_pop(&sched->runq);
    for (uint32_t i = 1; i < count; i++)
        m->p->batch[i - 1] = gqueue_pop(&sched->runq);
    atomic_store_explicit(&sched->runqsize, size - count, memory_order_relaxed);
    sched_unlock(m);

    if (count > 1) {
        emit_batch(m, m->p, count - 1, (Event){.kind = EV_REFILL});
        runqputbatch(m, count - 1);
        wakep(m); /* on their way they were in no queue, and a last look may have missed them */
    }
    return (Found){.g = first, .from = FROM_GLOBAL};
}

Found globrunqget(M *m)
{
    return take_global(m, 1);
}

Found globrunqgetbatch(M *m)
{
    return take_global(m, m->p->runq.size / 2);
}

void runqdrain(M *director, P *p)
{
    uint32_t count = 0;
    G *next = runq_swap_next(&p->runq, NULL);
    if (next)
        p->batch[count++] = next;
    while (runq_length(&p->runq) > 0)
        p->batch[count++] = runq_pop(&p->runq);
    if (count > 0)
        spill(director, p, count, SPILL_REMOVED);
}
