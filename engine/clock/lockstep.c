#include "engine/clock/lockstep.h"

#include <stdlib.h>

#include "engine/base/memory.h"
#include "engine/base/random.h"
#include "engine/clock/fiber.h"

typedef struct Lockstep Lockstep;

typedef enum { BUSY, PARKED, WORKING } Wait;

typedef struct Strand {
    Thread thread;
    Nanos when; /* it is due */
    uint64_t tie;
    uint32_t position; /* in the agenda, from 1; 0 if it is not due at all */
    Wait wait;
    bool woken, urgent;
    /* A stream for each thread, so that one thread's extra wait leaves the others' ties alone. */
    Random ties;
    Fiber *fiber;
    Lockstep *clock;
    struct Strand *next;
} Strand;

struct Lockstep {
    Clock clock;
    Nanos now, until;
    uint64_t turn, seed;
    bool held, host_wanted;

    Strand **agenda; /* a binary heap from index 1, earliest first */
    uint32_t due, strand_count;
    size_t agenda_capacity;
    Strand *all, *current;
    Strand *stalled; /* in the middle of its turn, waiting for the host */
    Fiber *host;

    struct {
        uint64_t turn;
        Nanos t;
        void (*ring)(void *context);
        void *context;
    } alarm;
    struct {
        void (*inspect)(void *context);
        void *context;
    } inspector;
};

static const uint64_t NO_ALARM = UINT64_MAX;
static const uint64_t TIE_STREAMS = UINT64_C(1) << 32;

static bool earlier(const Strand *a, const Strand *b)
{
    return a->when != b->when ? a->when < b->when : a->tie < b->tie;
}

static void seat(Lockstep *clock, Strand *strand, uint32_t position)
{
    clock->agenda[position] = strand;
    strand->position = position;
}

static void sift_up(Lockstep *clock, Strand *strand, uint32_t position)
{
    for (; position > 1 && earlier(strand, clock->agenda[position / 2]); position /= 2)
        seat(clock, clock->agenda[position / 2], position);
    seat(clock, strand, position);
}

static Strand *pop_earliest(Lockstep *clock)
{
    Strand *first = clock->agenda[1];
    Strand *last = clock->agenda[clock->due--];
    uint32_t position = 1;
    for (uint32_t child = 2; child <= clock->due; child *= 2) {
        if (child < clock->due && earlier(clock->agenda[child + 1], clock->agenda[child]))
            child++;
        if (!earlier(clock->agenda[child], last))
            break;
        seat(clock, clock->agenda[child], position);
        position = child;
    }
    seat(clock, last, position);
    first->position = 0;
    return first;
}

/* Puts a strand on the agenda, or moves it to an earlier time. */
static void book(Strand *strand, Nanos when)
{
    Lockstep *clock = strand->clock;
    if (strand->position != 0 && strand->when <= when)
        return;
    strand->when = when;
    strand->tie = strand->urgent ? 0 : random_next(&strand->ties) | 1;
    sift_up(clock, strand, strand->position != 0 ? strand->position : ++clock->due);
}

static Nanos next_due(const Lockstep *clock)
{
    return clock->due > 0 ? clock->agenda[1]->when : NEVER;
}

