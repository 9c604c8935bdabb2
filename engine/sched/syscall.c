/* Most syscalls are over in a microsecond, and a handoff costs many. So the M keeps its P, but
 * leaves it where others can take it: sysmon does, if the syscall turns out to be slow. */
#include "engine/sched/syscall.h"

#include "engine/sched/idle.h"
#include "engine/sched/schedule.h"

bool syscall_retake(M *m, P *p, Handoff how)
{
    /* Under the lock, so that the owner cannot take a new P before the event of its loss. */
    sched_lock(m);
    const M *owner = atomic_exchange(&p->syscall_m, NULL);
    if (owner)
        handoffp(m, p, owner, how);
    sched_unlock(m);
    return owner != NULL;
}

P *entersyscall(M *m, const G *g, Nanos until, uint32_t line)
{
    P *p = m->p;
    emit(m, (Event){.kind = EV_SYSCALL,
                    .g = g->id,
                    .how = m->blocked ? SYSCALL_BY_BLOCK : SYSCALL_BY_STATEMENT,
                    .line = line,
                    .value = until});
    m->running = false;
    m->p = NULL;
    p->syscalltick++;
    p->syscall_m = m;
    if (m->sched->gcwaiting)
        syscall_retake(m, p, TAKEN_BY_RUNTIME);
    else if (m->sched->settings.handoff == HANDOFF_IMMEDIATE || p_is_surplus(m->sched, p))
        syscall_retake(m, p, TAKEN_AT_ONCE);
    return p;
}

/* The P was taken. With Sched.lock held, looks for another. */
static void find_a_p(M *m, P *old)
{
    Sched *sched = m->sched;
    const M *owner = atomic_exchange(&old->syscall_m, NULL);
    if (owner) {
        emit_about(m, old, owner,
                   (Event){.kind = EV_HANDOFF, .how = TAKEN_BY_RETURN, .other = m->id});
        sched->npheld--;
    }
    P *p = owner ? old : pidleget(sched);
    if (p)
        acquirep(m, m, p, ACQUIRE_AFTER_SYSCALL);
}

bool exitsyscall(M *m, G *g, P *old)
{
    M *self = m;
    race_point(m->sched->shuffler);
    if (atomic_compare_exchange_strong(&old->syscall_m, &self, NULL)) {
        m->p = old;
    } else {
        sched_lock(m);
        find_a_p(m, old);
        if (!m->p)
            globrunqput(m, g,
                        &(Event){.kind = EV_READY, .how = QUEUE_GLOBAL, .other = WAKER_SYSCALL});
        sched_unlock(m);
    }
    if (m->p)
        dispatch(m, (Found){.g = g, .from = FROM_SYSCALL});
    return m->p != NULL;
}
