/* A thread sets `inside` and then reads `standstill`; the director sets `standstill` and then reads
 * every `inside`. All of these are sequentially consistent, so one of the two sees the other. */
#include "engine/host/standstill.h"

#include "engine/sched/idle.h"

static void leave(M *m)
{
    const Host *host = host_of(m);
    host_m(m)->inside = false;
    if (host->standstill)
        thread_wake(host->director->thread);
}

/* This is also how a thread comes back in after each wait, and how a new one comes in. */
void host_await(M *m)
{
    const Host *host = host_of(m);
    HostM *self = host_m(m);
    for (self->inside = true; host->standstill; self->inside = true) {
        self->waiting_to_enter = true;
        leave(m);
        while (self->waiting_to_enter && host->standstill)
            thread_park(m->thread, NEVER);
    }
    m->now = clock_now(host->sched.clock);
}

void standstill_park(M *m, Nanos deadline, const char *activity)
{
    m->thread->activity = activity;
    leave(m);
    thread_park(m->thread, deadline);
    host_await(m);
}

/* Every wait ends with this, so that a thread goes on only while it has a core. */
static inline void keep_a_core(M *m)
{
    if (host_of(m)->machine.limited && m->now >= host_m(m)->turn.ends)
        machine_next_turn(m);
}

void host_park(M *m, Nanos deadline, const char *activity)
{
    if (host_m(m)->turn.ends != 0)
        machine_end_turn(m);
    standstill_park(m, deadline, activity);
    keep_a_core(m);
}

Nanos host_work(M *m, Nanos duration, bool burn, const char *activity)
{
    const Nanos in_this_turn =
        host_of(m)->machine.limited
            ? nanos_min(duration, nanos_max(host_m(m)->turn.ends - m->now, 0))
            : duration;
    m->thread->activity = activity;
    leave(m);
    const Nanos left = thread_work(m->thread, in_this_turn, burn);
    host_await(m);
    keep_a_core(m);
    return duration - in_this_turn + left;
}

void host_spend(M *m, Nanos cost)
{
    m->thread->activity = m->spinning ? "searching" : "running";
    leave(m);
    thread_spend(m->thread, cost);
    host_await(m);
    keep_a_core(m);
}

/* Waking a thread takes the kernel about 20 times as long as a dispatch takes the scheduler. If it
 * took no time, thieves in lockstep would arrive before a loop had started its second G. */
void host_pay_for_wakeup(M *m)
{
    host_spend(m, 20 * m->sched->settings.op_cost);
}

/* Whether a command has blocked m, or lowered GOMAXPROCS past its P, by the end of one step. */
static inline bool step_ends_in_loss_of_p(M *m)
{
    if (!m->blocked)
        host_step(m);
    return m->blocked || p_is_surplus(m->sched, m->p);
}

static NEVER_INLINE void park_until_p_is_usable(M *m)
{
    do {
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
        stopm(m, SLEEP_PARKED);
    } while (step_ends_in_loss_of_p(m));
}

void host_begin_search(M *m)
{
    if (step_ends_in_loss_of_p(m))
        park_until_p_is_usable(m);
}

void host_call(Sched *sched)
{
    Host *host = (Host *)sched;
    host->standstill = true;
    thread_wake(host->director->thread);
}

/* A new M is counted before its creator leaves, so look at creators first: sysmon and the
 * collector, then by age. */
static bool anyone_inside(const Sched *sched)
{
    if ((sched->sysmon && host_m(sched->sysmon)->inside) ||
        (sched->collector && host_m(sched->collector)->inside))
        return true;
    for (int32_t i = 0; i < sched->mcount; i++)
        if (host_m(sched->allm[i])->inside)
            return true;
    return false;
}

void standstill_begin(M *director)
{
    host_of(director)->standstill = true;
    while (anyone_inside(director->sched))
        thread_park(director->thread, NEVER);
    director->now = clock_now(director->sched->clock);
}

static void let_in(M *m)
{
    if (m && host_m(m)->waiting_to_enter && atomic_exchange(&host_m(m)->waiting_to_enter, false))
        thread_wake(m->thread);
}

void standstill_end(M *director)
{
    const Sched *sched = director->sched;
    host_of(director)->standstill = false;
    for (int32_t i = 0; i < sched->mcount; i++)
        let_in(sched->allm[i]);
    let_in(sched->sysmon);
    let_in(sched->collector);
}
