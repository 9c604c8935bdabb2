/* Some C libraries and some system calls keep state in the thread. A G that uses them locks itself
 * to its M: it then runs on no other M, and that M runs no other G.
 *
 * It still waits in the same queues as any G, so it is usually found by the wrong M. The G cannot
 * move, so the P does. That costs a thread's wake-up each time the G leaves, and one more each time
 * it comes back. */
#include "engine/sched/locked.h"

#include "engine/sched/idle.h"
#include "engine/sched/queues.h"

void LockOSThread(M *m, G *g, uint32_t line)
{
    if (m->locks++ > 0)
        return;
    g->lockedm = m->id;
    emit(m, (Event){.kind = EV_LOCK_THREAD, .how = THREAD_LOCK, .g = g->id, .line = line});
}

void UnlockOSThread(M *m, G *g, uint32_t line)
{
    if (m->locks == 0 || --m->locks > 0)
        return;
    g->lockedm = NO_ID;
    emit(m, (Event){.kind = EV_LOCK_THREAD, .how = THREAD_UNLOCK, .g = g->id, .line = line});
}

void startlockedm(M *m, Found found)
{
    M *owner = m->sched->allm[found.g->lockedm];
    sched_lock(m);
    /* If the G has only just left, its M is still giving up its own P. */
    for (uint32_t attempt = 0; !owner->parked; attempt++) {
        sched_unlock(m);
        thread_back_off(m->thread, attempt, 20);
        sched_lock(m);
    }
    owner->handed = found;
    wake_with_p(m, owner, releasep_for_locked(m), ACQUIRE_FOR_LOCKED, false);
    sched_unlock(m);
    stopm(m, SLEEP_PARKED);
}

/* A G that exits while locked may have left its thread in any state, so the thread is never used
 * again. Unlike Go: it does not end, but sleeps for good. */
Found stoplockedm(M *m)
{
    if (m->exited)
        host_await(m); /* if that G was main, the run ends here */
    if (m->p) {
        sched_lock(m);
        handoffp(m, releasep_for_locked(m), NULL, TAKEN_AT_ONCE);
        sched_unlock(m);
    }
    stopm(m, m->exited ? SLEEP_EXITED : SLEEP_LOCKED);
    return m->handed;
}
