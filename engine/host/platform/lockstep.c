#include "engine/host/platform/lockstep.h"

#include <stdlib.h>

#include "engine/base/memory.h"
#include "engine/base/random.h"
#include "engine/host/platform/fiber.h"

typedef struct Lockstep Lockstep;

typedef enum { BUSY, PARKED, WORKING } Wait;

typedef struct FiberThread {
    Thread thread;
    Nanos when;        /* it is due */
    uint64_t tie;      /* random; of two that are due together, the lower goes first */
    uint32_t position; /* in the heap, from 1; 0 if it is not due at all */
    Wait wait;
    bool woken, urgent;
    /* A stream for each thread, so that one thread's extra wait leaves the others' ties alone. */
    Random ties;
    Fiber *fiber;
    Lockstep *clock;
    struct FiberThread *next;
} FiberThread;

struct Lockstep {
    Clock clock;
    Nanos now, until;
    uint64_t turn, seed;
    bool held, reader_wanted;

    FiberThread **heap; /* a binary heap from index 1, earliest first */
    uint32_t due, thread_count;
    size_t heap_capacity;
    FiberThread *all, *current;
    FiberThread *stalled; /* in the middle of its turn, waiting for the reader */
    Fiber *reader;

    struct {
        uint64_t turn;
        Nanos t;
        void (*callback)(void *context);
        void *context;
    } alarm;
    struct {
        void (*inspect)(void *context);
        void *context;
    } inspector;
};

static const uint64_t NO_ALARM = UINT64_MAX;
static const uint64_t TIE_STREAMS = UINT64_C(1) << 32;

static bool earlier(const FiberThread *a, const FiberThread *b)
{
    return a->when != b->when ? a->when < b->when : a->tie < b->tie;
}

static void put_at(Lockstep *clock, FiberThread *entry, uint32_t position)
{
    clock->heap[position] = entry;
    entry->position = position;
}

static void sift_up(Lockstep *clock, FiberThread *entry, uint32_t position)
{
    for (; position > 1 && earlier(entry, clock->heap[position / 2]); position /= 2)
        put_at(clock, clock->heap[position / 2], position);
    put_at(clock, entry, position);
}

static FiberThread *pop_earliest(Lockstep *clock)
{
    FiberThread *first = clock->heap[1];
    FiberThread *last = clock->heap[clock->due--];
    uint32_t position = 1;
    for (uint32_t child = 2; child <= clock->due; child *= 2) {
        if (child < clock->due && earlier(clock->heap[child + 1], clock->heap[child]))
            child++;
        if (!earlier(clock->heap[child], last))
            break;
        put_at(clock, clock->heap[child], position);
        position = child;
    }
    put_at(clock, last, position);
    first->position = 0;
    return first;
}

/* Puts a thread on the heap, or moves it to an earlier time. */
static void make_due(FiberThread *entry, Nanos when)
{
    Lockstep *clock = entry->clock;
    if (entry->position != 0 && entry->when <= when)
        return;
    entry->when = when;
    entry->tie = entry->urgent ? 0 : random_next(&entry->ties) | 1;
    sift_up(clock, entry, entry->position != 0 ? entry->position : ++clock->due);
}

static Nanos next_due(const Lockstep *clock)
{
    return clock->due > 0 ? clock->heap[1]->when : NEVER;
}

/* Begins the next turn and returns whose it is, or NULL if it is the reader's. */
static FiberThread *next_turn(Lockstep *clock)
{
    if (clock->reader_wanted)
        return NULL;
    while (clock->turn >= clock->alarm.turn) {
        const Nanos t = nanos_min(clock->alarm.t, next_due(clock));
        if (t > clock->until)
            return NULL;
        clock->now = nanos_max(clock->now, t);
        clock->alarm.turn = NO_ALARM;
        clock->alarm.callback(clock->alarm.context);
    }
    if (clock->inspector.inspect && next_due(clock) > clock->now)
        clock->inspector.inspect(clock->inspector.context);
    if (clock->due == 0 || next_due(clock) > (clock->held ? clock->now : clock->until))
        return NULL;
    clock->turn++;
    clock->current = pop_earliest(clock);
    clock->now = nanos_max(clock->now, clock->current->when);
    return clock->current;
}

static void end_turn(FiberThread *self, Nanos when)
{
    Lockstep *clock = self->clock;
    if (when != NEVER)
        make_due(self, nanos_max(when, clock->now));
    const FiberThread *next = next_turn(clock);
    if (next != self)
        fiber_switch(self->fiber, next ? next->fiber : clock->reader);
}

static void wait_until(FiberThread *self, Wait wait, Nanos deadline)
{
    if (!self->woken) {
        self->wait = wait;
        end_turn(self, deadline);
        self->wait = BUSY;
    }
    self->woken = false;
}

static void park(Thread *self, Nanos deadline)
{
    wait_until((FiberThread *)self, PARKED, deadline);
}

static Nanos work(Thread *thread, Nanos duration, bool burn)
{
    (void)burn;
    FiberThread *self = (FiberThread *)thread;
    const Nanos deadline = nanos_after(self->clock->now, duration);
    if (!atomic_load_explicit(&thread->interrupted, memory_order_relaxed))
        wait_until(self, WORKING, deadline);
    return nanos_max(deadline - self->clock->now, 0);
}

