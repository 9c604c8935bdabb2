#include "engine/variants/naive.h"

#include "engine/sched/idle.h"

static const Nanos WAIT_BEFORE_RETIRING = 50 * MILLISECOND;

void variant_wait_for_queue(M *m, P *p)
{
    const Nanos cost = m->sched->settings.op_cost;
    if (!lock_try(&p->variants.queue_lock)) {
        const Nanos start = clock_now(m->sched->clock);
        for (uint32_t attempt = 0; !lock_try(&p->variants.queue_lock); attempt++)
            thread_back_off(m->thread, attempt, cost / 2 + 1);
        m->now = clock_now(m->sched->clock);
        emit(m, (Event){.kind = EV_CONTEND, .other = p->id, .value = m->now - start});
    }
    thread_spend_locked(m->thread, cost);
    m->now = clock_now(m->sched->clock);
}

Grabbed naive_grab(M *m, P *victim)
{
    variant_lock_queue(m, victim);
    const uint32_t had = runq_length(&victim->runq);
    m->p->batch[0] = runq_take_middle(&victim->runq);
    variant_unlock_queue(m, victim);
    return (Grabbed){.loot = LOOT_MIDDLE, .count = m->p->batch[0] ? 1 : 0, .had = had};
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

bool naive_retire(M *m)
{
    Sched *sched = m->sched;
    if (indispensable(m))
        return false;
    stop_spinning(m);
    wakep(m); /* it will not be back, so another must watch for work */

    const Nanos deadline = m->now + WAIT_BEFORE_RETIRING;
    emit(m, (Event){.kind = EV_SLEEP, .how = SLEEP_RETIRING, .value = deadline});
    while (m->now < deadline && !search_is_interrupted(m) && sched->settings.idle == IDLE_RETIRE)
        host_park(m, deadline, "retiring");
    if (m->now < deadline || search_is_interrupted(m))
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
