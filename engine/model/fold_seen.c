/* Events that place a real program's goroutines and threads. A sample is no consistent snapshot,
 * and a trace starts mid-run, so nothing is refused for contradicting the past: the latest event
 * wins, and whatever it displaces is detached. The model stays as well formed as the engine's. */
#include "engine/model/fold.h"
#include "engine/model/g_table.h"

/* Gives a thread, and the P that it holds, the states that follow from its G, or NULL. */
static ALWAYS_INLINE void update_states_with(Model *model, ModelM *m, const ModelG *g)
{
    const bool in_syscall = g && g->place == G_SYSCALL;
    const MState without_g = m->p == NO_ID ? M_PARKED : M_LOOKING;
    m_enter(model, m, in_syscall ? M_SYSCALL : g ? M_RUNNING : without_g);
    if (m->p != NO_ID) {
        ModelP *p = &model->ps[m->p];
        p->running_since = p->g == m->g ? p->running_since : model->now;
        p->g = m->g;
        p_enter(model, p, in_syscall ? P_SYSCALL : g ? P_RUNNING : P_LOOKING);
    }
}

static void update_states(Model *model, int32_t m)
{
    update_states_with(model, &model->ms[m], model_g(model, model->ms[m].g));
}

static void release_p(Model *model, int32_t id)
{
    ModelP *p = &model->ps[id];
    const int32_t m = p->m;
    p->m = NO_ID;
    p->g = NO_G;
    p_enter(model, p, id < model->settings.procs ? P_IDLE : P_REMOVED);
    if (m != NO_ID) {
        model->ms[m].p = NO_ID;
        update_states(model, m);
    }
}

/* `p` may be NO_ID. */
static void pair(Model *model, int32_t m, int32_t p)
{
    if (model->ms[m].p == p)
        return;
    if (model->ms[m].p != NO_ID)
        release_p(model, model->ms[m].p);
    if (p != NO_ID) {
        release_p(model, p);
        model->ps[p].m = m;
        model->ms[m].p = p;
    }
    update_states(model, m);
}

void fold_remove_procs(Model *model)
{
    for (int32_t p = model->settings.procs; p < model->p_count; p++)
        release_p(model, p);
}

/* While a G runs or is in a syscall, its `object` is its thread. */
static void leave_thread(Model *model, ModelG *g)
{
    const int32_t m = g->object;
    g->object = NO_ID;
    if (m != NO_ID) {
        model->ms[m].g = NO_G;
        fold_forget_handoff(model, m);
        update_states_with(model, &model->ms[m], NULL);
    }
}

static ALWAYS_INLINE void leave_place(Model *model, Slot slot)
{
    ModelG *g = &model->gs[slot];
    if (g->place == G_GLOBAL) {
        g_list_remove(model->gs, &model->global, slot);
        model->queued--;
    } else if (g->place == G_WAITING) {
        g_list_remove(model->gs, &model->waiting[WAIT_NAMED], slot);
        model->last.object = g->object;
        if (g->object != NO_ID)
            model->watched.reasons[g->object].waiting--;
    } else {
        leave_thread(model, g);
    }
    g->object = NO_ID;
}

static void take_thread(Model *model, ModelG *g, int32_t id)
{
    ModelM *m = &model->ms[id];
    if (m->g != NO_G)
        leave_thread(model, &model->gs[g_table_find(model, m->g)]);
    m->g = g->id;
    g->object = id;
    update_states_with(model, m, g);
}

/* Puts a G that is in no place where the event says: on its m, or waiting for its `other`. */
static ALWAYS_INLINE void enter_place(Model *model, Slot slot, GPlace place, const Event *event)
{
    ModelG *g = &model->gs[slot];
    g->place = (uint8_t)place;
    g->since = model->now;
    g->wait_value = NEVER;
    g->line = event->line ? event->line : g->line;
    if (place == G_GLOBAL) {
        g_list_append(model->gs, &model->global, slot);
        model->queued++;
    } else if (place == G_WAITING) {
        g_list_append(model->gs, &model->waiting[WAIT_NAMED], slot);
        g->reason = WAIT_NAMED;
        if (event->other >= 0 && (uint32_t)event->other < model->watched.reason_count) {
            g->object = event->other;
            model->watched.reasons[g->object].waiting++;
        }
        model->last.object = g->object;
    } else {
        g->p = event->p;
        if (event->m != NO_ID)
            take_thread(model, g, event->m);
    }
}

/* A watched G's `n` is 0 unless its creation was seen. */
bool fold_seen_spawn(Model *model, const Event *event)
{
    const Slot slot = g_create(model, event, event->other);
    if (slot) {
        model->gs[slot].n = event->extra > 0 ? event->extra : 1;
        enter_place(model, slot, G_GLOBAL, event);
    }
    return slot != 0;
}

static void count_run(Model *model, const Event *event, const ModelG *g)
{
    /* The wait of a G that was already runnable when first seen is unknown. */
    if (g->place == G_GLOBAL && (g->n != 0 || g->since > g->born))
        histogram_add(&model->funcs[g->func].wait, model->now - g->since);
    model->funcs[g->func].runs++;
    if (event->p != NO_ID)
        model->ps[event->p].runs++;
}

