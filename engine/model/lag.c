/* Whether the live clock keeps up. Engine time is wall time times the speed, so the real time that
 * threads need to wake, to sleep and to dispatch is multiplied too: at speed 1000, a wake-up of
 * 0.3 ms lasts 300 ms. No event gives the speed, so two signs are counted, and both must show.
 *
 *   - Much of the run's time passed while its next event was already overdue. That says that the
 *     figures are wrong, but a busy machine can cause it for a while too.
 *   - Most dispatches took far longer than op-cost. A dispatch is about a microsecond of CPU time
 *     with no sleep in it, so a busy machine delays only a few, and a high speed delays all. */
#include "engine/model/fold.h"

enum { FEWEST_DISPATCHES = 3, SLOW_IN_OP_COSTS = 20 };
static const Nanos SLOW_AT_LEAST = 5 * MICROSECOND;

/* When the thread should do its next thing, or NEVER if the model cannot tell. */
static Nanos thread_due(const Model *model, const ModelM *m)
{
    if (m->off_core)
        return NEVER;
    if (m->state == M_RUNNING && m->p != NO_ID)
        return nanos_max(model->ps[m->p].work_end, m->since);
    return m->state == M_LOOKING ? m->since : m->until;
}

/* When the next event should have come. An M's event is compared with that M. Those of sysmon and
 * the director are few, so they are compared with every M. */
static Nanos due_time(const Model *model, const Event *event)
{
    const bool has_m = event->m != NO_ID && event->m < model->m_count;
    Nanos due = has_m ? thread_due(model, &model->ms[event->m]) : NEVER;
    if (event->kind == EV_SYSMON && model->settings.quota == 0 &&
        model->sysmon_sleep >= MILLISECOND) /* else not every look is an event */
        due = nanos_after(model->sysmon_looked, model->sysmon_sleep);
    for (int32_t m = 0; (!has_m || event->kind == EV_SIGNAL) && m < model->m_count; m++)
        due = nanos_min(due, thread_due(model, &model->ms[m]));
    return due;
}

void lag_record(Model *model, const Event *event)
{
    Lag *lag = &model->lag;
    const Nanos op_cost = model->settings.op_cost;
    if (op_cost == 0) /* threads then read the clock too seldom to time a dispatch */
        return;
    const Nanos due = nanos_max(nanos_after(due_time(model, event), op_cost), model->now);
    lag->overdue += event->t - nanos_min(due, event->t);
    if (event->kind != EV_RUN && event->kind != EV_SEARCH)
        return;
    const ModelM *m = &model->ms[event->m];
    if (m->state == M_LOOKING && m->since != m->acquired_at &&
        m->since > m->off_core_since) { /* so it was awake already, and had a core */
        lag->dispatches++;
        lag->slow_dispatches += event->t - m->since > SLOW_AT_LEAST + SLOW_IN_OP_COSTS * op_cost;
    }
}

double model_overdue_share(const Model *model)
{
    return (double)model->lag.overdue / (double)nanos_max(model->now - model->started, 1);
}

bool model_is_distorted(const Model *model)
{
    const Lag *lag = &model->lag;
    return lag->dispatches >= FEWEST_DISPATCHES && lag->slow_dispatches > lag->dispatches / 2 &&
           model_overdue_share(model) > 1.0 / 3;
}
