/* Events that give a P to a thread and take it away. Both sides of a pair always change together,
 * which is what keeps an M to one P and a P to one M. */
#include "engine/base/memory.h"
#include "engine/model/fold.h"
#include "engine/model/g_table.h"

bool fold_thread(Model *model, const Event *event)
{
    if (event->m != model->m_count || event->m >= MAX_THREADS)
        return fold_refuse(model, event, "M%d came where M%d was due", event->m, model->m_count);
    model->ms = memory_resize(model->ms, (size_t)model->m_count + 1, sizeof *model->ms);
    model->ms[model->m_count++] =
        (ModelM){.since = model->now, .until = NEVER, .p = NO_ID, .lost_p = NO_ID};
    return true;
}

bool fold_acquire(Model *model, const Event *event)
{
    ModelP *p = &model->ps[event->p];
    ModelM *m = &model->ms[event->m];
    if (p->m != NO_ID)
        return fold_refuse(model, event, "P%d is already held by M%d", event->p, p->m);
    if (m->p != NO_ID)
        return fold_refuse(model, event, "M%d already holds P%d", event->m, m->p);
    if (p->state == P_REMOVED)
        return fold_refuse(model, event, "P%d has been removed", event->p);
    if (model->watched.all_stopped)
        return fold_refuse(model, event, "the world is stopped");
    p->m = event->m;
    m->p = event->p;
    m->acquired_at = model->now;
    p_enter(model, p, P_LOOKING);
    p_begin_look(p);
    m_enter(model, m, M_LOOKING);
    return true;
}

/* Separates p from its M. A G in a syscall stays with the M. */
static bool detach(Model *model, const Event *event)
{
    ModelP *p = &model->ps[event->p];
    if (p->state == P_RUNNING)
        return fold_refuse(model, event, "P%d is still running G%u", event->p, p->g);
    ModelM *m = &model->ms[p->m];
    m->p = p->m = NO_ID;
    m_enter(model, m, m->g == NO_G ? M_PARKED : M_SYSCALL);
    p_drop_g(p);
    model->awaiting_roll = model->awaiting_roll && model->asked_roll.p != event->p;
    return true;
}

static void give_up_look(ModelP *p)
{
    if (p->look.state == LOOK_UNDER_WAY)
        p->look.state = LOOK_GAVE_UP;
}

bool fold_release(Model *model, const Event *event)
{
    static const PState states[] = {[RELEASE_IDLE] = P_IDLE,
                                    [RELEASE_RETIRED] = P_RETIRED,
                                    [RELEASE_REMOVED] = P_REMOVED,
                                    [RELEASE_STOPPED] = P_IDLE,
                                    [RELEASE_LOCKED] = P_IDLE};
    ModelP *p = &model->ps[event->p];
    if (p->m != NO_ID && p->m != event->m)
        return fold_refuse(model, event, "P%d is held by M%d, not M%d", event->p, p->m, event->m);
    if (p->m != NO_ID && !detach(model, event))
        return false;
    p_enter(model, p, states[event->how]);
    give_up_look(p);
    return true;
}

void fold_forget_handoff(Model *model, int32_t m)
{
    const int32_t p = model->ms[m].lost_p;
    if (p != NO_ID && model->ps[p].lost_m == m)
        model->ps[p].lost_m = NO_ID;
    model->ms[m].lost_p = NO_ID;
}

bool fold_handoff(Model *model, const Event *event)
{
    ModelM *m = &model->ms[event->m];
    const Nanos stuck_since = m->since;
    if (!detach(model, event))
        return false;
    model->last.held = m->g;
    model->last.duration = m->g == NO_G ? 0 : model->now - stuck_since;

    ModelP *p = &model->ps[event->p];
    p_enter(model, p, P_IDLE);
    fold_forget_handoff(model, event->m);
    m->lost_p = event->p;
    p->lost_m = event->m;
    p->handed_at = model->now;
    model->totals.handoffs++;
    return true;
}

bool fold_sleep(Model *model, const Event *event)
{
    static const MState states[] = {
        [SLEEP_PARKED] = M_PARKED,     [SLEEP_POLLING] = M_POLLING, [SLEEP_RESTING] = M_RESTING,
        [SLEEP_RETIRING] = M_RETIRING, [SLEEP_RETIRED] = M_RETIRED, [SLEEP_LOCKED] = M_PARKED,
        [SLEEP_EXITED] = M_RETIRED,
    };
    ModelM *m = &model->ms[event->m];
    if (m->g != NO_G)
        return fold_refuse(model, event, "M%d still has G%u", event->m, m->g);
    if (m->p != event->p || m_is_held(states[event->how]) != (m->p != NO_ID)) {
        return fold_refuse(model, event, "M%d cannot sleep that way while its P is %d", event->m,
                           m->p);
    }
    m_enter(model, m, states[event->how]);
    m->until = event->value;
    if (event->how == SLEEP_EXITED) /* in a real program, a new thread may get its number */
        m->locked_g = NO_G;
    if (m->p != NO_ID) {
        p_enter(model, &model->ps[m->p], P_SEARCHING);
        give_up_look(&model->ps[m->p]);
    }
    return true;
}

bool fold_block(Model *model, const Event *event)
{
    ModelM *m = &model->ms[event->m];
    m->blocked_since = m->blocked ? m->blocked_since : model->now;
    m->blocked_until = event->value;
    m->blocked = true;
    model->last.held = m->g;
    return true;
}

bool fold_unblock(Model *model, const Event *event)
{
    ModelM *m = &model->ms[event->m];
    model->last.held = m->g;
    model->last.duration = m->blocked ? model->now - m->blocked_since : 0;
    m->blocked = false;
    if (m->g == NO_G)
        fold_forget_handoff(model, event->m);
    return true;
}

bool fold_lock_thread(Model *model, const Event *event)
{
    ModelG *g = &model->gs[g_table_find(model, event->g)];
    g->locked = event->how == THREAD_LOCK;
    model->ms[event->m].locked_g = g->locked ? event->g : NO_G;
    return true;
}

bool fold_core(Model *model, const Event *event)
{
    ModelM *m = &model->ms[event->m];
    if (m->off_core == (event->how == CORE_AWAITED))
        return fold_refuse(model, event, "M%d is as the event would leave it", event->m);
    m->off_core = !m->off_core;
    model->machine.off_core += m->off_core ? 1 : UINT32_MAX;
    model->last.held = m->g;
    model->last.duration = m->off_core ? 0 : model->now - m->off_core_since;
    m->off_core_since = model->now;
    /* Its G's work has stood still meanwhile. */
    ModelP *p = m->p != NO_ID ? &model->ps[m->p] : NULL;
    if (p && p->work_start < p->work_end && p->work_end < NEVER - model->last.duration) {
        p->work_start += model->last.duration;
        p->work_end += model->last.duration;
    }
    return true;
}

bool fold_throttle(Model *model, const Event *event)
{
    ModelMachine *machine = &model->machine;
    if (machine->throttled == (event->how == THROTTLE_BEGIN) || event->value < 0)
        return fold_refuse(model, event, "the process cannot be throttled in that way");
    machine->throttled = !machine->throttled;
    model->last.duration = machine->throttled ? 0 : model->now - machine->throttled_since;
    model->totals.throttled += model->last.duration;
    machine->throttled_since = model->now;
    machine->throttled_until = event->value;
    return true;
}
