#include "engine/sched/sysmon.h"

#include "engine/sched/idle.h"
#include "engine/sched/netpoll.h"
#include "engine/sched/syscall.h"

enum { QUIET_LOOKS = 50 };
static const Nanos SHORTEST_SLEEP = 20 * MICROSECOND;
static const Nanos LONGEST_SLEEP = 10 * MILLISECOND;
static const Nanos LONGEST_SYSCALL = 10 * MILLISECOND;
static const Nanos LONGEST_WITHOUT_POLL = 10 * MILLISECOND;

void preemptone(M *m, const P *p, SignalCause cause)
{
    const PreemptRule rule = m->sched->settings.preempt;
    M *target = p->m;
    if (rule == PREEMPT_OFF || !target || !target->running)
        return;
    if (!target->preempt) {
        emit_about(m, p, target,
                   (Event){.kind = EV_SIGNAL,
                           .how = rule == PREEMPT_ASYNC ? BY_SIGURG : BY_SAFE_POINT,
                           .extra = cause,
                           .value = cause == SIGNAL_BY_SYSMON ? m->now - p->seen.schedwhen : 0});
        target->preempt = true;
        if (rule == PREEMPT_COOPERATIVE)
            thread_wake(target->thread); /* so that its G reaches a safe point now */
    }
    if (rule == PREEMPT_ASYNC)
        thread_interrupt(target->thread);
}

/* sysmon does not know when a G began to run. It knows only how long it has seen the same tick,
 * which is why a 10 ms slice lasts up to 20. */
static bool slice_is_over(const M *m, P *p)
{
    const uint32_t tick = p->schedtick;
    if (tick != p->seen.schedtick) {
        p->seen.schedtick = tick;
        p->seen.schedwhen = m->now;
        return false;
    }
    return m->now - p->seen.schedwhen >= m->sched->settings.slice;
}

/* A request misses if it comes between two Gs, and short Gs that start each other through runnext
 * keep their slice until one hits. Unlike Go: a sleep in lockstep is exact, so every look could
 * miss in the same way. After a miss it is made to last a little too long, as a real one does. */
static Nanos oversleep_after_miss(const M *m)
{
    const Sched *sched = m->sched;
    for (int32_t i = 0; i < sched->settings.procs && sched->settings.preempt != PREEMPT_OFF; i++) {
        const P *p = sched->allp[i];
        const M *target = p->m;
        if (target && !p->syscall_m && !target->preempt && p->seen.asked &&
            p->schedtick == p->seen.schedtick)
            return (Nanos)(random_mix((uint64_t)sched->settings.seed, (uint64_t)m->now) %
                           (uint64_t)(100 * MICROSECOND));
    }
    return 0;
}

static bool syscall_is_too_slow(const M *m, P *p, bool overdue)
{
    const Sched *sched = m->sched;
    const uint32_t tick = p->syscalltick;
    if (!overdue && tick != p->seen.syscalltick) {
        p->seen.syscalltick = tick;
        p->seen.syscallwhen = m->now;
        return false;
    }
    /* No hurry if nothing waits for this P, and another could take new work. */
    const bool spare = runqempty(&p->runq) && sched->nmspinning + sched->npidle > 0;
    return !spare || m->now - p->seen.syscallwhen >= LONGEST_SYSCALL;
}

/* One look at every P. Returns whether it took one away. */
static bool retake(M *m)
{
    const Sched *sched = m->sched;
    bool took = false;
    for (int32_t i = 0; i < sched->settings.procs; i++) {
        P *p = sched->allp[i];
        if (p->status != PROC_HELD)
            continue;
        const bool overdue = slice_is_over(m, p);
        p->seen.asked = !p->syscall_m && overdue;
        if (p->seen.asked)
            preemptone(m, p, SIGNAL_BY_SYSMON);
        else if (p->syscall_m && sched->settings.handoff != HANDOFF_OFF &&
                 syscall_is_too_slow(m, p, overdue))
            took |= syscall_retake(m, p, TAKEN_BY_SYSMON);
    }
    return took;
}

/* The poller may have gone off to run a G, and then no one watches the network or the timers of
 * idle Ps. Unlike Go: sysmon also wakes an M for such a timer, which would otherwise wait for that
 * G. */
static void poll_if_overdue(M *m)
{
    const Sched *sched = m->sched;
    /* Go waits for more than 10 ms. Exactly 10 count here, because lockstep never oversleeps. */
    if (sched->poller || m->now - sched->lastpoll < LONGEST_WITHOUT_POLL)
        return;
    netpoll_to_global(m);
    if (netpoll_next_due(sched) <= m->now)
        wakep(m);
}

void sysmon_wake(Sched *sched, bool by_syscall)
{
    if (!sched->sysmon_waiting)
        return;
    sched->sysmon_waiting = false;
    sched->sysmon_woken_by_syscall = by_syscall;
    thread_wake(sched->sysmon->thread);
}

/* With every P idle there is nothing to watch. Unlike Go: it sleeps not until the next timer but
 * until a P is taken, whatever for, since a command can start work at any time. Returns whether it
 * slept; *by_syscall says what woke it. */
static bool sleep_while_all_idle(M *m, bool *by_syscall)
{
    Sched *sched = m->sched;
    if (sched->npheld > 0)
        return false;
    sched_lock(m);
    const bool idle = sched->sysmon_waiting = sched->npheld == 0;
    if (idle)
        emit(m, (Event){.kind = EV_SYSMON, .value = NEVER});
    while (sched->sysmon_waiting) {
        sched_unlock(m);
        host_park(m, NEVER, "idle");
        sched_lock(m);
    }
    *by_syscall = idle && sched->sysmon_woken_by_syscall;
    sched_unlock(m);
    return idle;
}

void sysmon(M *m)
{
    uint32_t quiet_looks = 0;
    Nanos sleep = 0;
    Nanos oversleep = 0;
    Nanos emitted = 0;
    for (;;) {
        if (quiet_looks == 0)
            sleep = SHORTEST_SLEEP;
        else if (quiet_looks > QUIET_LOOKS)
            sleep = nanos_min(2 * sleep, LONGEST_SLEEP);
        if (sleep != emitted || sleep >= MILLISECOND)
            emit(m, (Event){.kind = EV_SYSMON, .value = sleep});
        emitted = sleep;
        for (const Nanos deadline = m->now + sleep + oversleep; m->now < deadline;)
            host_park(m, deadline, "watching");

        bool by_syscall = false;
        if (sleep_while_all_idle(m, &by_syscall))
            emitted = NEVER;
        poll_if_overdue(m);
        oversleep = oversleep_after_miss(m);
        if (retake(m) || by_syscall)
            quiet_looks = 0;
        else if (quiet_looks <= QUIET_LOOKS)
            quiet_looks++;
    }
}
