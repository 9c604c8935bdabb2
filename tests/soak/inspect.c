#include "tests/soak/inspect.h"

#include "engine/host/host.h"

/* sysmon needs two looks, each up to 10 ms apart, and the shuffle delays it a little. */
static const Nanos TWO_LOOKS = 22 * MILLISECOND;

static uint32_t queued_on(const P *p)
{
    return runq_length(&p->runq) + (p->runq.runnext != NULL);
}

static bool waits_for_core(const M *m)
{
    for (const M *other = host_of(m)->machine.first_in_line; other;
         other = ((const HostM *)other)->turn.next_in_line)
        if (other == m)
            return true;
    return false;
}

static const char *check_ps(const Sched *sched)
{
    int32_t idle = 0;
    int32_t held = 0;
    for (int32_t i = 0; i < MAX_PROCS && sched->allp[i]; i++) {
        const P *p = sched->allp[i];
        idle += p->status == PROC_IDLE;
        held += p->status == PROC_HELD;
        if (p->status != PROC_HELD && p->status != PROC_GCSTOP && queued_on(p) > 0)
            return "a P that no M holds has goroutines queued";
        if (p->status == (sched->gcwaiting ? PROC_IDLE : PROC_GCSTOP))
            return "a P is out of step with the world";
        if (p->status == PROC_HELD && p->m->p != p && p->syscall_m != p->m)
            return "a P's M does not know that it holds it";
    }
    if (idle != sched->npidle || held != sched->npheld)
        return "the Ps are miscounted";
    return held > 0 && sched->sysmon_waiting ? "sysmon sleeps while a P is in use" : NULL;
}

static const char *check_ms(const Sched *sched)
{
    int32_t spinning = 0;
    for (int32_t i = 0; i < sched->mcount; i++) {
        const M *m = sched->allm[i];
        spinning += m->spinning;
        if (m->spinning && (!m->p || m->running))
            return "an M counts as spinning, but is not looking for work";
        if (m->given_p && !waits_for_core(m))
            return "an M was given a P, but not woken";
    }
    return spinning == sched->nmspinning ? NULL : "the spinning Ms are miscounted";
}

static const char *check_work_is_sought(const Sched *sched)
{
    /* main is started on P0, and wakes no one else. */
    if (sched->npidle == 0 || sched->nmspinning > 0 || sched->created == 1)
        return NULL;
    if (sched->runqsize > 0)
        return "a P sleeps, and no M spins, while the global queue has work";
    for (int32_t i = 0; i < sched->settings.procs; i++) {
        const P *p = sched->allp[i];
        if (sched->settings.steal == STEAL_MIDDLE
                ? runq_length(&p->runq) > 1
                : sched->settings.steal != STEAL_NONE && queued_on(p) > 0)
            return "a P sleeps, and no M spins, while another P has work to steal";
    }
    return NULL;
}

static const char *check_timers_are_watched(const Sched *sched, Inspection *inspection, Nanos now)
{
    Nanos due = sched->network.earliest;
    for (int32_t i = 0; i < MAX_PROCS && sched->allp[i]; i++)
        due = nanos_min(due, sched->allp[i]->timers.earliest);
    if (sched->poller && !waits_for_core(sched->poller) &&
        sched->poll_until > nanos_min(sched->network.earliest, nanos_after(due, MILLISECOND)))
        return "the poller will sleep past a timer";
    if (!sched->poller && sched->npheld == 0 && due != NEVER && !sched->gcwaiting)
        return "every P is idle, and no one waits for the timers";

    const bool unwatched = due <= now && sched->npidle > 0 && sched->nmspinning == 0 &&
                           !host_of(sched->sysmon)->machine.limited;
    inspection->unwatched_since = unwatched ? nanos_min(inspection->unwatched_since, now) : NEVER;
    return now - inspection->unwatched_since > TWO_LOOKS ? "a P sleeps long after a timer fell due"
                                                         : NULL;
}

static bool model_is_up_to_date(const Sched *sched)
{
    return sched->stream.read == sched->stream.taken;
}

/* It has left its queue, and has no event until its thread has woken. */
static bool a_locked_g_is_on_its_way(const Sched *sched, const Model *model)
{
    for (int32_t i = 0; i < model->m_count; i++)
        if (sched->allm[i]->locks > 0 && model->ms[i].state == M_LOOKING)
            return true;
    return false;
}

static const char *check_model_agrees(const Sched *sched, const Model *model)
{
    if (!model_is_up_to_date(sched) || a_locked_g_is_on_its_way(sched, model))
        return NULL;
    if (model->global.length != sched->runqsize)
        return "the global queue has lost or gained a goroutine";
    for (int32_t i = 0; i < model->p_count; i++) {
        const P *p = sched->allp[i];
        if (model_queued_on(&model->ps[i]) != queued_on(p))
            return "a local queue has lost or gained a goroutine";
        if (model->ps[i].m != (p->m ? p->m->id : NO_ID))
            return "the events name the wrong M for a P";
    }
    return NULL;
}

