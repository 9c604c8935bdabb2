/* The ring, on its own. */
#include "tests/sched/common.h"

#include <pthread.h>
#include <sched.h>

#include "engine/base/memory.h"
#include "engine/sched/runq.h"

enum { SLOTS = 8, RACE_SLOTS = 4, RACE_GS = 100000, THIEVES = 3 };

typedef struct {
    RunQueue queue;
    G *gs; /* by id */
    G *batch[SLOTS];
} Ring;

static Ring ring_new(uint32_t slots, uint32_t gs)
{
    Ring ring = {.gs = memory_alloc(gs + 1, sizeof(G))};
    runq_init(&ring.queue, slots, NULL);
    for (GId id = 1; id <= gs; id++)
        ring.gs[id].id = id;
    return ring;
}

static void ring_free(Ring *ring)
{
    runq_destroy(&ring->queue);
    free(ring->gs);
}

static int set_up(void **state)
{
    const Ring ring = ring_new(SLOTS, 2 * SLOTS);
    *state = memory_copy(&ring, sizeof ring);
    return 0;
}

static int tear_down(void **state)
{
    ring_free(*state);
    free(*state);
    return 0;
}

static void put_ids(Ring *ring, GId first, GId last)
{
    for (GId id = first; id <= last; id++)
        assert_true(runq_push(&ring->queue, (G *[]){&ring->gs[id]}, 1));
}

/* Empties it. */
static void assert_holds(Ring *ring, const char *expected)
{
    GId ids[SLOTS];
    Event held = {.gs = ids};
    for (const G *g = runq_pop(&ring->queue); g; g = runq_pop(&ring->queue))
        ids[held.count++] = g->id;
    assert_moves(&held, expected);
}

TEST_WITH(a_full_ring_refuses_more_even_as_its_counters_wrap, set_up, tear_down)
{
    Ring *ring = *state;
    ring->queue.head = ring->queue.tail = UINT32_MAX - 2;
    put_ids(ring, 1, SLOTS);
    assert_false(runq_push(&ring->queue, (G *[]){&ring->gs[SLOTS + 1]}, 1));
    assert_holds(ring, "1,2,3,4,5,6,7,8");
}

TEST_WITH(a_thief_takes_the_oldest_half_rounded_up, set_up, tear_down)
{
    Ring *ring = *state;
    uint32_t had = 0;
    put_ids(ring, 1, 5);
    assert_int_equal(runqgrab(&ring->queue, ring->batch, &had), 3);
    assert_int_equal(had, 5);
    assert_int_equal(ring->batch[0]->id, 1);
    assert_int_equal(ring->batch[2]->id, 3);
    assert_holds(ring, "4,5");
}

TEST_WITH(only_a_full_ring_gives_up_its_oldest_half, set_up, tear_down)
{
    Ring *ring = *state;
    put_ids(ring, 1, SLOTS - 1);
    assert_int_equal(runq_take_half_if_full(&ring->queue, ring->batch), 0);
    put_ids(ring, SLOTS, SLOTS);
    assert_int_equal(runq_take_half_if_full(&ring->queue, ring->batch), SLOTS / 2);
    assert_holds(ring, "5,6,7,8");
}

TEST_WITH(runnext_counts_as_work_and_is_claimed_once, set_up, tear_down)
{
    Ring *ring = *state;
    assert_null(runq_swap_next(&ring->queue, &ring->gs[1]));
    assert_false(runqempty(&ring->queue));
    assert_ptr_equal(runq_swap_next(&ring->queue, &ring->gs[2]), &ring->gs[1]);
    assert_false(runq_claim_next(&ring->queue, &ring->gs[1]));
    assert_true(runq_claim_next(&ring->queue, &ring->gs[2]));
    assert_true(runqempty(&ring->queue));
}

TEST_WITH(the_middle_is_taken_only_from_two_or_more, set_up, tear_down)
{
    Ring *ring = *state;
    put_ids(ring, 1, 1);
    assert_null(runq_take_middle(&ring->queue));
    put_ids(ring, 2, 5);
    assert_int_equal(runq_take_middle(&ring->queue)->id, 3);
    assert_int_equal(runq_take_middle(&ring->queue)->id, 4);
    assert_holds(ring, "1,2,5");
}

typedef struct {
    Ring ring;
    atomic_bool over;
    _Atomic uint32_t stolen;
} Race;

/* A plain write, so that ThreadSanitizer objects unless the queue has handed g over properly. */
static void count_runs(G **gs, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        gs[i]->n++;
}

static void *steal_until_over(void *argument)
{
    Race *race = argument;
    RunQueue *queue = &race->ring.queue;
    for (uint32_t round = 0; !race->over; round++) {
        G *batch[RACE_SLOTS];
        uint32_t had = 0;
        uint32_t count = round % 8 == 0 ? runq_take_share(queue, batch, 100, UINT32_MAX, &had)
                                        : runqgrab(queue, batch, &had);
        if (count == 0 && (batch[0] = queue->runnext) && runq_claim_next(queue, batch[0]))
            count = 1;
        count_runs(batch, count);
        race->stolen += count;
    }
    return NULL;
}

static void own(Ring *ring, GId id)
{
    G *g = &ring->gs[id];
    g->n = 0;
    g = id % 3 == 0 ? runq_swap_next(&ring->queue, g) : g;
    while (g && !runq_push(&ring->queue, &g, 1))
        count_runs(ring->batch, runq_take_half_if_full(&ring->queue, ring->batch));
    if (id % 2 == 0 && (g = runq_pop(&ring->queue)))
        count_runs(&g, 1);
}

TEST(an_owner_and_three_thieves_take_every_goroutine_exactly_once)
{
    Race race = {.ring = ring_new(RACE_SLOTS, RACE_GS)};
    pthread_t thieves[THIEVES];
    for (size_t i = 0; i < THIEVES; i++)
        assert_int_equal(pthread_create(&thieves[i], NULL, steal_until_over, &race), 0);
    for (GId id = 1; id <= RACE_GS; id++) {
        own(&race.ring, id);
        /* However few the cores, the thieves get their share. */
        while ((id % (RACE_GS / 10) == 1 || id == RACE_GS) && !runqempty(&race.ring.queue))
            sched_yield();
    }
    race.over = true;
    for (size_t i = 0; i < THIEVES; i++)
        pthread_join(thieves[i], NULL);
    assert_true(race.stolen > 0);
    for (GId id = 1; id <= RACE_GS; id++)
        assert_int_equal(race.ring.gs[id].n, 1);
    ring_free(&race.ring);
}