/* Begins the next turn and returns whose it is, or NULL if it is the host's. */
static Strand *next_turn(Lockstep *clock)
{
    if (clock->host_wanted)
        return NULL;
    while (clock->turn >= clock->alarm.turn) {
        const Nanos t = nanos_min(clock->alarm.t, next_due(clock));
        if (t > clock->until)
            return NULL;
        clock->now = nanos_max(clock->now, t);
        clock->alarm.turn = NO_ALARM;
        clock->alarm.ring(clock->alarm.context);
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

static void end_turn(Strand *self, Nanos when)
{
    Lockstep *clock = self->clock;
    if (when != NEVER)
        book(self, nanos_max(when, clock->now));
    const Strand *next = next_turn(clock);
    if (next != self)
        fiber_switch(self->fiber, next ? next->fiber : clock->host);
}

static void wait_until(Strand *self, Wait wait, Nanos deadline)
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
    wait_until((Strand *)self, PARKED, deadline);
}

static Nanos work(Thread *thread, Nanos duration, bool burn)
{
    (void)burn;
    Strand *self = (Strand *)thread;
    const Nanos deadline = nanos_after(self->clock->now, duration);
    if (!atomic_load_explicit(&thread->interrupted, memory_order_relaxed))
        wait_until(self, WORKING, deadline);
    return nanos_max(deadline - self->clock->now, 0);
}

static void spend(Thread *thread, Nanos cost)
{
    Strand *self = (Strand *)thread;
    end_turn(self, nanos_after(self->clock->now, cost));
}

static void relax(Thread *self, uint32_t attempt, Nanos pause)
{
    (void)attempt;
    spend(self, pause);
}

/* This is no turn: the same thread goes on afterwards, as if the host had kept up. */
static void await_host(Thread *thread, const _Atomic uint64_t *progress, uint64_t goal)
{
    Strand *self = (Strand *)thread;
    while (atomic_load(progress) < goal) {
        self->clock->stalled = self;
        lockstep_want_host(&self->clock->clock);
        fiber_switch(self->fiber, self->clock->host);
    }
}

static void host_progressed(Clock *clock)
{
    (void)clock;
}

static void wake(Thread *thread)
{
    Strand *strand = (Strand *)thread;
    strand->woken = true;
    if (strand->wait != BUSY)
        book(strand, strand->clock->now);
}

static void interrupt(Thread *thread)
{
    Strand *strand = (Strand *)thread;
    atomic_store_explicit(&thread->interrupted, true, memory_order_relaxed);
    if (strand->wait == WORKING)
        book(strand, strand->clock->now);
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
    Strand *strand = memory_alloc(1, sizeof *strand);
    strand->thread.calls = base->calls;
    strand->urgent = spec->urgent;
    strand->ties = random_stream(clock->seed, TIE_STREAMS + clock->strand_count++);
    strand->fiber = fiber;
    strand->clock = clock;
    strand->next = clock->all;
    clock->all = strand;
    clock->agenda = memory_reserve(clock->agenda, &clock->agenda_capacity, clock->strand_count + 1,
                                   sizeof(Strand *));
    *thread = &strand->thread;
    book(strand, clock->now);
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
        Strand *strand = clock->all;
        clock->all = strand->next;
        fiber_free(strand->fiber);
        free(strand);
    }
    fiber_free(clock->host);
    free(clock->agenda);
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
        .dally = spend,
        .relax = relax,
        .await_host = await_host,
        .host_progressed = host_progressed,
        .wake = wake,
        .interrupt = interrupt,
    };
    Lockstep *clock = memory_alloc(1, sizeof *clock);
    clock->clock.calls = &calls;
    clock->now = epoch;
    clock->seed = seed;
    clock->host = fiber_new_host();
    clock->alarm.turn = NO_ALARM;
    return &clock->clock;
}

bool lockstep_run(Clock *clock, Nanos until)
{
    Lockstep *lockstep = (Lockstep *)clock;
    lockstep->until = nanos_max(until, lockstep->now);
    lockstep->host_wanted = false;
    const Strand *next = lockstep->stalled ? lockstep->stalled : next_turn(lockstep);
    lockstep->stalled = NULL;
    if (next)
        fiber_switch(lockstep->host, next->fiber);
    if (!lockstep->host_wanted && !lockstep->held && until != NEVER)
        lockstep->now = lockstep->until;
    return lockstep->host_wanted;
}

void lockstep_want_host(Clock *clock)
{
    ((Lockstep *)clock)->host_wanted = true;
}

uint64_t lockstep_turn(Clock *clock)
{
    return ((Lockstep *)clock)->turn;
}

void lockstep_set_alarm(Clock *clock, uint64_t turn, Nanos t, void (*ring)(void *context),
                        void *context)
{
    Lockstep *lockstep = (Lockstep *)clock;
    lockstep->alarm.turn = turn;
    lockstep->alarm.t = t;
    lockstep->alarm.ring = ring;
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
