#include "engine/sched/idle.h"

#include <stdio.h>

#include "engine/sched/emit.h"
#include "engine/sched/netpoll.h"
#include "engine/sched/schedule.h"
#include "engine/sched/standstill.h"
#include "engine/sched/sysmon.h"

/* Waking a thread takes the kernel about this many times as long as a dispatch takes the
 * scheduler. Without it, thieves would arrive in lockstep before a loop had started its second G.
 */
enum { WAKE_STEPS = 20 };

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
    sched->npheld--;
}

void pidleput(M *m, P *p, const M *last, Release how)
{
    Sched *sched = m->sched;
    if (p_is_surplus(sched, p))
        how = RELEASE_REMOVED;
    if (p->status != PROC_DEAD) /* the `procs` setting has told of a new P */
        emit_about(m, p, last, (Event){.kind = EV_RELEASE, .how = (uint8_t)how});
    p->status = how == RELEASE_IDLE ? PROC_IDLE : how == RELEASE_RETIRED ? PROC_RETIRED : PROC_DEAD;
    if (how == RELEASE_IDLE) {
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
    sysmon_rouse(m->sched, why == ACQUIRE_AFTER_SYSCALL);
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

static void await_summons(M *m)
{
    while (!m->summoned)
        m_park(m, NEVER, m->blocked ? "blocked" : "parked");
    m->summoned = false;
    if (!m->blocked)
        m_spend(m, WAKE_STEPS * m->sched->settings.op_cost);
}

void stopm(M *m, Sleep why)
{
    Sched *sched = m->sched;
    sched_lock(m);
    emit(m, (Event){.kind = EV_SLEEP, .how = (uint8_t)why, .value = NEVER});
    m->parked = true;
    if (!m->blocked)
        mput(sched, m);
    /* With no P in use and nothing to wait for, this may be a deadlock: the director will judge. */
    if (sched->npheld == 0 && !sched->poller)
        standstill_call(sched);
    sched_unlock(m);
    await_summons(m);
}

static void mstart(void *argument)
{
    M *m = argument;
    m_enter(m);
    await_summons(m);
    schedule(m);
}

static M *newm(M *m)
{
    Sched *sched = m->sched;
    const int32_t id = sched->mcount;
    if (id == MAX_THREADS) {
        sched_fail_locked(
            m, END_LIMIT, 0,
            "the run needs more than the limit of 1,000 threads; "
            "each goroutine in a syscall keeps one, so start fewer at a time, or use `net`");
        return NULL;
    }
    char name[16];
    (void)snprintf(name, sizeof name, "M%d", id);
    if (!sched_start_thread(sched, &sched->allm[id], (int16_t)id,
                            &(ThreadSpec){.body = mstart, .name = name})) {
        sched_fail_locked(m, END_LIMIT, 0,
                          "the system refused another thread; use fewer Ps or "
                          "syscalls, or raise its limits (ulimit -u, ulimit -v)");
        return NULL;
    }
    sched->mcount++;
    emit_about(m, NULL, sched->allm[id], (Event){.kind = EV_THREAD});
    return sched->allm[id];
}

/* NULL only if the run is about to end for want of a thread. */
static M *mget(M *m)
{
    M *parked = m->sched->midle;
    if (!parked)
        return newm(m);
    mtake(m->sched, parked);
    return parked;
}

/* If it is to spin, the caller has counted it already. */
static void summon(M *m, M *parked, P *p, AcquireReason why, bool spinning)
{
    acquirep(m, parked, p, why);
    parked->spinning = spinning;
    parked->parked = false;
    parked->summoned = true;
    thread_wake(parked->thread);
}

void startm(M *m, P *p, AcquireReason why)
{
    M *parked = mget(m);
    if (parked)
        summon(m, parked, p, why, why == ACQUIRE_TO_SPIN);
}

/* Becomes the one M that is being started to spin, unless some M spins. */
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

void handoffp(M *m, P *p, const M *loser, Handoff how)
{
    Sched *sched = m->sched;
    detach(sched, p);
    bool wanted = false;
    bool to_spin = false;
    if (!p_is_surplus(sched, p)) {
        const bool has_work = runq_length(&p->runq) > 0 || p->runq.runnext || sched->runqsize > 0;
        /* If no one else could notice new work, or the network and the timers, someone must. */
        to_spin = !has_work && sched->npidle == 0 && claim_first_spinner(sched);
        wanted = has_work || to_spin || (sched->npheld == 0 && !sched->poller);
        if (!wanted && p->timers.earliest != NEVER && !netpoll_break(sched, p->timers.earliest))
            wanted = to_spin = claim_first_spinner(sched);
    }
    M *heir = wanted ? mget(m) : NULL;
    emit_about(m, p, loser,
               (Event){.kind = EV_HANDOFF, .how = (uint8_t)how, .other = heir ? heir->id : NO_ID});
    if (heir) {
        summon(m, heir, p, ACQUIRE_BY_HANDOFF, to_spin);
        return;
    }
    race_point(sched->shuffler);
    pidleput(m, p, NULL, RELEASE_IDLE);
    /* The M whose search we relied on may have found work just now, and seen no idle P to wake. */
    if (sched->pidle == p && sched->npidle == 1 && claim_first_spinner(sched))
        startm(m, pidleget(sched), ACQUIRE_TO_SPIN);
}
