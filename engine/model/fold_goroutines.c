/* Events that move goroutines. Each takes a G out of the place where the event says that it is,
 * refusing if it is not there, and puts it in exactly one other. */
#include "engine/model/fold.h"
#include "engine/model/g_table.h"
#include "engine/model/wait_lines.h"

/* Puts a G that is in no place at the tail of p's ring, or of the global queue for NO_ID. */
static inline void append(Model *model, Slot slot, int32_t p)
{
    ModelG *g = &model->gs[slot];
    if (p == NO_ID) {
        g->place = G_GLOBAL;
        g_list_append(model->gs, &model->global, slot);
        if (model->global.length > model->totals.peak_global)
            model->totals.peak_global = model->global.length;
    } else {
        g->place = G_LOCAL;
        g->p = (int16_t)p;
        g_list_append(model->gs, &model->ps[p].local, slot);
    }
}

static ALWAYS_INLINE void enqueue(Model *model, Slot slot, Queue queue, int16_t p)
{
    model->queued++;
    if (queue != QUEUE_RUNNEXT) {
        append(model, slot, queue == QUEUE_GLOBAL ? NO_ID : p);
        return;
    }
    const Slot displaced = model->ps[p].runnext;
    if (displaced) {
        model->last.displaced = model->gs[displaced].id;
        append(model, displaced, p);
    }
    model->ps[p].runnext = slot;
    model->gs[slot].place = G_RUNNEXT;
    model->gs[slot].p = p;
}

/* Takes a G out of p's queue, or the global one for NO_ID, if that is where it is. Runnext and the
 * ring count as one place: a thief may claim the G in runnext just before its owner pushes it out,
 * and emit its event just after. */
static inline bool take(Model *model, Slot slot, int32_t p)
{
    const ModelG *g = &model->gs[slot];
    if (p == NO_ID ? g->place != G_GLOBAL
                   : g->p != p || (g->place != G_RUNNEXT && g->place != G_LOCAL))
        return false;
    if (g->place == G_RUNNEXT)
        model->ps[p].runnext = 0;
    else
        g_list_remove(model->gs, p == NO_ID ? &model->global : &model->ps[p].local, slot);
    return true;
}

static bool refuse_place(Model *model, const Event *event, GId id)
{
    static const char *const places[] = {
        [G_FREE] = "not alive",  [G_RUNNEXT] = "in runnext",   [G_LOCAL] = "in a local queue",
        [G_RUNNING] = "running", [G_SYSCALL] = "in a syscall", [G_GLOBAL] = "in the global queue",
        [G_WAITING] = "waiting",
    };
    const ModelG *g = &model->gs[g_table_find(model, id)];
    return fold_refuse(model, event, "G%u is not where the event says: it is %s (last on P%d)", id,
                       places[g->place], g->p);
}

static inline bool names_a_queue(Model *model, const Event *event)
{
    return event->how == QUEUE_GLOBAL || event->p != NO_ID ||
           fold_refuse(model, event, "a local queue needs a P");
}

/* Keeps in the note what the event is about to overwrite in the G. */
static inline void note_g(Model *model, const ModelG *g)
{
    model->last.func = g->func;
    model->last.duration = model->now - g->since;
}

bool fold_move(Model *model, const Event *event, int32_t from, int32_t to)
{
    if (event->count > 0 && !event->gs)
        return fold_refuse(model, event, "its goroutines are missing");
    for (uint32_t i = 0; i < event->count; i++) {
        const Slot slot = g_table_find(model, event->gs[i]);
        if (!take(model, slot, from))
            return refuse_place(model, event, event->gs[i]);
        append(model, slot, to);
    }
    return true;
}

bool fold_spill(Model *model, const Event *event)
{
    if (!fold_move(model, event, event->p, NO_ID))
        return false;
    for (uint32_t i = 0; event->extra == SPILL_TO_FRONT && i < event->count; i++) {
        const Slot slot = g_table_find(model, event->gs[i]);
        g_list_remove(model->gs, &model->global, slot);
        g_list_prepend(model->gs, &model->global, slot);
    }
    model->totals.spills++;
    return true;
}

bool fold_refill(Model *model, const Event *event)
{
    return fold_move(model, event, NO_ID, event->p);
}

bool fold_spawn(Model *model, const Event *event)
{
    const Slot slot = names_a_queue(model, event) ? g_create(model, event, event->other) : 0;
    if (!slot)
        return false;
    if (model->ended)
        fold_resume(model);
    model->gs[slot].n = event->extra;
    model->gs[slot].home = (uint8_t)(event->p > 0 ? event->p : 0);
    model->funcs[event->other].homes |= (uint8_t)(1U << model->gs[slot].home % 8);
    model->gs[slot].line = event->line;
    enqueue(model, slot, (Queue)event->how, event->p);
    return true;
}

