#include "engine/sched/netpoll.h"

#include "engine/sched/goroutine.h"
#include "engine/sched/idle.h"
#include "engine/sched/sysmon.h"

/* Two limits of epoll_wait, as Go calls it on Linux. */
enum { MOST_IN_ONE_POLL = 128 };
static const Nanos TIMEOUT_UNIT = MILLISECOND;

void wakeNetPoller(M *m, Nanos when)
{
    if (!netpoll_break(m->sched, when))
        wakep(m); /* this P may be busy by then; the M that wakes will end up polling */
}

void time_sleep(M *m, G *g, Nanos until, uint32_t line)
{
    gopark(m, g, (Event){.how = WAIT_SLEEP, .other = NO_ID, .value = until, .line = line});
    timers_add(&m->p->timers, m->thread, until, g, NULL);
    wakeNetPoller(m, until);
}

void netpoll_wait(M *m, G *g, Nanos until, uint32_t line)
{
    gopark(m, g, (Event){.how = WAIT_NET, .other = NO_ID, .value = until, .line = line});
    timers_add(&m->sched->network, m->thread, until, g, NULL);
    netpoll_break(m->sched, until);
}

bool run_timers(M *m, P *p)
{
    if (p->timers.earliest > m->now)
        return false;
    GQueue due = timers_take_due(&p->timers, m->thread, m->now, UINT32_MAX);
    const bool any = due.head != NULL;
    for (G *g = gqueue_pop(&due); g; g = gqueue_pop(&due))
        goready(m, g, WAKER_TIMER, NULL);
    return any;
}

/* Go gathers them on a stack, so the one that became ready last comes first. */
static GQueue ready_on_network(M *m)
{
    Timers *network = &m->sched->network;
    GQueue list = {0};
    if (network->earliest > m->now)
        return list;
    GQueue ready = timers_take_due(network, m->thread, m->now, MOST_IN_ONE_POLL);
    while (ready.head)
        gqueue_push_front(&list, gqueue_pop(&ready));
    return list;
}

/* One G goes to the global queue for each idle P, which is started. The rest go to m's own ring, if
 * it has a P and as far as they fit, or else to the global queue too. */
static void injectglist(M *m, GQueue list)
{
    Sched *sched = m->sched;
    if (!list.head)
        return;
    Event ready = {.kind = EV_READY, .how = QUEUE_GLOBAL, .other = WAKER_NET};
    uint32_t shared = 0;
    sched_lock(m);
    for (; list.head && (!m->p || shared < (uint32_t)sched->npidle); shared++)
        globrunqput(m, gqueue_pop(&list), &ready);
    for (; shared > 0 && sched->pidle; shared--)
        startm(m, pidleget(sched), ACQUIRE_FOR_WORK);
    sched_unlock(m);

    uint32_t room = m->p ? m->p->runq.size - runq_length(&m->p->runq) : 0;
    for (G *g = gqueue_pop(&list); g; g = gqueue_pop(&list)) {
        ready.how = room > 0 ? QUEUE_LOCAL : QUEUE_GLOBAL;
        room -= room > 0;
        enqueue(m, m->p, g, ready);
    }
    wakep(m); /* a P may have gone idle meanwhile */
}

static Found run_first(M *m)
{
    GQueue list = ready_on_network(m);
    G *first = gqueue_pop(&list);
    injectglist(m, list);
    return (Found){.g = first, .from = FROM_NET};
}

Found netpoll(M *m)
{
    return m->sched->poller ? (Found){0} : run_first(m);
}

void netpoll_to_global(M *m)
{
    m->sched->lastpoll = m->now;
    injectglist(m, ready_on_network(m));
}

static Nanos earliest_timer(const Sched *sched)
{
    Nanos due = NEVER;
    for (int32_t i = 0; i < sched->settings.procs; i++)
        due = nanos_min(due, sched->allp[i]->timers.earliest);
    return due;
}

Nanos netpoll_next_due(const Sched *sched)
{
    return nanos_min(sched->network.earliest, earliest_timer(sched));
}

bool netpoll_break(Sched *sched, Nanos when)
{
    M *poller = sched->poller;
    if (poller && when < sched->poll_until)
        thread_wake(poller->thread);
    return poller != NULL;
}

static bool become_poller(M *m)
{
    Sched *sched = m->sched;
    sched_lock(m);
    const bool wanted = !sched->poller && netpoll_next_due(sched) != NEVER;
    if (wanted)
        sched->poller = m;
    sched_unlock(m);
    return wanted;
}

/* The wait for a timer lasts whole milliseconds, so on an idle machine a sleep of 40µs takes 1ms.
 * Unlike Go: 2.5ms is one wait of 3ms, not one of 2ms and then one of 1ms. */
static Nanos end_of_timeout(Nanos now, Nanos timer)
{
    if (timer <= now || timer == NEVER)
        return timer;
    return now + (timer - now + TIMEOUT_UNIT - 1) / TIMEOUT_UNIT * TIMEOUT_UNIT;
}

static void wait_until_due(M *m)
{
    Sched *sched = m->sched;
    Nanos timer = NEVER;
    Nanos timeout = NEVER;
    for (Nanos emitted = -1; !m->blocked;) {
        /* While we work out the deadline, any new timer must wake us. */
        sched->poll_until = NEVER;
        const Nanos earliest = earliest_timer(sched);
        timeout = earliest == timer ? timeout : end_of_timeout(m->now, earliest);
        timer = earliest;
        const Nanos due = nanos_min(timeout, sched->network.earliest);
        race_point(sched->shuffler);
        sched->poll_until = due;
        if (due <= m->now || due == NEVER)
            return;
        if (due != emitted)
            emit(m, (Event){.kind = EV_SLEEP, .how = SLEEP_POLLING, .value = due});
        emitted = due;
        host_park(m, due, "polling");
    }
}

Found netpoll_block(M *m)
{
    Sched *sched = m->sched;
    if (!become_poller(m))
        return (Found){0};
    wait_until_due(m);

    sched_lock(m);
    sched->poller = NULL;
    sched->lastpoll = m->now;
    if (sched->network.earliest <= m->now) /* its G will read the data, which is a syscall */
        sysmon_wake(sched, true);
    if (!m->blocked && sched->pidle)
        acquirep(m, m, pidleget(sched), ACQUIRE_AFTER_POLL);
    sched_unlock(m);

    if (m->p)
        return run_first(m);
    if (m->blocked)
        wakep(m); /* so that another M becomes the poller */
    else
        netpoll_to_global(m);
    return (Found){0};
}
