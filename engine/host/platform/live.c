#include "engine/host/platform/live.h"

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
#include "engine/host/platform/burn.h"
#include "engine/host/platform/scaled_time.h"

enum { SIGNAL_WAKE = SIGUSR2, SPINS = 3, FIRST_PAUSES = 64, YIELDS = 2000 };

/* In wall time. */
static const Nanos SMALLEST_SLEEP = 100 * MICROSECOND;
static const Nanos MOST_CREDIT = 2 * MILLISECOND;
static const Nanos LONGEST_LOCKED_SLEEP = 20 * MILLISECOND;
static const Nanos BURN_SLICE = 20 * MICROSECOND;

typedef struct Live Live;

/* How a thread sleeps, and so how to notify it. A condition variable is cheapest, but sleeps
 * through signals, so a thread that a SIGURG must reach sleeps in pselect instead. */
typedef enum { AWAKE, PARKED, PARKED_A_WHILE, WORKING } SleepKind;

typedef struct LiveThread {
    Thread thread;
    _Atomic SleepKind sleep_kind;
    atomic_bool woken, signal_sent;
    pthread_mutex_t lock;
    pthread_cond_t wakeup;
    pthread_t id;
    Live *clock;
    struct LiveThread *next;

    /* Its own. */
    Nanos debt; /* engine time spent but not yet slept; below 0 after oversleeping */
    const char *shown_activity;
    char name[16];
    ThreadSpec spec;
    jmp_buf exit;
} LiveThread;

struct Live {
    Clock clock;
    ScaledTime time;
    atomic_bool stopping;
    _Atomic int32_t awaiting_reader;

    pthread_mutex_t lock; /* guards what follows */
    pthread_cond_t changed;
    LiveThread *workers;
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
    sigaction(SIGNAL_WAKE, &action, NULL);
}

/* Signals stay blocked except during a wait. Otherwise one could arrive between a thread's
 * look at its flags and its sleep, and be lost. */
static sigset_t unblocked_mask(void)
{
    sigset_t mask = thread_quiet_mask();
    sigdelset(&mask, SIGURG);
    sigdelset(&mask, SIGNAL_WAKE);
    return mask;
}

static struct timespec to_timespec(Nanos nanos)
{
    return (struct timespec){.tv_sec = nanos / SECOND, .tv_nsec = nanos % SECOND};
}

/* The name costs a system call, so it is brought up to date only on the way into a long wait. */
static void show_activity(LiveThread *self)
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

static void exit_if_stopping(LiveThread *self)
{
    if (self->clock->stopping)
        longjmp(self->exit, 1);
}

static void timed_wait(LiveThread *self, Nanos wall)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    const struct timespec until = to_timespec(now.tv_sec * SECOND + now.tv_nsec + wall);
    pthread_cond_timedwait(&self->wakeup, &self->lock, &until);
}

static void park(Thread *thread, Nanos deadline)
{
    LiveThread *self = (LiveThread *)thread;
    show_activity(self);
    self->debt = 0;
    pthread_mutex_lock(&self->lock);
    self->sleep_kind = deadline == NEVER ? PARKED : PARKED_A_WHILE;
    while (!atomic_exchange(&self->woken, false) && !self->clock->stopping) {
        const Reading time = scaled_time_read(&self->clock->time);
        if (time.now >= deadline)
            break;
        if (time.rate == 0 || deadline == NEVER)
            pthread_cond_wait(&self->wakeup, &self->lock);
        else
            timed_wait(self, duration_to_wall(deadline - time.now, time.rate));
    }
    self->sleep_kind = AWAKE;
    pthread_mutex_unlock(&self->lock);
    exit_if_stopping(self);
}

/* Sleeps with the signals let in: for that much wall time, or NEVER. */
static void sleep_with_signals(LiveThread *self, Nanos wall)
{
    const sigset_t mask = unblocked_mask();
    const struct timespec timeout = to_timespec(wall);
    show_activity(self);
    self->signal_sent = false;
    pselect(0, NULL, NULL, NULL, wall == NEVER ? NULL : &timeout, &mask);
}

static bool was_interrupted(LiveThread *self, bool by_signal)
{
    exit_if_stopping(self);
    return (self->woken && atomic_exchange(&self->woken, false)) ||
           (by_signal && self->thread.interrupted);
}

