/* A thread sets `inside` and then reads `standstill`; the director sets `standstill` and then reads
 * every `inside`. All of these are sequentially consistent, so one of the two sees the other. */
#include "engine/sched/standstill.h"

static void leave(M *m)
{
    m->inside = false;
    if (m->sched->standstill)
        thread_wake(m->sched->director->thread);
}

void m_enter(M *m)
{
    Sched *sched = m->sched;
    for (m->inside = true; sched->standstill; m->inside = true) {
        m->at_gate = true;
        leave(m);
        while (m->at_gate && sched->standstill)
            thread_park(m->thread, NEVER);
    }
    m->now = clock_now(sched->clock);
}

void m_park(M *m, Nanos deadline, const char *activity)
{
    m->thread->activity = activity;
    leave(m);
    thread_park(m->thread, deadline);
    m_enter(m);
}

Nanos m_work(M *m, Nanos duration, bool burn, const char *activity)
{
    m->thread->activity = activity;
    leave(m);
    const Nanos left = thread_work(m->thread, duration, burn);
    m_enter(m);
    return left;
}

void m_spend(M *m, Nanos cost)
{
    m->thread->activity = m->spinning ? "searching" : "running";
    leave(m);
    thread_spend(m->thread, cost);
    m_enter(m);
}

void standstill_call(Sched *sched)
{
    sched->standstill = true;
    thread_wake(sched->director->thread);
}

void standstill_await(M *m)
{
    m_enter(m);
}

/* A new M is counted before its creator leaves, so look at creators first: sysmon, then by age. */
static bool anyone_inside(const Sched *sched)
{
    if (sched->sysmon && sched->sysmon->inside)
        return true;
    for (int32_t i = 0; i < sched->mcount; i++)
        if (sched->allm[i]->inside)
            return true;
    return false;
}

void standstill_begin(M *director)
{
    Sched *sched = director->sched;
    sched->standstill = true;
    while (anyone_inside(sched))
        thread_park(director->thread, NEVER);
    director->now = clock_now(sched->clock);
}

static void let_in(M *m)
{
    if (m && m->at_gate && atomic_exchange(&m->at_gate, false))
        thread_wake(m->thread);
}

void standstill_end(M *director)
{
    Sched *sched = director->sched;
    sched->standstill = false;
    for (int32_t i = 0; i < sched->mcount; i++)
        let_in(sched->allm[i]);
    let_in(sched->sysmon);
}
