/* head, tail and runnext are sequentially consistent. The ring itself would do with acquire and
 * release, but parking needs more: one thread adds work and then looks for idle Ps, while another
 * makes its P idle and then looks for work, and one of them must see the other (see wakep).
 * The slots are relaxed: a write to `tail` publishes them, and one to `head` frees them. */
#include "engine/sched/runq.h"

#include <stdlib.h>

#include "engine/base/memory.h"

void runq_init(RunQueue *queue, uint32_t size, Clock *shuffler)
{
    *queue = (RunQueue){.size = size, .shuffler = shuffler};
    queue->slots = memory_alloc(size, sizeof(_Atomic(G *)));
}

void runq_destroy(RunQueue *queue)
{
    free(queue->slots);
}

static G *slot_get(const RunQueue *queue, uint32_t counter)
{
    return atomic_load_explicit(&queue->slots[counter & (queue->size - 1)], memory_order_relaxed);
}

static void slot_set(RunQueue *queue, uint32_t counter, G *g)
{
    atomic_store_explicit(&queue->slots[counter & (queue->size - 1)], g, memory_order_relaxed);
}

/* Copies first and claims afterwards: once `head` has moved, the owner may refill the slots. If
 * someone else moved it first, the copies may be anything, and are thrown away. */
static bool claim(RunQueue *queue, uint32_t head, uint32_t count, G **batch)
{
    for (uint32_t i = 0; i < count; i++)
        batch[i] = slot_get(queue, head + i);
    race_point(queue->shuffler);
    const bool won = atomic_compare_exchange_strong(&queue->head, &head, head + count);
    race_point(queue->shuffler);
    return won;
}

bool runq_push(RunQueue *queue, G *const *gs, uint32_t count)
{
    const uint32_t tail = queue->tail;
    if (tail - queue->head + count > queue->size)
        return false;
    race_point(queue->shuffler);
    for (uint32_t i = 0; i < count; i++)
        slot_set(queue, tail + i, gs[i]);
    race_point(queue->shuffler);
    queue->tail = tail + count;
    return true;
}

G *runq_swap_next(RunQueue *queue, G *g)
{
    race_point(queue->shuffler);
    return atomic_exchange(&queue->runnext, g);
}

G *runq_pop(RunQueue *queue)
{
    for (;;) {
        const uint32_t head = queue->head;
        G *g = NULL;
        if (head == queue->tail || claim(queue, head, 1, &g))
            return g;
    }
}

uint32_t runq_take_half_if_full(RunQueue *queue, G **batch)
{
    const uint32_t head = queue->head;
    const uint32_t half = queue->size / 2;
    return queue->tail - head == queue->size && claim(queue, head, half, batch) ? half : 0;
}

uint32_t runqgrab(RunQueue *victim, G **batch, uint32_t *had)
{
    for (;;) {
        const uint32_t head = victim->head;
        race_point(victim->shuffler);
        const uint32_t length = victim->tail - head;
        if (length > victim->size)
            continue; /* the two were read too far apart */
        const uint32_t count = length - length / 2;
        *had = length;
        if (count == 0 || claim(victim, head, count, batch))
            return count;
    }
}

bool runq_claim_next(RunQueue *queue, G *g)
{
    race_point(queue->shuffler);
    return atomic_compare_exchange_strong(&queue->runnext, &g, NULL);
}

uint32_t runq_length(const RunQueue *queue)
{
    const uint32_t head = queue->head;
    return queue->tail - head;
}

bool runqempty(const RunQueue *queue)
{
    /* The owner may move a G from runnext to the ring, and empty runnext, between our reads. The
     * move changes `tail`. */
    for (;;) {
        const uint32_t head = queue->head;
        const uint32_t tail = queue->tail;
        race_point(queue->shuffler);
        const bool no_next = queue->runnext == NULL;
        if (tail == queue->tail)
            return head == tail && no_next;
    }
}

uint32_t runq_take_share(RunQueue *victim, G **batch, uint32_t percent, uint32_t most,
                         uint32_t *had)
{
    for (;;) {
        const uint32_t head = victim->head;
        race_point(victim->shuffler);
        *had = victim->tail - head;
        const uint32_t share = (*had * percent + 99) / 100;
        const uint32_t count = share < most ? share : most;
        if (*had <= victim->size && (count == 0 || claim(victim, head, count, batch)))
            return count;
    }
}

G *runq_take_middle(RunQueue *victim)
{
    const uint32_t length = runq_length(victim);
    if (length < 2)
        return NULL;
    const uint32_t head = victim->head;
    G *middle = slot_get(victim, head + length / 2);
    for (uint32_t i = length / 2; i > 0; i--)
        slot_set(victim, head + i, slot_get(victim, head + i - 1));
    victim->head = head + 1;
    return middle;
}
