/* Marking gets a quarter of the Ps' time, ahead of their queues, and all the time that they would
 * have spent idle. A P marks as one of three kinds of worker.
 *
 *   dedicated   until the marking is done. Of 8 Ps, 2 do so.
 *   fractional  for its share of the time, where a quarter of the Ps is far from a whole number.
 *   idle        until there is a G to run.
 *
 * Unlike Go: a worker is no goroutine, so sysmon does not preempt it. */
#include "engine/sched/mark.h"

#include "engine/sched/idle.h"
#include "engine/sched/steal.h"

/* A worker takes the work in pieces, and looks up after each. */
static const Nanos SMALLEST_PIECE = 100 * MICROSECOND;
enum { MOST_PIECES = 10000 };

void mark_begin(M *m, Nanos work)
{
    Sched *sched = m->sched;
    Collection *gc = &sched->gc;
    const int32_t procs = sched->settings.procs;
    const int32_t nearest = (procs + 2) / 4;
    const double error = (double)(4 * nearest - procs) / procs;
    const bool near_enough = error >= -0.3 && error <= 0.3;
    emit(m, (Event){.kind = EV_GC, .how = GC_MARK_BEGIN});
    sched_lock(m);
    gc->dedicated_wanted = near_enough ? nearest : procs / 4;
    gc->fractional_goal = near_enough ? 0 : (double)(procs % 4) / 4 / procs;
    gc->started = m->now;
    gc->piece = nanos_max(SMALLEST_PIECE, work / MOST_PIECES);
    gc->unclaimed = work;
    for (int32_t i = 0; i < procs; i++)
        sched->allp[i]->fractional_time = 0;
    sched_unlock(m);
}

bool mark_is_done(M *m)
{
    sched_lock(m);
    const bool done = !mark_has_work(m->sched) && m->sched->gc.workers == 0;
    sched_unlock(m);
    return done;
}

/* How long m's P should have marked by now, as a fractional worker. */
static double fractional_share(const M *m)
{
    return m->sched->gc.fractional_goal * (double)(m->now - m->sched->gc.started);
}

static bool should_stop(const M *m, GcWorker worker, Nanos marked)
{
    const Sched *sched = m->sched;
    if (m->blocked || p_is_surplus(sched, m->p))
        return true;
    if (worker ==
        WORKER_FRACTIONAL) /* it goes a little past its share, or it would start again at once */
        return (double)(m->p->fractional_time + marked) > 1.2 * fractional_share(m);
    return worker == WORKER_IDLE &&
           (!runqempty(&m->p->runq) || sched->runqsize > 0 || marked >= sched->settings.slice ||
            (!sched->poller && sched->network.earliest <= m->now));
}

/* Returns whether there was a piece left. */
static bool mark_a_piece(M *m)
{
    Collection *gc = &m->sched->gc;
    const Nanos piece = nanos_min(gc->piece, atomic_fetch_sub(&gc->unclaimed, gc->piece));
    for (Nanos left = piece; left > 0;) {
        m->thread->interrupted = false; /* meant for a G that has left */
        left = host_work(m, left, m->sched->settings.work == WORK_BURN, "marking");
    }
    return piece > 0;
}

/* m has been counted among the workers. */
static void gcBgMarkWorker(M *m, GcWorker worker)
{
    Collection *gc = &m->sched->gc;
    const Nanos start = m->now;
    m->p->schedtick++;
    emit(m, (Event){.kind = EV_GC, .how = GC_WORKER_BEGIN, .extra = worker});
    stop_spinning(m);
    wakep(m); /* another P may help, or take this one's queue */
    while (mark_a_piece(m) && !should_stop(m, worker, m->now - start))
        continue;
    emit(m, (Event){.kind = EV_GC, .how = GC_WORKER_END, .extra = worker});
    m->p->fractional_time += worker == WORKER_FRACTIONAL ? m->now - start : 0;

    sched_lock(m);
    gc->dedicated_wanted += worker == WORKER_DEDICATED;
    if (--gc->workers == 0 && !mark_has_work(m->sched))
        thread_wake(m->sched->collector->thread);
    sched_unlock(m);
}

/* With Sched.lock held. */
static GcWorker worker_needed(const M *m, bool idle)
{
    if (!mark_has_work(m->sched))
        return WORKER_NONE;
    if (m->sched->gc.dedicated_wanted > 0)
        return WORKER_DEDICATED;
    if (idle)
        return WORKER_IDLE;
    return (double)m->p->fractional_time < fractional_share(m) ? WORKER_FRACTIONAL : WORKER_NONE;
}

bool mark_if_needed(M *m, bool idle)
{
    Collection *gc = &m->sched->gc;
    sched_lock(m);
    const GcWorker worker = worker_needed(m, idle);
    gc->dedicated_wanted -= worker == WORKER_DEDICATED;
    gc->workers += worker != WORKER_NONE;
    sched_unlock(m);
    if (worker != WORKER_NONE)
        gcBgMarkWorker(m, worker);
    return worker != WORKER_NONE;
}
