/* No one can take a P from a running G, so to stop the world is to ask, and to wait. Every P that
 * has stopped then waits for the last. That is how one tight loop that cannot be preempted holds up
 * a whole program. */
#include "engine/sched/world.h"

#include "engine/sched/idle.h"
#include "engine/sched/queues.h"
#include "engine/sched/syscall.h"
#include "engine/sched/sysmon.h"

/* Unlike Go: the wait before asking again doubles, so that a world that is stuck costs no CPU. */
static const Nanos FIRST_RETRY = 100 * MICROSECOND;
static const Nanos LONGEST_RETRY = 10 * MILLISECOND;

/* A P whose M is in a syscall is simply taken. The others' Ms are asked. */
static void preemptall(M *m)
{
    const Sched *sched = m->sched;
    for (int32_t i = 0; i < sched->settings.procs; i++) {
        P *p = sched->allp[i];
        if (p->syscall_m && syscall_retake(m, p, TAKEN_BY_RUNTIME))
            continue;
        preemptone(m, p, SIGNAL_FOR_GC);
        const M *holder = p->m;
        if (holder && !holder->running) /* its search may be in a wait */
            thread_wake(holder->thread);
    }
}

/* Under the lock, since a P that changes hands is for a moment held by no one. */
static bool all_have_stopped(M *m)
{
    sched_lock(m);
    const bool stopped = m->sched->npheld == 0;
    sched_unlock(m);
    return stopped;
}

void stopTheWorld(M *m, const char *reason)
{
    Sched *sched = m->sched;
    sched_lock(m);
    emit(m, (Event){.kind = EV_GC, .how = GC_PAUSE_BEGIN, .text = reason});
    sched->gcwaiting = true; /* from now on, a P that is given up stops: see pidleput */
    for (P *idle; (idle = pidleget(sched));)
        idle->status = PROC_GCSTOP;
    sched_unlock(m);

    /* A request misses an M that is just starting a G, so it is repeated. */
    for (Nanos retry = FIRST_RETRY; !all_have_stopped(m);
         retry = nanos_min(2 * retry, LONGEST_RETRY)) {
        preemptall(m);
        host_park(m, m->now + retry, "stopping");
    }
    emit(m, (Event){.kind = EV_GC, .how = GC_ALL_STOPPED});
}

void gcstopm(M *m)
{
    stop_spinning(m);
    sched_lock(m);
    releasep(m, RELEASE_IDLE);
    sched_unlock(m);
    stopm(m, SLEEP_PARKED);
}

void startTheWorld(M *m)
{
    Sched *sched = m->sched;
    sched_lock(m);
    emit(m, (Event){.kind = EV_GC, .how = GC_PAUSE_END});
    sched->gcwaiting = false;
    for (int32_t i = sched->settings.procs - 1; i >= 0; i--) {
        P *p = sched->allp[i];
        if (p->status == PROC_GCSTOP && runqempty(&p->runq))
            pidleput(m, p, NULL, RELEASE_IDLE);
        else if (p->status == PROC_GCSTOP)
            startm(m, p, ACQUIRE_FOR_WORK);
    }
    sched_unlock(m);
    wakep(m); /* for the global queue, the timers and the marking */
}
