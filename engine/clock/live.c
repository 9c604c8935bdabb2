#include "engine/clock/live.h"

#include <pthread.h>
#include <sched.h>
#include <setjmp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/select.h>
#include <time.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "engine/base/limits.h"
#include "engine/base/memory.h"
#include "engine/base/thread.h"
#include "engine/clock/burn.h"
#include "engine/clock/dial.h"

enum { SIGNAL_NUDGE = SIGUSR2, SPINS = 3, FIRST_PAUSES = 64, YIELDS = 2000 };

/* In wall time. */
static const Nanos SMALLEST_SLEEP = 100 * MICROSECOND;
static const Nanos MOST_CREDIT = 2 * MILLISECOND;
static const Nanos LONGEST_DALLY = 20 * MILLISECOND;
static const Nanos BURN_SLICE = 20 * MICROSECOND;

typedef struct Live Live;

/* How a thread sleeps, and so how to rouse it. A condition variable is cheapest, but sleeps through
 * signals, so a thread that a SIGURG must reach sleeps in pselect instead. */
typedef enum { AWAKE, PARKED, PARKED_A_WHILE, WORKING } Posture;

typedef struct Worker {
    Thread thread;
    _Atomic Posture posture;
    atomic_bool woken, signal_sent;
    pthread_mutex_t lock;
    pthread_cond_t bell;
    pthread_t id;
    Live *clock;
    struct Worker *next;

    /* Its own. */
    Nanos debt; /* engine time spent but not yet slept; below 0 after oversleeping */
    const char *shown_activity;
    char name[16];
    ThreadSpec spec;
    jmp_buf exit;
} Worker;

struct Live {
    Clock clock;
    Dial dial;
    atomic_bool stopping;
    _Atomic int32_t awaiting_host;

    pthread_mutex_t lock; /* guards what follows */
    pthread_cond_t changed;
    Worker *workers;
    int32_t running;
};

static _Thread_local Thread *this_thread;

/* All that a handler may safely do here. The thread itself does the preempting. */
static void on_signal(int number)
{
    if (number == SIGURG && this_thread)
        this_thread->interrupted = true;
}

static void install_handlers(void)
{
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigaction(SIGURG, &action, NULL);
    sigaction(SIGNAL_NUDGE, &action, NULL);
}

/* Signals stay blocked but for the inside of a wait. Otherwise one could arrive between a thread's
 * look at its flags and its sleep, and be lost. */
static sigset_t listening_mask(void)
{
    sigset_t mask = thread_quiet_mask();
    sigdelset(&mask, SIGURG);
    sigdelset(&mask, SIGNAL_NUDGE);
    return mask;
}

static struct timespec to_timespec(Nanos nanos)
{
    return (struct timespec){.tv_sec = nanos / SECOND, .tv_nsec = nanos % SECOND};
}

/* The name costs a system call, so it is brought up to date only on the way into a long wait. */
static void show_activity(Worker *self)
{
    if (self->shown_activity == self->thread.activity)
        return;
    self->shown_activity = self->thread.activity;
    char name[48];
    (void)snprintf(name, sizeof name, "%s %s", self->name, self->thread.activity);
    name[15] = '\0';
#ifdef __APPLE__
    pthread_setname_np(name);
#else
    pthread_setname_np(pthread_self(), name);
#endif
}

static void exit_if_stopping(Worker *self)
{
    if (self->clock->stopping)
        longjmp(self->exit, 1);
}

static void await_bell(Worker *self, Nanos wall)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    const struct timespec until = to_timespec(now.tv_sec * SECOND + now.tv_nsec + wall);
    pthread_cond_timedwait(&self->bell, &self->lock, &until);
}

static void park(Thread *thread, Nanos deadline)
{
    Worker *self = (Worker *)thread;
    show_activity(self);
    self->debt = 0;
    pthread_mutex_lock(&self->lock);
    self->posture = deadline == NEVER ? PARKED : PARKED_A_WHILE;
    while (!atomic_exchange(&self->woken, false) && !self->clock->stopping) {
        const Reading time = dial_read(&self->clock->dial);
        if (time.now >= deadline)
            break;
        if (time.rate == 0 || deadline == NEVER)
            pthread_cond_wait(&self->bell, &self->lock);
        else
            await_bell(self, dial_to_wall(deadline - time.now, time.rate));
    }
    self->posture = AWAKE;
    pthread_mutex_unlock(&self->lock);
    exit_if_stopping(self);
}

/* Sleeps with the signals let in: for that much wall time, or NEVER. */
static void listen_for(Worker *self, Nanos wall)
{
    const sigset_t mask = listening_mask();
    const struct timespec timeout = to_timespec(wall);
    show_activity(self);
    self->signal_sent = false;
    pselect(0, NULL, NULL, NULL, wall == NEVER ? NULL : &timeout, &mask);
}