static bool is_same_line(const Model *model, const WaitLine *line, const GQueue *queue)
{
    const G *g = queue->head;
    WaiterId id = line->head;
    for (; g && id && model->gs[model->waiters.items[id].g].id == g->id; g = g->link)
        id = model->waiters.items[id].next;
    return model->detail != MODEL_FULL || (!g && !id);
}

/* The model takes a G out of all its lines as it is woken; the engine, when it runs. */
static bool is_same_wait_queue(const Model *model, const WaitLine *line, const WaitQueue *queue)
{
    WaiterId id = line->head;
    for (const Sudog *sudog = queue->first; sudog && model->detail == MODEL_FULL;
         sudog = sudog->next) {
        if (sudog->choice != NO_CASE && sudog->g->chosen != NO_CASE)
            continue;
        if (!id || model->gs[model->waiters.items[id].g].id != sudog->g->id)
            return false;
        id = model->waiters.items[id].next;
    }
    return !id;
}

static const char *check_sync_agrees(const Sched *sched, const Model *model)
{
    const Host *host = host_of(sched->sysmon);
    for (size_t i = 0; i < model->chans.count && model_is_up_to_date(sched); i++) {
        const Chan *chan = &host->chans[i];
        const ModelSync *shown = &model->chans.items[i];
        if (shown->buffered != chan->buffered || shown->closed != chan->closed ||
            !is_same_wait_queue(model, &shown->senders, &chan->sendq) ||
            !is_same_wait_queue(model, &shown->receivers, &chan->recvq))
            return "the events give the wrong state for a channel";
    }
    for (size_t i = 0; i < model->mutexes.count && model_is_up_to_date(sched); i++) {
        const Mutex *mutex = &host->mutexes[i];
        const ModelSync *shown = &model->mutexes.items[i];
        if (shown->holder != (mutex->locked ? mutex->holder : NO_G) ||
            shown->starving != mutex->starving ||
            !is_same_line(model, &shown->lockers, &mutex->waiters))
            return "the events give the wrong state for a mutex";
    }
    return NULL;
}

static const char *check_sysmon_acts(const Sched *sched, const Inspection *inspection, Nanos now)
{
    const Settings *settings = &sched->settings;
    for (int32_t i = 0; i < settings->procs && model_is_up_to_date(sched) &&
                        !host_of(sched->sysmon)->machine.limited;
         i++) {
        const ModelP *p = &inspection->model->ps[i];
        const Nanos lasted = now - nanos_max(p->since, inspection->rules_since);
        if (p->state == P_RUNNING && settings->preempt == PREEMPT_ASYNC &&
            lasted > settings->slice + TWO_LOOKS)
            return "a goroutine runs on, long past its slice";
        if (p->state == P_SYSCALL && settings->handoff != HANDOFF_OFF &&
            lasted > 10 * MILLISECOND + TWO_LOOKS)
            return "a P is left with an M that is stuck in a syscall";
    }
    return NULL;
}

static const char *check_collector(const Sched *sched)
{
    if (sched->gc.unclaimed > 0 && sched->npidle > 0 && sched->nmspinning == 0)
        return "a P sleeps, and no M spins, while there is marking to do";
    return NULL;
}

static const char *check_machine(const Sched *sched)
{
    const Machine *machine = &host_of(sched->sysmon)->machine;
    const Settings *settings = &sched->settings;
    int32_t in_use = 0;
    for (int32_t i = 0; i < sched->mcount; i++)
        in_use += host_m(sched->allm[i])->turn.ends != 0;
    if (in_use != machine->cores_in_use)
        return "the cores are miscounted";
    if (machine->first_in_line && (settings->cores == 0 || in_use < settings->cores) &&
        (settings->quota == 0 || machine->quota_left > 0))
        return "a thread waits, though the machine could run it";
    return NULL;
}

static bool all_are_waiting(const Sched *sched)
{
    for (int32_t i = 0; i < sched->mcount; i++)
        if (host_m(sched->allm[i])->inside)
            return false;
    return !(sched->collector && host_m(sched->collector)->inside) &&
           !host_of(sched->sysmon)->standstill && !host_m(sched->sysmon)->inside;
}

void inspect_scheduler(void *context, const Sched *sched)
{
    Inspection *inspection = context;
    if (inspection->complaint || !all_are_waiting(sched))
        return;
    const Nanos now = inspection->when = clock_now(sched->clock);
    const char *const complaints[] = {
        check_ps(sched),
        check_ms(sched),
        check_model_agrees(sched, inspection->model),
        check_sync_agrees(sched, inspection->model),
        check_work_is_sought(sched),
        check_collector(sched),
        check_machine(sched),
        check_sysmon_acts(sched, inspection, now),
        check_timers_are_watched(sched, inspection, now),
    };
    for (size_t i = 0; i < COUNT_OF(complaints) && !inspection->complaint; i++)
        inspection->complaint = complaints[i];
}
