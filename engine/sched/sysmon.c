#include "engine/sched/sysmon.h"

#include "engine/sched/emit.h"
#include "engine/sched/idle.h"
#include "engine/sched/netpoll.h"
#include "engine/sched/standstill.h"
#include "engine/sched/syscall.h"

enum { QUIET_LOOKS = 50 };
static const Nanos SHORTEST_SLEEP = 20 * MICROSECOND;
static const Nanos LONGEST_SLEEP = 10 * MILLISECOND;
static const Nanos SYSCALL_PATIENCE = 10 * MILLISECOND;
static const Nanos POLL_PATIENCE = 10 * MILLISECOND;

/* Asks p's G to give way. It is only a request: the G's own thread acts on it. */
static void preemptone(M *m, const P *p)
{
    const PreemptRule rule = m->sched->settings.preempt;
    M *target = p->m;
    if (rule == PREEMPT_OFF || !target || !target->running)
        return;
    if (!target->preempt) {
        emit_about(m, p, target,
                   (Event){.kind = EV_SIGNAL,
                           .how = rule == PREEMPT_ASYNC ? BY_SIGURG : BY_SAFE_POINT,
                           .value = m->now - p->seen.schedwhen});
        target->preempt = true;
        if (rule == PREEMPT_COOPERATIVE)
            thread_wake(target->thread); /* stands in for its G's reaching a safe point */
    }
    if (rule == PREEMPT_ASYNC)
        thread_interrupt(target->thread);
}

/* sysmon has no stopwatch on a G. It knows only how long it has seen the same tick, which is why a
 * 10 ms slice lasts up to 20. */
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
    return !spare || m->now - p->seen.syscallwhen >= SYSCALL_PATIENCE;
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
        if (!p->syscall_m && overdue)
            preemptone(m, p);
        else if (p->syscall_m && sched->settings.handoff != HANDOFF_OFF &&
                 syscall_is_too_slow(m, p, overdue))
            took |= syscall_retake(m, p, TAKEN_BY_SYSMON);
    }
    return took;
}

/* The poller may have gone off to run a G, and then no one watches the network or the timers of
 * idle Ps. Unlike Go: sysmon also wakes an M for such a timer, which would else wait for that G. */
static void stand_in_for_poller(M *m)
{
    const Sched *sched = m->sched;
    /* Exactly the patience is enough: a real sleep is always a little longer than lockstep's. */
    if (sched->poller || m->now - sched->lastpoll < POLL_PATIENCE)
        return;
    netpoll_to_global(m);
    if (netpoll_next_due(sched) <= m->now)
        wakep(m);
}

void sysmon_rouse(Sched *sched, bool by_syscall)
{
    if (!sched->sysmon_waiting)
        return;
    sched->sysmon_waiting = false;
    sched->sysmon_roused_by_syscall = by_syscall;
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
        m_park(m, NEVER, "idle");
        sched_lock(m);
    }
    *by_syscall = idle && sched->sysmon_roused_by_syscall;
    sched_unlock(m);
    return idle;
}

void sysmon(void *argument)
{
    M *m = argument;
    m_enter(m);
    uint32_t quiet_looks = 0;
    Nanos sleep = 0;
    Nanos told = 0;
    for (;;) {
        if (quiet_looks == 0)
            sleep = SHORTEST_SLEEP;
        else if (quiet_looks > QUIET_LOOKS)
            sleep = nanos_min(2 * sleep, LONGEST_SLEEP);
        if (sleep != told || sleep >= MILLISECOND)
            emit(m, (Event){.kind = EV_SYSMON, .value = sleep});
        told = sleep;
        for (const Nanos deadline = m->now + sleep; m->now < deadline;)
            m_park(m, deadline, "watching");

        bool by_syscall = false;
        if (sleep_while_all_idle(m, &by_syscall))
            told = NEVER;
        stand_in_for_poller(m);
        if (retake(m) || by_syscall)
            quiet_looks = 0;
        else if (quiet_looks <= QUIET_LOOKS)
            quiet_looks++;
    }
}