static void spend(Thread *thread, Nanos cost)
{
    FiberThread *self = (FiberThread *)thread;
    end_turn(self, nanos_after(self->clock->now, cost));
}

static void back_off(Thread *self, uint32_t attempt, Nanos pause)
{
    (void)attempt;
    spend(self, pause);
}

/* This does not end the turn: the same thread goes on afterwards, as if the reader had kept up. */
static void await_reader(Thread *thread, const _Atomic uint64_t *progress, uint64_t goal)
{
    FiberThread *self = (FiberThread *)thread;
    while (atomic_load(progress) < goal) {
        self->clock->stalled = self;
        lockstep_return_to_reader(&self->clock->clock);
        fiber_switch(self->fiber, self->clock->reader);
    }
}

static void reader_progressed(Clock *clock)
{
    (void)clock;
}

static void wake(Thread *thread)
{
    FiberThread *entry = (FiberThread *)thread;
    entry->woken = true;
    if (entry->wait != BUSY)
        make_due(entry, entry->clock->now);
}

static void interrupt(Thread *thread)
{
    FiberThread *entry = (FiberThread *)thread;
    atomic_store_explicit(&thread->interrupted, true, memory_order_relaxed);
    if (entry->wait == WORKING)
        make_due(entry, entry->clock->now);
}

static Nanos now(Clock *clock)
{
    return ((Lockstep *)clock)->now;
}

static bool start(Clock *base, const ThreadSpec *spec, Thread **thread)
{
    Lockstep *clock = (Lockstep *)base;
    Fiber *fiber = fiber_new(spec->body, spec->argument);
    if (!fiber)
        return false;
    FiberThread *entry = memory_alloc(1, sizeof *entry);
    entry->thread.calls = base->calls;
    entry->urgent = spec->urgent;
    entry->ties = random_stream(clock->seed, TIE_STREAMS + clock->thread_count++);
    entry->fiber = fiber;
    entry->clock = clock;
    entry->next = clock->all;
    clock->all = entry;
    clock->heap = memory_reserve(clock->heap, &clock->heap_capacity, clock->thread_count + 1,
                                 sizeof(FiberThread *));
    *thread = &entry->thread;
    make_due(entry, clock->now);
    return true;
}

static void hold(Clock *clock, bool held)
{
    ((Lockstep *)clock)->held = held;
}

static void destroy(Clock *base)
{
    Lockstep *clock = (Lockstep *)base;
    while (clock->all) {
        FiberThread *entry = clock->all;
        clock->all = entry->next;
        fiber_free(entry->fiber);
        free(entry);
    }
    fiber_free(clock->reader);
    free(clock->heap);
    free(clock);
}

Clock *lockstep_new(uint64_t seed, Nanos epoch)
{
    static const ClockCalls calls = {
        .now = now,
        .start = start,
        .hold = hold,
        .free = destroy,
        .park = park,
        .work = work,
        .spend = spend,
        .spend_locked = spend,
        .back_off = back_off,
        .await_reader = await_reader,
        .reader_progressed = reader_progressed,
        .wake = wake,
        .interrupt = interrupt,
    };
    Lockstep *clock = memory_alloc(1, sizeof *clock);
    clock->clock.calls = &calls;
    clock->now = epoch;
    clock->seed = seed;
    clock->reader = fiber_for_this_thread();
    clock->alarm.turn = NO_ALARM;
    return &clock->clock;
}

bool lockstep_run(Clock *clock, Nanos until)
{
    Lockstep *lockstep = (Lockstep *)clock;
    lockstep->until = nanos_max(until, lockstep->now);
    lockstep->reader_wanted = false;
    const FiberThread *next = lockstep->stalled ? lockstep->stalled : next_turn(lockstep);
    lockstep->stalled = NULL;
    if (next)
        fiber_switch(lockstep->reader, next->fiber);
    if (!lockstep->reader_wanted && !lockstep->held && until != NEVER)
        lockstep->now = lockstep->until;
    return lockstep->reader_wanted;
}

void lockstep_return_to_reader(Clock *clock)
{
    ((Lockstep *)clock)->reader_wanted = true;
}

uint64_t lockstep_turn(Clock *clock)
{
    return ((Lockstep *)clock)->turn;
}

void lockstep_set_alarm(Clock *clock, uint64_t turn, Nanos t, void (*callback)(void *context),
                        void *context)
{
    Lockstep *lockstep = (Lockstep *)clock;
    lockstep->alarm.turn = turn;
    lockstep->alarm.t = t;
    lockstep->alarm.callback = callback;
    lockstep->alarm.context = context;
}

void lockstep_set_inspector(Clock *clock, void (*inspect)(void *context), void *context)
{
    Lockstep *lockstep = (Lockstep *)clock;
    lockstep->inspector.inspect = inspect;
    lockstep->inspector.context = context;
}

void lockstep_shuffle(Clock *clock)
{
    Lockstep *lockstep = (Lockstep *)clock;
    if (lockstep->current->urgent) /* it races with no one, and may be holding the clock */
        return;
    /* Mostly no delay or a tiny one; now and then as long as a whole wake-up of another thread. */
    const uint32_t scale = random_below(&lockstep->current->ties, 32);
    if (scale < 16)
        end_turn(lockstep->current,
                 lockstep->now + random_below(&lockstep->current->ties, 1U << scale));
}
