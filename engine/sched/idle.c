#include "engine/sched/idle.h"

#include "engine/sched/netpoll.h"
#include "engine/sched/schedule.h"
#include "engine/sched/sysmon.h"

P *pidleget(Sched *sched)
{
    P *p = sched->pidle;
    if (p)
        pidletake(sched, p);
    return p;
}

void pidletake(Sched *sched, P *p)
{
    P **link = &sched->pidle;
    while (*link != p)
        link = &(*link)->next_idle;
    *link = p->next_idle;
    sched->npidle--;
}

static void detach(Sched *sched, P *p)
{
    p->m = NULL;
    if (--sched->npheld == 0 && sched->gcwaiting)
        thread_wake(sched->collector->thread);
}

void pidleput(M *m, P *p, const M *last, Release how)
{
    Sched *sched = m->sched;
    if (p_is_surplus(sched, p))
        how = RELEASE_REMOVED;
    const bool stops = how == RELEASE_IDLE && sched->gcwaiting;
    if (p->status != PROC_DEAD) /* a new P needs no event: the `procs` setting announced it */
        emit_about(
            m, p, last,
            (Event){.kind = EV_RELEASE, .how = (uint8_t)(stops && last ? RELEASE_STOPPED : how)});
    p->status = stops                    ? PROC_GCSTOP
                : how == RELEASE_IDLE    ? PROC_IDLE
                : how == RELEASE_RETIRED ? PROC_RETIRED
                                         : PROC_DEAD;
    if (p->status == PROC_IDLE) {
        p->next_idle = sched->pidle;
        sched->pidle = p;
        sched->npidle++;
    }
}

void acquirep(M *m, M *taker, P *p, AcquireReason why)
{
    emit_about(m, p, taker, (Event){.kind = EV_ACQUIRE, .how = (uint8_t)why});
    taker->p = p;
    p->m = taker;
    p->status = PROC_HELD;
    m->sched->npheld++;
    sysmon_wake(m->sched, why == ACQUIRE_AFTER_SYSCALL);
}

void releasep(M *m, Release how)
{
    P *p = m->p;
    m->p = NULL;
    detach(m->sched, p);
    pidleput(m, p, m, how);
}

void mput(Sched *sched, M *parked)
{
    parked->next_idle = sched->midle;
    sched->midle = parked;
}

void mtake(Sched *sched, M *parked)
{
    M **link = &sched->midle;
    while (*link != parked)
        link = &(*link)->next_idle;
    *link = parked->next_idle;
}

static void await_p(M *m)
{
    while (!m->given_p)
        host_park(m, NEVER, m->blocked ? "blocked" : "parked");
    m->given_p = false;
    if (!m->blocked)
        host_pay_for_wakeup(m);
}

void stopm(M *m, Sleep why)
{
    Sched *sched = m->sched;
    sched_lock(m);
    emit(m, (Event){.kind = EV_SLEEP, .how = (uint8_t)why, .value = NEVER});
    m->parked = true;
    if (m_is_spare(m))
        mput(sched, m);
    /* With no P in use and nothing to wait for, this may be a deadlock: the host will check. */
    if (sched->npheld == 0 && !sched->poller)
        host_call(sched);
    sched_unlock(m);
    await_p(m);
}

void mstart(M *m)
{
    await_p(m);
    schedule(m);
}

static M *newm(M *m)
{
    M *made = host_new_m(m);
    if (made) {
        m->sched->mcount++;
        emit_about(m, NULL, made, (Event){.kind = EV_THREAD});
    }
    return made;
}

/* A parked M, or else a new one. NULL only if the run is about to end for lack of threads. */
static M *mget(M *m)
{
    M *parked = m->sched->midle;
    if (!parked)
        return newm(m);
    mtake(m->sched, parked);
    return parked;
}

void wake_with_p(M *m, M *parked, P *p, AcquireReason why, bool spinning)
{
    acquirep(m, parked, p, why);
    parked->spinning = spinning;
    parked->parked = false;
    parked->given_p = true;
    thread_wake(parked->thread);
}

void startm(M *m, P *p, AcquireReason why)
{
    M *parked = mget(m);
    if (parked)
        wake_with_p(m, parked, p, why, why == ACQUIRE_TO_SPIN);
}

/* Counts the M that the caller is about to start as spinning, if none spins. False if one does. */
static bool claim_first_spinner(Sched *sched)
{
    int32_t none = 0;
    return sched->nmspinning == 0 && atomic_compare_exchange_strong(&sched->nmspinning, &none, 1);
}

void wakep(M *m)
{
    Sched *sched = m->sched;
    race_point(sched->shuffler);
    if (sched->npidle == 0 || sched->nmspinning != 0)
        return;
    sched_lock(m);
    if (sched->pidle && claim_first_spinner(sched))
        startm(m, pidleget(sched), ACQUIRE_TO_SPIN);
    sched_unlock(m);
}

void start_spinning(M *m)
{
    if (!m->spinning)
        m->sched->nmspinning++;
    m->spinning = true;
}

void stop_spinning(M *m)
{
    race_point(m->sched->shuffler);
    if (m->spinning)
        m->sched->nmspinning--;
    m->spinning = false;
}

P *releasep_for_locked(M *m)
{
    P *p = m->p;
    emit(m, (Event){.kind = EV_RELEASE, .how = RELEASE_LOCKED});
    m->p = NULL;
    detach(m->sched, p);
    return p;
}

void handoffp(M *m, P *p, const M *owner, Handoff how)
{
    Sched *sched = m->sched;
    if (owner)
        detach(sched, p);
    bool wanted = false;
    bool to_spin = false;
    if (!p_is_surplus(sched, p) && !sched->gcwaiting) {
        const bool has_work = runq_length(&p->runq) > 0 || p->runq.runnext || sched->runqsize > 0 ||
                              sched->gc.unclaimed > 0;
        /* If no one else could notice new work, or the network and the timers, someone must. */
        to_spin = !has_work && sched->npidle == 0 && claim_first_spinner(sched);
        wanted = has_work || to_spin || (sched->npheld == 0 && !sched->poller);
        if (!wanted && p->timers.earliest != NEVER && !netpoll_break(sched, p->timers.earliest))
            wanted = to_spin = claim_first_spinner(sched);
    }
    M *successor = wanted ? mget(m) : NULL;
    if (owner)
        emit_about(m, p, owner,
                   (Event){.kind = EV_HANDOFF,
                           .how = (uint8_t)how,
                           .other = successor ? successor->id : NO_ID});
    if (successor) {
        wake_with_p(m, successor, p, ACQUIRE_BY_HANDOFF, to_spin);
        return;
    }
    race_point(sched->shuffler);
    pidleput(m, p, NULL, RELEASE_IDLE);
    /* The M whose search we relied on may have found work just now, and seen no idle P to wake. */
    if (sched->pidle == p && sched->npidle == 1 && claim_first_spinner(sched))
        startm(m, pidleget(sched), ACQUIRE_TO_SPIN);
}