bool fold_found(Model *model, const Event *event)
{
    if (event->how != SEEN_WAITING)
        return fold_refuse(model, event, "only a goroutine that waits can be found");
    const Slot slot = g_create(model, event, event->value);
    if (!slot)
        return false;
    ModelG *g = &model->gs[slot];
    g->n = event->extra;
    g->line = event->line;
    g->place = G_WAITING;
    g->reason = WAIT_NAMED;
    g->object = event->other;
    g_list_append(model->gs, &model->waiting[WAIT_NAMED], slot);
    return true;
}

/* Ends a wait. The G could have run since its time fell due, whenever that was noticed. */
static inline void stop_waiting(Model *model, const Event *event, Slot slot)
{
    ModelG *g = &model->gs[slot];
    if (wait_is_on_sync(g->reason)) {
        blocked_change(&model->funcs[g->func].blocked, model->now, -1);
        if (g->reason == WAIT_MUTEX || model->detail == MODEL_FULL)
            fold_end_blocking(model, event, slot);
    }
    g_list_remove(model->gs, &model->waiting[g->reason], slot);
    const bool timed =
        g->reason == WAIT_SLEEP || g->reason == WAIT_NET ||
        (g->reason == WAIT_SELECT && event->other == WAKER_TIMER && g->wait_value > 0);
    g->since = timed ? nanos_min(nanos_max(g->wait_value, g->since), model->now) : model->now;
    model->last.object = g->object;
}

/* Takes the G that a RUN names from where it came. */
static inline bool claim(Model *model, const Event *event, Slot slot)
{
    if (event->how == FROM_SYSCALL) {
        if (!slot || model->gs[slot].place != G_SYSCALL)
            return false;
        fold_forget_handoff(model, event->m);
        return true;
    }
    if (event->how >= FROM_NET) {
        if (model->gs[slot].place != G_WAITING)
            return false;
        stop_waiting(model, event, slot);
    } else if (take(model, slot, event->how == FROM_GLOBAL ? NO_ID : event->p)) {
        model->queued--;
    } else {
        return false;
    }
    const ModelG *g = &model->gs[slot];
    histogram_add(&model->funcs[g->func].wait, model->now - g->since);
    return true;
}

bool fold_run(Model *model, const Event *event)
{
    ModelP *p = &model->ps[event->p];
    ModelM *m = &model->ms[event->m];
    if (m->g != (event->how == FROM_SYSCALL ? event->g : NO_G)) {
        return fold_refuse(model, event, "M%d has G%u, so it cannot run G%u", event->m, m->g,
                           event->g);
    }
    const Slot slot = g_table_find(model, event->g);
    if (m->locked_g != (model->gs[slot].locked ? event->g : NO_G))
        return fold_refuse(model, event, "G%u or M%d is locked to another", event->g, event->m);
    if (!claim(model, event, slot))
        return refuse_place(model, event, event->g);
    ModelG *g = &model->gs[slot];
    note_g(model, g);
    g->place = G_RUNNING;
    g->since = model->now;
    g->p = event->p;
    model->funcs[g->func].runs++;

    m->g = p->g = event->g;
    m_enter(model, m, M_RUNNING);
    p_enter(model, p, P_RUNNING);
    p->running_since = model->now;
    p->tick = (uint32_t)event->value;
    p->runs++;
    p->look.state = LOOK_FOUND;
    p->look.from = (From)event->how;
    p->look.fairness = event->extra == RUN_FOR_FAIRNESS;
    return true;
}

/* The G of an event that has been checked to be running. */
static inline Slot running_g(Model *model, const Event *event)
{
    const Slot slot = g_table_find(model, event->g);
    ModelG *g = &model->gs[slot];
    note_g(model, g);
    g->line = event->line ? event->line : g->line;
    return slot;
}

/* Takes the running G off its P and its M, which go on to look for another. */
static ALWAYS_INLINE Slot stop_running(Model *model, const Event *event)
{
    const Slot slot = running_g(model, event);
    model->gs[slot].since = model->now;
    ModelP *p = &model->ps[event->p];
    p_drop_g(p);
    p_enter(model, p, P_LOOKING);
    p_begin_look(p);
    model->ms[event->m].g = NO_G;
    m_enter(model, &model->ms[event->m], M_LOOKING);
    return slot;
}

bool fold_work(Model *model, const Event *event)
{
    if (event->value < 0 || event->extra > WORK_WHOLE)
        return fold_refuse(model, event, "that is no amount of work");
    running_g(model, event);
    const Nanos share_left = event->extra < WORK_WHOLE ? WORK_WHOLE - event->extra : 1;
    const Nanos done = nanos_min(event->value, NEVER / WORK_WHOLE) * event->extra / share_left;
    ModelP *p = &model->ps[event->p];
    p->work = (WorkKind)event->how;
    p->work_end = nanos_after(model->now, event->value);
    p->work_start = nanos_max(model->now - done, p->work_end - NEVER);
    return true;
}