bool fold_seen_move(Model *model, const Event *event)
{
    static const uint8_t places[EV_KIND_COUNT] = {
        [EV_RUN] = G_RUNNING,     [EV_EXIT] = G_FREE,    [EV_PARK] = G_WAITING,
        [EV_READY] = G_GLOBAL,    [EV_YIELD] = G_GLOBAL, [EV_PREEMPT] = G_GLOBAL,
        [EV_SYSCALL] = G_SYSCALL,
    };
    const Slot slot = g_table_find(model, event->g);
    if (!slot)
        return fold_refuse(model, event, "G%u is not alive", event->g);
    const ModelG *g = &model->gs[slot];
    model->last.func = g->func;
    model->last.duration = model->now - g->since;
    model->totals.preemptions += event->kind == EV_PREEMPT;
    model->totals.syscalls += event->kind == EV_SYSCALL;
    if (event->kind == EV_RUN)
        count_run(model, event, g);
    leave_place(model, slot);
    if (event->kind == EV_EXIT)
        g_finish(model, slot, model->gs[slot].n != 0);
    else
        enter_place(model, slot, (GPlace)places[event->kind], event);
    return true;
}

/* A trace names a G that it found running only when it first shows that G's stack. */
static void rename_found(Model *model, ModelG *g, int64_t func)
{
    if (g->n == 0 && (uint64_t)func < model->func_count) {
        model->funcs[g->func].created--;
        model->funcs[g->func].found--;
        g->func = (int32_t)func;
        model->funcs[func].created++;
        model->funcs[func].found++;
    }
}

bool fold_seen_g(Model *model, const Event *event)
{
    static const uint8_t places[] = {
        [SEEN_RUNNABLE] = G_GLOBAL, [SEEN_RUNNING] = G_RUNNING, [SEEN_SYSCALL] = G_SYSCALL,
        [SEEN_WAITING] = G_WAITING, [SEEN_GONE] = G_FREE,
    };
    const GPlace place = (GPlace)places[event->how];
    Slot slot = g_table_find(model, event->g);
    const bool stays = slot && model->gs[slot].place == place;
    const Nanos since = model->gs[slot].since;
    if (slot) {
        rename_found(model, &model->gs[slot], event->value);
        model->last.func = model->gs[slot].func;
        leave_place(model, slot);
    } else {
        slot = g_create(model, event, event->value);
        if (!slot)
            return false;
        model->funcs[event->value].found++;
        model->watched.totals.found++;
    }
    if (place == G_FREE) {
        g_finish(model, slot, model->gs[slot].n != 0);
        return true;
    }
    enter_place(model, slot, place, event);
    if (stays && model->watched.knows & KNOWS_CHANGES)
        model->gs[slot].since = since;
    return true;
}

static void empty_thread(Model *model, int32_t m)
{
    pair(model, m, NO_ID);
    if (model->ms[m].g != NO_G)
        leave_thread(model, &model->gs[g_table_find(model, model->ms[m].g)]);
}

bool fold_seen_thread(Model *model, const Event *event)
{
    if (event->value < 0)
        return fold_refuse(model, event, "a thread's id cannot be negative");
    if (event->m < model->m_count) {
        empty_thread(model, event->m);
        m_enter(model, &model->ms[event->m], M_PARKED);
        model->ms[event->m].lane.count = 0;
    } else if (!fold_thread(model, event)) {
        return false;
    }
    Watched *watched = &model->watched;
    model->ms[event->m].id = event->value;
    watched->widest_thread = nanos_max(watched->widest_thread, event->value);
    watched->totals.threads++;
    return true;
}

bool fold_seen_m(Model *model, const Event *event)
{
    ModelM *m = &model->ms[event->m];
    if (event->how == SEEN_M_GONE) {
        empty_thread(model, event->m);
        m_enter(model, m, M_RETIRED);
        return true;
    }
    pair(model, event->m, event->p);
    update_states(model, event->m);
    if (event->how == SEEN_M_SPINNING && m->p != NO_ID && m->g == NO_G) {
        m_enter(model, m, M_SEARCHING);
        p_enter(model, &model->ps[m->p], P_SEARCHING);
    }
    return true;
}

bool fold_seen_pairing(Model *model, const Event *event)
{
    if (event->kind == EV_ACQUIRE && event->m != NO_ID) {
        pair(model, event->m, event->p);
        return true;
    }
    ModelP *p = &model->ps[event->p];
    if (event->kind == EV_HANDOFF) {
        model->totals.handoffs++;
        p->handed_at = model->now;
    }
    if (event->kind == EV_HANDOFF && p->state == P_SYSCALL) {
        model->last.held = p->g;
        model->last.duration = model->now - p->since;
        fold_forget_handoff(model, p->m);
        model->ms[p->m].lost_p = event->p;
        p->lost_m = p->m;
    }
    release_p(model, event->p);
    return true;
}