static bool disturbed(Worker *self, bool by_signal)
{
    exit_if_stopping(self);
    return (self->woken && atomic_exchange(&self->woken, false)) ||
           (by_signal && self->thread.interrupted);
}

/* Sleeps off the debt, and any pause. What it oversleeps is credited to the next sleep, or every
 * short task would run tens of microseconds late. */
static void repay(Worker *self, bool until_signal)
{
    self->posture = WORKING;
    Reading time = dial_read(&self->clock->dial);
    const Nanos deadline = time.now + self->debt;
    while ((time.now < deadline || time.rate == 0) && !disturbed(self, until_signal)) {
        listen_for(self, time.rate == 0 ? NEVER : dial_to_wall(deadline - time.now, time.rate));
        time = dial_read(&self->clock->dial);
    }
    self->posture = AWAKE;
    self->debt =
        nanos_max(deadline - time.now, -dial_from_wall(MOST_CREDIT, self->clock->dial.last_rate));
}

static Nanos burn(Worker *self, Nanos duration)
{
    const sigset_t open = listening_mask();
    sigset_t closed;
    show_activity(self);
    pthread_sigmask(SIG_SETMASK, &open, &closed);
    while (duration > 0 && !disturbed(self, true)) {
        const Speed rate = self->clock->dial.rate;
        if (rate == 0)
            break;
        const Nanos slice = nanos_min(duration, dial_from_wall(BURN_SLICE, rate) + 1);
        burn_cpu(dial_to_wall(slice, rate));
        duration -= slice;
    }
    pthread_sigmask(SIG_SETMASK, &closed, NULL);
    return duration;
}

static Nanos work(Thread *thread, Nanos duration, bool burning)
{
    Worker *self = (Worker *)thread;
    exit_if_stopping(self);
    if (burning && self->clock->dial.rate != 0)
        return burn(self, duration);
    if (burning) {
        self->debt = nanos_min(self->debt, 0);
        repay(self, true); /* only waits for the pause to end */
        return duration;
    }
    if (self->signal_sent)
        listen_for(self, 0); /* a loop of tiny tasks might never sleep, and so never hear it */
    self->debt += duration;
    repay(self, true);
    const Nanos left = nanos_min(nanos_max(self->debt, 0), duration);
    self->debt -= left;
    return left;
}

/* Others must find the lock held for as long as it is said to be. But a pause must not catch the
 * holder, so the time is measured out on the wall clock, and whatever is left becomes a debt. */
static void dally(Thread *thread, Nanos cost)
{
    Worker *self = (Worker *)thread;
    const Reading start = dial_read(&self->clock->dial);
    self->debt += cost;
    if (start.rate == 0)
        return;
    const Nanos wall = nanos_min(dial_to_wall(cost, start.rate), LONGEST_DALLY);
    if (wall < SMALLEST_SLEEP)
        return;
    const struct timespec nap = to_timespec(wall);
    nanosleep(&nap, NULL);
    self->debt -= dial_read(&self->clock->dial).now - start.now;
}

static void spend(Thread *thread, Nanos cost)
{
    Worker *self = (Worker *)thread;
    const Speed rate = self->clock->dial.rate;
    exit_if_stopping(self);
    self->debt += cost;
    if (rate == 0 || self->debt > dial_from_wall(SMALLEST_SLEEP, rate))
        repay(self, false);
}

static void relax(Thread *thread, uint32_t attempt, Nanos pause)
{
    (void)pause;
    if (attempt < SPINS) {
#if defined(__x86_64__) || defined(__i386__)
        /* Each look takes the lock's cache line from its holder, so the looks are far apart. */
        for (uint32_t i = 0; i < (uint32_t)FIRST_PAUSES << attempt; i++)
            __builtin_ia32_pause();
#endif
        return;
    }
    exit_if_stopping((Worker *)thread);
    if (attempt < YIELDS) {
        sched_yield();
        return;
    }
    /* The holder must be waiting for a paused host. */
    const struct timespec nap = to_timespec(nanos_min(attempt - YIELDS + 1, 200) * SMALLEST_SLEEP);
    nanosleep(&nap, NULL);
}

static void await_host(Thread *thread, const _Atomic uint64_t *progress, uint64_t goal)
{
    Live *clock = ((Worker *)thread)->clock;
    pthread_mutex_lock(&clock->lock);
    clock->awaiting_host++;
    while (*progress < goal && !clock->stopping)
        pthread_cond_wait(&clock->changed, &clock->lock);
    clock->awaiting_host--;
    pthread_mutex_unlock(&clock->lock);
    exit_if_stopping((Worker *)thread);
}

static void host_progressed(Clock *base)
{
    Live *clock = (Live *)base;
    if (clock->awaiting_host == 0)
        return;
    pthread_mutex_lock(&clock->lock);
    pthread_cond_broadcast(&clock->changed);
    pthread_mutex_unlock(&clock->lock);
}

