#include "engine/sched/textbook.h"

#include "engine/sched/emit.h"
#include "engine/sched/idle.h"
#include "engine/sched/standstill.h"
#include "engine/sched/steal.h"

static const Nanos NOTICE_PERIOD = 50 * MILLISECOND;

void textbook_lock_slowly(M *m, P *p)
{
    const Nanos cost = m->sched->settings.op_cost;
    if (!lock_try(&p->runq_lock)) {
        const Nanos start = clock_now(m->sched->clock);
        for (uint32_t attempt = 0; !lock_try(&p->runq_lock); attempt++)
            thread_relax(m->thread, attempt, cost / 2 + 1);
        m->now = clock_now(m->sched->clock);
        emit(m, (Event){.kind = EV_CONTEND, .other = p->id, .value = m->now - start});
    }
    thread_dally(m->thread, cost);
    m->now = clock_now(m->sched->clock);
}

uint32_t textbook_grab(M *m, P *victim, uint32_t *had)
{
    textbook_lock(m, victim);
    *had = runq_length(&victim->runq);
    m->p->batch[0] = runq_take_middle(&victim->runq);
    textbook_unlock(m, victim);
    return m->p->batch[0] ? 1 : 0;
}

/* Someone has to stay for the sleepers, and for Gs that come back from syscalls or the network. */
static bool indispensable(const M *m)
{
    const Sched *sched = m->sched;
    int32_t in_service = 0;
    for (int32_t i = 0; i < sched->settings.procs; i++)
        in_service += sched->allp[i]->status != PROC_RETIRED;
    return in_service == 1 || m->p->timers.earliest != NEVER;
}

bool textbook_retire(M *m)
{
    Sched *sched = m->sched;
    if (indispensable(m))
        return false;
    stop_spinning(m);
    wakep(m); /* it will not be back, so another must watch for work */

    const Nanos deadline = m->now + NOTICE_PERIOD;
    emit(m, (Event){.kind = EV_SLEEP, .how = SLEEP_RETIRING, .value = deadline});
    while (m->now < deadline && !thief_is_called_away(m) && sched->settings.idle == IDLE_RETIRE)
        m_park(m, deadline, "retiring");
    if (m->now < deadline || thief_is_called_away(m))
        return true;

    sched_lock(m);
    const bool leaving = sched->runqsize == 0 && !indispensable(m);
    if (leaving)
        releasep(m, RELEASE_RETIRED);
    sched_unlock(m);
    if (leaving)
        stopm(m, SLEEP_RETIRED);
    return true;
}