/* Sleeps until the debt is paid and the clock is not paused. What it oversleeps is credited to the
 * next sleep, or every short task would run tens of microseconds late. */
static void sleep_off_debt(LiveThread *self, bool until_signal)
{
    self->sleep_kind = WORKING;
    Reading time = scaled_time_read(&self->clock->time);
    const Nanos deadline = time.now + self->debt;
    while ((time.now < deadline || time.rate == 0) && !was_interrupted(self, until_signal)) {
        sleep_with_signals(self, time.rate == 0 ? NEVER
                                                : duration_to_wall(deadline - time.now, time.rate));
        time = scaled_time_read(&self->clock->time);
    }
    self->sleep_kind = AWAKE;
    self->debt = nanos_max(deadline - time.now,
                           -duration_from_wall(MOST_CREDIT, self->clock->time.last_rate));
}

static Nanos burn(LiveThread *self, Nanos duration)
{
    const sigset_t open = unblocked_mask();
    sigset_t closed;
    show_activity(self);
    pthread_sigmask(SIG_SETMASK, &open, &closed);
    while (duration > 0 && !was_interrupted(self, true)) {
        const Speed rate = self->clock->time.rate;
        if (rate == 0)
            break;
        const Nanos slice = nanos_min(duration, duration_from_wall(BURN_SLICE, rate) + 1);
        burn_cpu(duration_to_wall(slice, rate));
        duration -= slice;
    }
    pthread_sigmask(SIG_SETMASK, &closed, NULL);
    return duration;
}

static Nanos work(Thread *thread, Nanos duration, bool burning)
{
    LiveThread *self = (LiveThread *)thread;
    exit_if_stopping(self);
    if (burning && self->clock->time.rate != 0)
        return burn(self, duration);
    if (burning) {
        self->debt = nanos_min(self->debt, 0);
        sleep_off_debt(self, true); /* only waits for the pause to end */
        return duration;
    }
    if (self->signal_sent) /* a loop of tiny tasks might never sleep, and so never receive it */
        sleep_with_signals(self, 0);
    self->debt += duration;
    sleep_off_debt(self, true);
    const Nanos left = nanos_min(nanos_max(self->debt, 0), duration);
    self->debt -= left;
    return left;
}

/* Others must find the lock held for as long as the cost says. But the holder must not sleep
 * through a pause, so the time is measured on the wall clock, and whatever is left becomes a debt.
 */
static void spend_locked(Thread *thread, Nanos cost)
{
    LiveThread *self = (LiveThread *)thread;
    const Reading start = scaled_time_read(&self->clock->time);
    self->debt += cost;
    if (start.rate == 0)
        return;
    const Nanos wall = nanos_min(duration_to_wall(cost, start.rate), LONGEST_LOCKED_SLEEP);
    if (wall < SMALLEST_SLEEP)
        return;
    const struct timespec pause_length = to_timespec(wall);
    nanosleep(&pause_length, NULL);
    self->debt -= scaled_time_read(&self->clock->time).now - start.now;
}

static void spend(Thread *thread, Nanos cost)
{
    LiveThread *self = (LiveThread *)thread;
    const Speed rate = self->clock->time.rate;
    exit_if_stopping(self);
    self->debt += cost;
    if (rate == 0 || self->debt > duration_from_wall(SMALLEST_SLEEP, rate))
        sleep_off_debt(self, false);
}

static void back_off(Thread *thread, uint32_t attempt, Nanos pause)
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
    exit_if_stopping((LiveThread *)thread);
    if (attempt < YIELDS) {
        sched_yield();
        return;
    }
    /* The holder must be waiting for a paused reader. */
    const struct timespec pause_length =
        to_timespec(nanos_min(attempt - YIELDS + 1, 200) * SMALLEST_SLEEP);
    nanosleep(&pause_length, NULL);
}

static void await_reader(Thread *thread, const _Atomic uint64_t *progress, uint64_t goal)
{
    Live *clock = ((LiveThread *)thread)->clock;
    pthread_mutex_lock(&clock->lock);
    clock->awaiting_reader++;
    while (*progress < goal && !clock->stopping)
        pthread_cond_wait(&clock->changed, &clock->lock);
    clock->awaiting_reader--;
    pthread_mutex_unlock(&clock->lock);
    exit_if_stopping((LiveThread *)thread);
}