bool fold_print(Model *model, const Event *event)
{
    running_g(model, event);
    fold_keep_output(model, event);
    return true;
}

bool fold_exit(Model *model, const Event *event)
{
    g_finish(model, stop_running(model, event), true);
    model->last_exit = model->now;
    return true;
}

/* A G parks on a channel only if its buffer is full, or empty; and names a mutex's true holder. */
static inline bool may_block(Model *model, const Event *event)
{
    const bool locks = event->how == WAIT_MUTEX;
    const ModelSync *sync = fold_find_sync(model, event, locks ? &model->mutexes : &model->chans);
    if (!sync || !sync->exact)
        return sync != NULL;
    if (locks ? event->value == NO_G || event->value == sync->holder
              : !sync->closed && sync->buffered == (event->how == WAIT_SEND ? sync->capacity : 0))
        return true;
    return fold_refuse(model, event, "%s is not as G%u found it", sync->name, event->g);
}

bool fold_park(Model *model, const Event *event)
{
    const bool blocks = wait_is_on_sync(event->how);
    if (blocks && event->how != WAIT_SELECT && !may_block(model, event))
        return false;
    const Slot slot = stop_running(model, event);
    ModelG *g = &model->gs[slot];
    g->place = G_WAITING;
    g->reason = event->how;
    g->object = model->last.object = event->other;
    g->wait_value = event->value;
    g_list_append(model->gs, &model->waiting[event->how], slot);
    if (blocks) {
        blocked_change(&model->funcs[g->func].blocked, model->now, 1);
        if (event->how == WAIT_MUTEX || model->detail == MODEL_FULL)
            fold_begin_blocking(model, event, slot);
    }
    return true;
}

/* The thread is back from the kernel, and has queued its G instead of running it. */
static void abandon_syscall(Model *model, int32_t m_id)
{
    ModelM *m = &model->ms[m_id];
    m->g = NO_G;
    m_enter(model, m, m->p == NO_ID ? M_PARKED : M_LOOKING);
    if (m->p != NO_ID) {
        p_drop_g(&model->ps[m->p]);
        p_enter(model, &model->ps[m->p], P_LOOKING);
    }
    fold_forget_handoff(model, m_id);
}

bool fold_ready(Model *model, const Event *event)
{
    const Slot slot = g_table_find(model, event->g);
    ModelG *g = &model->gs[slot];
    const bool from_syscall = event->other == WAKER_SYSCALL;
    if (g->place != (from_syscall ? G_SYSCALL : G_WAITING))
        return refuse_place(model, event, event->g);
    if (from_syscall && (event->m == NO_ID || model->ms[event->m].g != event->g))
        return fold_refuse(model, event, "G%u's syscall is not on M%d", event->g, event->m);
    if (!names_a_queue(model, event))
        return false;
    note_g(model, g);
    if (from_syscall) {
        abandon_syscall(model, event->m);
        g->since = model->now;
    } else {
        stop_waiting(model, event, slot);
        if (event->extra > 0)
            model->last.object = (int32_t)(event->extra - 1);
    }
    enqueue(model, slot, (Queue)event->how, event->p);
    return true;
}

bool fold_yield(Model *model, const Event *event)
{
    enqueue(model, stop_running(model, event), (Queue)event->how, event->p);
    return true;
}

bool fold_signal(Model *model, const Event *event)
{
    ModelP *p = &model->ps[event->p];
    /* The G that sysmon meant may have left. One that took a new tick since is not the one. */
    if (p->state == P_RUNNING && (p->look.from == FROM_RUNNEXT || p->look.from == FROM_SYSCALL ||
                                  model->now - p->running_since >= event->value / 2)) {
        p->signalled = true;
        model->last.held = p->g;
        model->last.duration = model->now - p->running_since;
    }
    return true;
}

bool fold_preempt(Model *model, const Event *event)
{
    const From from = model->ps[event->p].look.from;
    enqueue(model, stop_running(model, event),
            event->how == BY_PAUSE ? QUEUE_RUNNEXT : QUEUE_GLOBAL, event->p);
    model->last.inherited = (from == FROM_RUNNEXT || from == FROM_SYSCALL) &&
                            model->last.duration < model->settings.slice && !model->watched.paused;
    model->totals.preemptions++;
    return true;
}

bool fold_syscall(Model *model, const Event *event)
{
    ModelG *g = &model->gs[running_g(model, event)];
    g->place = G_SYSCALL;
    g->since = model->now;
    g->wait_value = event->value;

    ModelP *p = &model->ps[event->p];
    p_drop_g(p);
    p->g = event->g;
    p_enter(model, p, P_SYSCALL);
    m_enter(model, &model->ms[event->m], M_SYSCALL);
    model->ms[event->m].until = event->value;
    model->totals.syscalls++;
    return true;
}
