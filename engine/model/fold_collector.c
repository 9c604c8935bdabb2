/* The collector: its phases and pauses, whether ours or a real program's, and our own workers. */
#include "engine/model/fold.h"

bool model_world_awaits(const Model *model, int32_t p)
{
    return model->watched.paused && model->ps[p].m != NO_ID && p != model->watched.paused_by;
}

static bool fold_all_stopped(Model *model, const Event *event)
{
    if (!model->watched.paused)
        return fold_refuse(model, event, "no one is stopping the world");
    for (int32_t p = 0; p < model->p_count; p++)
        if (model->ps[p].m != NO_ID)
            return fold_refuse(model, event, "the world has not stopped: M%d holds P%d",
                               model->ps[p].m, p);
    model->watched.all_stopped = true;
    model->last.duration = model->now - model->watched.paused_since;
    return true;
}

static bool fold_worker(Model *model, const Event *event)
{
    const bool begins = event->how == GC_WORKER_BEGIN;
    if (event->p == NO_ID || event->m == NO_ID || model->ps[event->p].m != event->m ||
        model->ms[event->m].g != NO_G || begins == (model->ps[event->p].state == P_MARKING))
        return fold_refuse(model, event, "M%d cannot do that on P%d", event->m, event->p);
    if (!model->watched.marking || event->extra == WORKER_NONE || event->extra > WORKER_IDLE)
        return fold_refuse(model, event, "there is no such marking to do");
    ModelP *p = &model->ps[event->p];
    model->last.duration = begins ? 0 : model->now - p->since;
    p_enter(model, p, begins ? P_MARKING : P_LOOKING);
    m_enter(model, &model->ms[event->m], begins ? M_MARKING : M_LOOKING);
    p_begin_look(p);
    p->worker = (GcWorker)event->extra;
    if (begins) {
        p->look.state = LOOK_FOUND;
        p->look.from = FROM_COLLECTOR;
    }
    return true;
}

/* A phase that was under way when a trace began has only an end, which is not counted. */
bool fold_gc(Model *model, const Event *event)
{
    Watched *watched = &model->watched;
    WatchedTotals *totals = &watched->totals;
    if (event->how == GC_ALL_STOPPED)
        return fold_all_stopped(model, event);
    if (event->how >= GC_WORKER_BEGIN)
        return fold_worker(model, event);
    if (event->how == GC_MARK_BEGIN && !watched->marking) {
        watched->marking = true;
        watched->marking_since = model->now;
        totals->gc_cycles++;
    } else if (event->how == GC_MARK_END && watched->marking) {
        watched->marking = false;
        model->last.duration = model->now - watched->marking_since;
        totals->mark_time += model->last.duration;
    } else if (event->how == GC_PAUSE_BEGIN && !watched->paused) {
        watched->paused = true;
        watched->paused_since = model->now;
        watched->paused_by = event->p;
        totals->pauses++;
    } else if (event->how == GC_PAUSE_END && watched->paused) {
        watched->paused = watched->all_stopped = false;
        model->last.duration = model->now - watched->paused_since;
        totals->pause_time += model->last.duration;
        totals->longest_pause = nanos_max(totals->longest_pause, model->last.duration);
    }
    return true;
}