static void reader_progressed(Clock *base)
{
    Live *clock = (Live *)base;
    if (clock->awaiting_reader == 0)
        return;
    pthread_mutex_lock(&clock->lock);
    pthread_cond_broadcast(&clock->changed);
    pthread_mutex_unlock(&clock->lock);
}

/* Makes a sleeper look at its flags and the time again. The caller has changed one of those, and
 * the sleeper sets its sleep_kind before it reads them, so one of the two sees the other's write.
 */
static void notify(LiveThread *worker)
{
    const SleepKind sleep_kind = worker->sleep_kind;
    if (sleep_kind == WORKING) {
        pthread_kill(worker->id, SIGNAL_WAKE);
    } else if (sleep_kind != AWAKE) {
        pthread_mutex_lock(&worker->lock);
        pthread_mutex_unlock(&worker->lock);
        pthread_cond_signal(&worker->wakeup);
    }
}

static void wake(Thread *thread)
{
    ((LiveThread *)thread)->woken = true;
    notify((LiveThread *)thread);
}

static void interrupt(Thread *thread)
{
    pthread_kill(((LiveThread *)thread)->id, SIGURG);
    ((LiveThread *)thread)->signal_sent = true;
}

static void notify_timed_sleepers(Live *clock)
{
    pthread_mutex_lock(&clock->lock);
    for (LiveThread *worker = clock->workers; worker; worker = worker->next)
        if (worker->sleep_kind != PARKED)
            notify(worker);
    pthread_mutex_unlock(&clock->lock);
}

static void hold(Clock *clock, bool held)
{
    if (scaled_time_set_held(&((Live *)clock)->time, held))
        notify_timed_sleepers((Live *)clock);
}

void live_set_speed(Clock *clock, Speed speed)
{
    if (scaled_time_set_speed(&((Live *)clock)->time, speed))
        notify_timed_sleepers((Live *)clock);
}

static Nanos now(Clock *clock)
{
    return scaled_time_read(&((Live *)clock)->time).now;
}

static void *run(void *argument)
{
    LiveThread *self = argument;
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

static void free_thread(LiveThread *worker)
{
    pthread_cond_destroy(&worker->wakeup);
    pthread_mutex_destroy(&worker->lock);
    free(worker);
}

static bool start(Clock *base, const ThreadSpec *spec, Thread **thread)
{
    Live *clock = (Live *)base;
    LiveThread *worker = memory_alloc_aligned(sizeof *worker);
    worker->thread.calls = base->calls;
    worker->clock = clock;
    worker->spec = *spec;
    (void)snprintf(worker->name, sizeof worker->name, "%s", spec->name);
    pthread_mutex_init(&worker->lock, NULL);
    pthread_cond_init(&worker->wakeup, NULL);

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
        free_thread(worker);
    return launched;
}

static void destroy(Clock *base)
{
    Live *clock = (Live *)base;
    pthread_mutex_lock(&clock->lock);
    clock->stopping = true;
    for (LiveThread *worker = clock->workers; worker; worker = worker->next)
        notify(worker);
    pthread_cond_broadcast(&clock->changed);
    /* Join none while any runs: it might yet signal the one that was joined. */
    while (clock->running > 0)
        pthread_cond_wait(&clock->changed, &clock->lock);
    pthread_mutex_unlock(&clock->lock);

    while (clock->workers) {
        LiveThread *worker = clock->workers;
        clock->workers = worker->next;
        pthread_join(worker->id, NULL);
        free_thread(worker);
    }
    pthread_cond_destroy(&clock->changed);
    pthread_mutex_destroy(&clock->lock);
    scaled_time_destroy(&clock->time);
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
        .spend_locked = spend_locked,
        .back_off = back_off,
        .await_reader = await_reader,
        .reader_progressed = reader_progressed,
        .wake = wake,
        .interrupt = interrupt,
    };
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install_handlers);

    Live *clock = memory_alloc_aligned(sizeof *clock);
    clock->clock.calls = &calls;
    scaled_time_init(&clock->time, epoch);
    pthread_mutex_init(&clock->lock, NULL);
    pthread_cond_init(&clock->changed, NULL);
    return &clock->clock;
}
