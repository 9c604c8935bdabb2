#include "engine/sched/schedule.h"

#include "engine/sched/dice.h"
#include "engine/sched/emit.h"
#include "engine/sched/execute.h"
#include "engine/sched/idle.h"
#include "engine/sched/netpoll.h"
#include "engine/sched/standstill.h"
#include "engine/sched/steal.h"
#include "engine/sched/textbook.h"

/* What is nearest and needs no lock comes first. */
static Found look_at_home(M *m)
{
    run_timers(m, m->p);

    /* Two Gs that keep waking each other would never let the P reach the global queue. */
    const uint32_t period = m->sched->settings.global_check;
    if (m->sched->runqsize > 0 && period != 0 && m->p->schedtick % period == 0) {
        Found found = globrunqget(m);
        found.fairness = true;
        if (found.g)
            return found;
    }
    return runqget(m);
}

static Found look_at_shared(M *m)
{
    const Found found = globrunqgetbatch(m);
    return found.g ? found : netpoll(m);
}

static Found look_at_others(M *m)
{
    /* Thieves are limited to half the busy Ps: when there is little work, more would only burn the
     * CPU. Unlike Go: a worker that is about to retire always looks. */
    const Sched *sched = m->sched;
    const bool enough_spin = 2 * sched->nmspinning >= sched->npheld;
    if (!m->spinning && enough_spin && sched->settings.idle == IDLE_PARK)
        return (Found){0};
    start_spinning(m);
    return stealWork(m);
}

static Found look_abroad(M *m)
{
    const bool steal_first = m->sched->settings.search == SEARCH_STEAL_FIRST;
    const Found found = steal_first ? look_at_others(m) : look_at_shared(m);
    if (found.g || thief_is_called_away(m))
        return found;
    return steal_first ? look_at_shared(m) : look_at_others(m);
}

/* Gives up the P, unless work has reached the global queue. */
static bool go_idle(M *m)
{
    sched_lock(m);
    const bool idle = m->sched->runqsize == 0;
    if (idle)
        releasep(m, RELEASE_IDLE);
    sched_unlock(m);
    return idle;
}

/* A spinning M's last duty (see idle.h). Whoever queued work a moment ago saw it spinning and woke
 * no one, so it must stop spinning first, and look afterwards. */
static void look_one_last_time(M *m)
{
    Sched *sched = m->sched;
    stop_spinning(m);
    const bool stealable = anything_to_steal(sched);
    sched_lock(m);
    if ((stealable || sched->runqsize > 0) && sched->pidle) {
        acquirep(m, m, pidleget(sched), ACQUIRE_ON_RECHECK);
        start_spinning(m);
    }
    sched_unlock(m);
}

/* Unlike Go: a command has blocked m, or lowered GOMAXPROCS past its P. */
static void step_aside(M *m)
{
    stop_spinning(m);
    sched_lock(m);
    if (m->blocked) {
        handoffp(m, m->p, m, TAKEN_BY_BLOCK);
        m->p = NULL;
    } else {
        releasep(m, RELEASE_REMOVED);
    }
    sched_unlock(m);
    wakep(m); /* others may have counted on its search */
}

/* Blocks until m has a P and a G to run on it. */
static Found findRunnable(M *m)
{
    for (;;) {
        if (!m->p)
            stopm(m, SLEEP_PARKED);
        if (!m->blocked)
            m_step(m);
        if (m->blocked || p_is_surplus(m->sched, m->p)) {
            step_aside(m);
            continue;
        }

        Found found = look_at_home(m);
        if (!found.g)
            found = look_abroad(m);
        if (found.g)
            return found;
        if (thief_is_called_away(m) || dice_rest(m))
            continue;
        if (m->sched->settings.idle == IDLE_RETIRE && textbook_retire(m))
            continue;

        if (!go_idle(m))
            continue;
        /* An M that left the search to others inherits their duty if they have all stopped since:
         * they saw no idle P to wake. Go keeps a flag for this, needspinning. */
        const bool was_spinning = m->spinning;
        if (was_spinning || m->sched->nmspinning == 0)
            look_one_last_time(m);
        if (m->p)
            continue;

        found = netpoll_block(m);
        if (found.g)
            return found;
        if (m->p && was_spinning)
            start_spinning(m);
    }
}

void dispatch(M *m, Found found)
{
    /* A G from runnext inherits the time slice. Otherwise a pair that keep waking each other would
     * look ever fresh to sysmon, and never be preempted. Relaxed: sysmon only compares ticks. */
    const bool inherits = found.from == FROM_RUNNEXT || found.from == FROM_SYSCALL;
    const uint32_t tick = m->p->schedtick + (inherits ? 0 : 1);
    atomic_store_explicit(&m->p->schedtick, tick, memory_order_relaxed);
    atomic_store_explicit(&m->preempt, false, memory_order_relaxed);
    m->unlucky_searches = 0;
    emit(m, (Event){.kind = EV_RUN,
                    .g = found.g->id,
                    .how = (uint8_t)found.from,
                    .value = tick,
                    .extra = found.fairness ? RUN_FOR_FAIRNESS : RUN_IN_TURN});
    atomic_store_explicit(&m->running, true, memory_order_relaxed);
}

void schedule(M *m)
{
    for (;;) {
        const Found found = findRunnable(m);
        dispatch(m, found);
        if (m->spinning) {
            stop_spinning(m);
            wakep(m); /* where there was one G, there may be more */
        }
        execute(m, found.g);
        atomic_store_explicit(&m->running, false, memory_order_relaxed);
    }
}