/* Makes a sleeper look at its flags and the time again. The caller has changed one of those, and
 * the sleeper sets its posture before it reads them, so one of the two sees the other's write. */
static void rouse(Worker *worker)
{
    const Posture posture = worker->posture;
    if (posture == WORKING) {
        pthread_kill(worker->id, SIGNAL_NUDGE);
    } else if (posture != AWAKE) {
        pthread_mutex_lock(&worker->lock);
        pthread_mutex_unlock(&worker->lock);
        pthread_cond_signal(&worker->bell);
    }
}

static void wake(Thread *thread)
{
    ((Worker *)thread)->woken = true;
    rouse((Worker *)thread);
}

static void interrupt(Thread *thread)
{
    pthread_kill(((Worker *)thread)->id, SIGURG);
    ((Worker *)thread)->signal_sent = true;
}

static void rouse_timed_sleepers(Live *clock)
{
    pthread_mutex_lock(&clock->lock);
    for (Worker *worker = clock->workers; worker; worker = worker->next)
        if (worker->posture != PARKED)
            rouse(worker);
    pthread_mutex_unlock(&clock->lock);
}

static void hold(Clock *clock, bool held)
{
    if (dial_set_held(&((Live *)clock)->dial, held))
        rouse_timed_sleepers((Live *)clock);
}

void live_set_speed(Clock *clock, Speed speed)
{
    if (dial_set_speed(&((Live *)clock)->dial, speed))
        rouse_timed_sleepers((Live *)clock);
}

static Nanos now(Clock *clock)
{
    return dial_read(&((Live *)clock)->dial).now;
}

static void *run(void *argument)
{
    Worker *self = argument;
    this_thread = &self->thread;
#ifdef __linux__
    prctl(PR_SET_TIMERSLACK, 1000UL); /* by default every sleep may be 50µs late */
#endif
    pthread_mutex_lock(&self->clock->lock); /* until its creator has filled in `id` */
    pthread_mutex_unlock(&self->clock->lock);
    if (setjmp(self->exit) == 0)
        self->spec.body(self->spec.argument);

    pthread_mutex_lock(&self->clock->lock);
    self->clock->running--;
    pthread_cond_broadcast(&self->clock->changed);
    pthread_mutex_unlock(&self->clock->lock);
    return NULL;
}

static void free_worker(Worker *worker)
{
    pthread_cond_destroy(&worker->bell);
    pthread_mutex_destroy(&worker->lock);
    free(worker);
}

static bool start(Clock *base, const ThreadSpec *spec, Thread **thread)
{
    Live *clock = (Live *)base;
    Worker *worker = memory_alloc_aligned(sizeof *worker);
    worker->thread.calls = base->calls;
    worker->clock = clock;
    worker->spec = *spec;
    (void)snprintf(worker->name, sizeof worker->name, "%s", spec->name);
    pthread_mutex_init(&worker->lock, NULL);
    pthread_cond_init(&worker->bell, NULL);

    pthread_mutex_lock(&clock->lock);
    const bool launched = !clock->stopping && thread_launch(&worker->id, run, worker);
    if (launched) {
        *thread = &worker->thread;
        worker->next = clock->workers;
        clock->workers = worker;
        clock->running++;
    }
    pthread_mutex_unlock(&clock->lock);
    if (!launched)
        free_worker(worker);
    return launched;
}

static void destroy(Clock *base)
{
    Live *clock = (Live *)base;
    pthread_mutex_lock(&clock->lock);
    clock->stopping = true;
    for (Worker *worker = clock->workers; worker; worker = worker->next)
        rouse(worker);
    pthread_cond_broadcast(&clock->changed);
    /* Join none while any runs: it might yet signal the one that was joined. */
    while (clock->running > 0)
        pthread_cond_wait(&clock->changed, &clock->lock);
    pthread_mutex_unlock(&clock->lock);

    while (clock->workers) {
        Worker *worker = clock->workers;
        clock->workers = worker->next;
        pthread_join(worker->id, NULL);
        free_worker(worker);
    }
    pthread_cond_destroy(&clock->changed);
    pthread_mutex_destroy(&clock->lock);
    dial_destroy(&clock->dial);
    free(clock);
}

Clock *live_new(Nanos epoch)
{
    static const ClockCalls calls = {
        .now = now,
        .start = start,
        .hold = hold,
        .free = destroy,
        .park = park,
        .work = work,
        .spend = spend,
        .dally = dally,
        .relax = relax,
        .await_host = await_host,
        .host_progressed = host_progressed,
        .wake = wake,
        .interrupt = interrupt,
    };
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_handlers);

    Live *clock = memory_alloc_aligned(sizeof *clock);
    clock->clock.calls = &calls;
    dial_init(&clock->dial, epoch);
    pthread_mutex_init(&clock->lock, NULL);
    pthread_cond_init(&clock->changed, NULL);
    return &clock->clock;
}
