/* An M's life: find a G, run it, and start again. findRunnable looks for the G in this order, the
 * nearest and cheapest places first, and takes the first that it finds.
 *
 *   1. Wake this P's sleepers that are due. They go into its own queue.
 *   2. On every 61st tick, take one G from the global queue, so that those there do not starve.
 *   3. Take from this P's own queue: first runnext, then the oldest G of the ring.
 *   4. Take a share of the global queue.
 *   5. Poll the network, without waiting.
 *   6. Steal half of another P's queue, unless enough Ms are searching already.
 *
 * If there is no G anywhere:
 *
 *   7. Give up the P. Then look at every queue once more, since work may have come meanwhile.
 *   8. Wait for the network and the timers, if no other M does. Otherwise park until woken.
 *
 * The collector comes in at three places: the world stops before step 1, its workers go ahead of
 * step 2, and a P marks instead of going idle at step 7. */
#include "engine/sched/schedule.h"

#include "engine/sched/idle.h"
#include "engine/sched/locked.h"
#include "engine/sched/mark.h"
#include "engine/sched/netpoll.h"
#include "engine/sched/steal.h"
#include "engine/sched/world.h"

/* Step 2. Without it, two Gs that keep waking each other would never let the P reach step 4. */
static Found take_global_for_fairness(M *m)
{
    const uint32_t period = m->sched->settings.global_check;
    if (m->sched->runqsize == 0 || period == 0 || m->p->schedtick % period != 0)
        return (Found){0};
    return (Found){.g = globrunqget(m).g, .from = FROM_GLOBAL, .reason = RUN_FOR_FAIRNESS};
}

/* A spinning M's last duty (see idle.h). Whoever queued work a moment ago saw it spinning and woke
 * no one, so it must stop spinning first, and look afterwards. */
static void look_one_last_time(M *m)
{
    Sched *sched = m->sched;
    stop_spinning(m);
    const bool stealable = anything_to_steal(sched);
    sched_lock(m);
    if ((stealable || sched->runqsize > 0 || mark_has_work(sched)) && sched->pidle) {
        acquirep(m, m, pidleget(sched), ACQUIRE_ON_RECHECK);
        start_spinning(m);
    }
    sched_unlock(m);
}

/* Step 7. If work turns up, m keeps its P or takes another. */
static void give_up_p(M *m)
{
    sched_lock(m);
    if (m->sched->runqsize == 0)
        releasep(m, RELEASE_IDLE);
    sched_unlock(m);
    /* An M that left the search to others inherits their duty if they have all stopped since: they
     * saw no idle P to wake. Go keeps a flag for this, needspinning. */
    if (!m->p && (m->spinning || m->sched->nmspinning == 0))
        look_one_last_time(m);
}

/* Step 8. m ends up with a P, and perhaps with a G from the network. */
static Found wait_for_work(M *m, bool was_spinning)
{
    const Found found = netpoll_block(m);
    if (!m->p)
        stopm(m, SLEEP_PARKED);
    else if (!found.g && was_spinning)
        start_spinning(m);
    return found;
}

/* Blocks until it has a G for m to run. m holds a P before and after, but perhaps not the same. */
static Found findRunnable(M *m)
{
    Found found = {0};
    while (!found.g) {
        host_begin_search(m);
        if (m->sched->gcwaiting) {
            gcstopm(m);
            continue;
        }

        run_timers(m, m->p); /* 1 */
        if (mark_has_work(m->sched) && mark_if_needed(m, false))
            continue;
        found = take_global_for_fairness(m); /* 2 */
        if (!found.g)
            found = runqget(m); /* 3 */
        if (found.g)
            break;
        if (m->sched->settings.search == SEARCH_GLOBAL_FIRST) {
            found = globrunqgetbatch(m); /* 4 */
            if (!found.g)
                found = netpoll(m); /* 5 */
            if (!found.g)
                found = stealWork(m); /* 6 */
        } else {
            found = variant_steal_first(m);
        }
        if (found.g || search_is_interrupted(m) ||
            (mark_has_work(m->sched) && mark_if_needed(m, true)) || variant_before_idling(m))
            continue;

        const bool was_spinning = m->spinning;
        give_up_p(m); /* 7 */
        if (!m->p)
            found = wait_for_work(m, was_spinning); /* 8 */
    }
    return found;
}

void dispatch(M *m, Found found)
{
    /* A G from runnext inherits the time slice. Otherwise a pair that keep waking each other would
     * always look fresh to sysmon, and never be preempted. Relaxed: sysmon only compares ticks. */
    const bool inherits =
        (found.from == FROM_RUNNEXT && m->locks == 0) || found.from == FROM_SYSCALL;
    const uint32_t tick = m->p->schedtick + (inherits ? 0 : 1);
    atomic_store_explicit(&m->p->schedtick, tick, memory_order_relaxed);
    atomic_store_explicit(&m->preempt, false, memory_order_relaxed);
    m->variants.failed_searches = 0;
    emit(m, (Event){.kind = EV_RUN,
                    .g = found.g->id,
                    .how = (uint8_t)found.from,
                    .value = tick,
                    .extra = found.reason});
    atomic_store_explicit(&m->running, true, memory_order_relaxed);
}

/* Where there was one G, there may be more. */
static void resetspinning(M *m)
{
    if (m->spinning) {
        stop_spinning(m);
        wakep(m);
    }
}

void schedule(M *m)
{
    for (;;) {
        const Found found = m->locks > 0 ? stoplockedm(m) : findRunnable(m);
        if (found.g->lockedm != NO_ID && found.g->lockedm != m->id) {
            resetspinning(m);
            startlockedm(m, found);
            continue;
        }
        dispatch(m, found);
        resetspinning(m);
        host_execute(m, found.g);
        atomic_store_explicit(&m->running, false, memory_order_relaxed);
        if (!m->p && m->locks == 0) /* it was taken during a syscall */
            stopm(m, SLEEP_PARKED);
    }
}
