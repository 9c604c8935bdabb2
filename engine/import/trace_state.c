/* Each generation gives the status of every G and P again before its first use, and counts their
 * changes of hands from 0. An event that takes over a G or a P waits for its turn by that count. */
#include "engine/import/trace_state.h"

#include <string.h>

enum { G_IS_RUNNABLE = 1, G_IS_RUNNING, G_IS_IN_SYSCALL, G_IS_WAITING };
enum {
    P_IS_RUNNING = 1,
    P_IS_IDLE,
    P_IS_IN_SYSCALL,
    P_IS_ABANDONED /* in a syscall of no known M */
};

typedef struct {
    TraceState *state;
    TraceThread *thread;
    const GoEvent *event;
} Step;

static uint32_t generation_of(const TraceState *state)
{
    return state->generation->count + 1;
}

static int16_t p_of(const TraceState *state, const TraceThread *thread)
{
    const bool holds = thread->p != NO_ID && state->ps[thread->p].held &&
                       state->ps[thread->p].thread == thread->id;
    return (int16_t)(holds ? thread->p : NO_ID);
}

TraceThread trace_thread_resume(TraceState *state, uint64_t id)
{
    TraceThread thread = {.id = id, .p = NO_ID};
    IdEntry *kept = id_map_find(&state->thread_gs, id);
    if (kept) {
        thread.g = (GId)kept->number;
        id_map_remove(&state->thread_gs, kept);
    }
    for (int16_t p = 0; p < MAX_PROCS; p++)
        if (state->ps[p].held && state->ps[p].thread == id)
            thread.p = p;
    return thread;
}

void trace_thread_suspend(TraceState *state, const TraceThread *thread)
{
    if (thread->g != NO_G && state->thread_gs.count < MAX_GOROUTINES)
        id_map_add(&state->thread_gs, thread->id)->number = thread->g;
}

static bool is_gs_turn(const TraceState *state, const GoEvent *event, uint8_t status)
{
    const IdEntry *g = id_map_find(&state->gs, reporter_g(event->args[0]));
    return g && g->state == status && g->stamp == generation_of(state) &&
           g->number + 1 == event->args[1];
}

static bool is_ps_turn(const TraceState *state, const GoEvent *event, bool in_syscall)
{
    if (event->args[0] >= MAX_PROCS)
        return false;
    const TraceP *p = &state->ps[event->args[0]];
    return (in_syscall ? p->status >= P_IS_IN_SYSCALL : p->status == P_IS_IDLE) &&
           p->generation == generation_of(state) && p->sequence + 1 == event->args[1];
}

bool trace_can_happen(const TraceState *state, const TraceThread *thread, const GoEvent *event)
{
    switch (event->type) {
    case GO_PROC_START:
        return p_of(state, thread) == NO_ID && is_ps_turn(state, event, false);
    case GO_PROC_STEAL:
        return is_ps_turn(state, event, true);
    case GO_START:
        return is_gs_turn(state, event, G_IS_RUNNABLE);
    case GO_UNBLOCK:
    case GO_SWITCH:
    case GO_SWITCH_DESTROY:
        return is_gs_turn(state, event, G_IS_WAITING);
    case GO_SYSCALL_END_BLOCKED: /* it lost its P first */
        return p_of(state, thread) == NO_ID || state->ps[thread->p].status != P_IS_IN_SYSCALL;
    case GO_GC_ACTIVE:
    case GO_GC_BEGIN:
    case GO_GC_END:
        return !state->gc_seen || event->args[0] == state->gc_sequence + 1 ||
               (event->type == GO_GC_ACTIVE && generation_of(state) == 1);
    default:
        return true;
    }
}

static void refuse(Step step, const char *cause)
{
    reporter_fail(step.state->reporter, END_CUT, "the trace is damaged at %s: %s",
                  nanos_stamp(step.state->reporter->now).text, cause);
}

/* An event of ours, with the thread and its P. */
static Event event_here(Step step, EventKind kind, GId g)
{
    Event event = reporter_event(kind);
    event.g = g;
    event.p = p_of(step.state, step.thread);
    event.m = reporter_thread(step.state->reporter, step.thread->id);
    return event;
}

static void emit(Step step, Event event)
{
    reporter_emit(step.state->reporter, event);
}

/* The P that the event names first, or NULL if that is past the limit. */
static TraceP *named_p(Step step)
{
    Reporter *reporter = step.state->reporter;
    const uint64_t id = step.event->args[0];
    if (id >= (uint64_t)reporter->procs && !reporter_set_procs(reporter, id + (id < UINT64_MAX)))
        return NULL;
    return &step.state->ps[id];
}

static void hold_p(Step step, TraceP *p, EventKind kind)
{
    p->held = true;
    p->thread = step.thread->id;
    step.thread->p = (int16_t)(p - step.state->ps);
    const Event event = event_here(step, kind, NO_G);
    if (event.m != NO_ID)
        emit(step, event);
}

static void let_go(Step step, TraceP *p, EventKind kind, uint8_t status)
{
    Event event = reporter_event(kind);
    event.p = (int16_t)(p - step.state->ps);
    if (p->held)
        event.m = reporter_thread(step.state->reporter, p->thread);
    p->held = false;
    p->status = status;
    emit(step, event);
}

static void on_procs_change(Step step)
{
    reporter_set_procs(step.state->reporter, step.event->args[0]);
}

/* The P of a P_IS_ABANDONED is as it was, if an earlier generation knew. */
static void on_proc_status(Step step)
{
    const uint64_t id = step.event->args[0];
    const uint64_t status = step.event->args[1];
    TraceP *p =
        id < MAX_PROCS && step.state->ps[id].generation != 0 ? &step.state->ps[id] : named_p(step);
    if (!p)
        return;
    if (status < P_IS_RUNNING || status > P_IS_ABANDONED) {
        refuse(step, "a P has no known status");
        return;
    }
    p->generation = generation_of(step.state);
    p->sequence = 0;
    if (status != P_IS_ABANDONED || p->status != P_IS_IN_SYSCALL)
        p->status = (uint8_t)status;
    if ((status == P_IS_RUNNING || status == P_IS_IN_SYSCALL) && !p->held)
        hold_p(step, p, EV_SEEN_M);
}

static void on_proc_start(Step step)
{
    TraceP *p = &step.state->ps[step.event->args[0]];
    p->status = P_IS_RUNNING;
    p->sequence++;
    hold_p(step, p, EV_ACQUIRE);
}

static void on_proc_stop(Step step)
{
    if (p_of(step.state, step.thread) == NO_ID) {
        refuse(step, "a thread gives up a P that it does not have");
        return;
    }
    TraceP *p = &step.state->ps[step.thread->p];
    let_go(step, p, EV_RELEASE, P_IS_IDLE);
}

/* This is not work stealing: a P is taken from a thread that is in a syscall. */
static void on_proc_steal(Step step)
{
    TraceP *p = &step.state->ps[step.event->args[0]];
    p->sequence++;
    let_go(step, p, EV_HANDOFF, P_IS_IDLE);
}

/* A G that did not exist, or NULL. */
static IdEntry *add_g(Step step, uint8_t status)
{
    TraceState *state = step.state;
    const GId id = reporter_g(step.event->args[0]);
    if (state->gs.count >= MAX_GOROUTINES) {
        reporter_fail(state->reporter, END_LIMIT, "more than %d goroutines are alive",
                      MAX_GOROUTINES);
        return NULL;
    }
    if (id == NO_G || id_map_find(&state->gs, id)) {
        refuse(step, "a goroutine is created twice");
        return NULL;
    }
    IdEntry *g = id_map_add(&state->gs, id);
    g->state = status;
    g->stamp = generation_of(state);
    return g;
}

static void on_create(Step step)
{
    const uint8_t type = step.event->type;
    IdEntry *g = add_g(step, type == GO_CREATE           ? G_IS_RUNNABLE
                             : type == GO_CREATE_BLOCKED ? G_IS_WAITING
                                                         : G_IS_IN_SYSCALL);
    if (!g)
        return;
    g->flag = true;
    const int32_t func = type == GO_CREATE_SYSCALL
                             ? UNKNOWN_FUNC
                             : generation_func(step.state->generation, step.event->args[1]);
    Event event = event_here(step, EV_SPAWN, (GId)g->id);
    event.how = QUEUE_GLOBAL;
    event.other = func;
    event.extra = ++step.state->spawned[func];
    event.value = step.thread->g;
    emit(step, event);
    if (type == GO_CREATE)
        return;
    /* A coroutine starts out waiting, and a call from C starts out in a syscall. */
    event = type == GO_CREATE_SYSCALL ? event_here(step, EV_SEEN_G, event.g)
                                      : reporter_event(EV_SEEN_G);
    event.g = (GId)g->id;
    event.how = type == GO_CREATE_SYSCALL ? SEEN_SYSCALL : SEEN_WAITING;
    event.value = func;
    emit(step, event);
    if (type == GO_CREATE_SYSCALL)
        step.thread->g = event.g;
}

/* A restated status is no news, but for a name that it may bring. */
static void on_status(Step step)
{
    static const uint8_t SEEN[] = {[G_IS_RUNNABLE] = SEEN_RUNNABLE,
                                   [G_IS_RUNNING] = SEEN_RUNNING,
                                   [G_IS_IN_SYSCALL] = SEEN_SYSCALL,
                                   [G_IS_WAITING] = SEEN_WAITING};
    TraceState *state = step.state;
    const uint64_t *args = step.event->args;
    const uint64_t status = args[2];
    IdEntry *g = id_map_find(&state->gs, reporter_g(args[0]));
    const bool known = g != NULL;
    if (status < G_IS_RUNNABLE || status > G_IS_WAITING || (known && g->state != status)) {
        refuse(step, "a goroutine's status contradicts its past");
        return;
    }
    g = known ? g : add_g(step, (uint8_t)status);
    if (!g)
        return;
    g->stamp = generation_of(state);
    g->number = 0;
    const bool mine =
        status == G_IS_RUNNING || (status == G_IS_IN_SYSCALL && args[1] == step.thread->id);
    if (mine)
        step.thread->g = (GId)g->id;
    else if (status == G_IS_IN_SYSCALL && !known)
        trace_thread_suspend(state, &(TraceThread){.id = args[1], .g = (GId)g->id});
    if (known)
        return;
    const int32_t func = step.event->type == GO_STATUS_STACK
                             ? generation_func(state->generation, args[3])
                             : UNKNOWN_FUNC;
    g->flag = func != UNKNOWN_FUNC;
    Event event = mine ? event_here(step, EV_SEEN_G, NO_G) : reporter_event(EV_SEEN_G);
    if (!mine && status == G_IS_IN_SYSCALL)
        event.m = reporter_thread(state->reporter, args[1]);
    event.g = (GId)g->id;
    event.how = SEEN[status];
    event.value = func;
    emit(step, event);
}

/* The thread's own G, which must have this status, or NULL. */
static IdEntry *own_g(Step step, uint8_t status)
{
    IdEntry *g = id_map_find(&step.state->gs, step.thread->g);
    if (g && g->state == status)
        return g;
    refuse(step, "a thread acts for a goroutine that it does not have");
    return NULL;
}

/* The thread's running G, or NULL. One that was there from the start gets its name from the first
 * stack that it shows. */
static IdEntry *running_g(Step step, uint64_t stack)
{
    IdEntry *g = own_g(step, G_IS_RUNNING);
    const int32_t func =
        g && !g->flag ? generation_func(step.state->generation, stack) : UNKNOWN_FUNC;
    if (func != UNKNOWN_FUNC) {
        g->flag = true;
        Event event = event_here(step, EV_SEEN_G, step.thread->g);
        event.how = SEEN_RUNNING;
        event.value = func;
        emit(step, event);
    }
    return g;
}

static void run(Step step, IdEntry *g, From from)
{
    g->state = G_IS_RUNNING;
    step.thread->g = (GId)g->id;
    Event event = event_here(step, EV_RUN, step.thread->g);
    event.how = (uint8_t)from;
    emit(step, event);
}

/* Takes the thread's G off it. */
static void leave(Step step, EventKind kind, uint8_t how, int32_t other)
{
    Event event = event_here(step, kind, step.thread->g);
    event.how = how;
    event.other = other;
    emit(step, event);
    step.thread->g = NO_G;
}

static IdEntry *take_named_g(Step step)
{
    IdEntry *g = id_map_find(&step.state->gs, reporter_g(step.event->args[0]));
    g->number++;
    return g;
}

static void on_start(Step step)
{
    run(step, take_named_g(step), FROM_GLOBAL);
}

static void on_unblock(Step step)
{
    IdEntry *g = take_named_g(step);
    g->state = G_IS_RUNNABLE;
    Event event = event_here(step, EV_READY, (GId)g->id);
    event.how = QUEUE_GLOBAL;
    event.other = 0;
    event.value = step.thread->g;
    emit(step, event);
}

static void on_destroy(Step step)
{
    IdEntry *g =
        own_g(step, step.event->type == GO_DESTROY_SYSCALL ? G_IS_IN_SYSCALL : G_IS_RUNNING);
    if (!g)
        return;
    id_map_remove(&step.state->gs, g);
    leave(step, EV_EXIT, 0, NO_ID);
    if (step.event->type == GO_DESTROY_SYSCALL && p_of(step.state, step.thread) != NO_ID)
        let_go(step, &step.state->ps[step.thread->p], EV_RELEASE, P_IS_ABANDONED);
}

static void on_stop(Step step)
{
    static const char PREEMPTED[] = "preempted";
    IdEntry *g = running_g(step, step.event->args[1]);
    if (!g)
        return;
    size_t length = 0;
    const char *reason = generation_string(step.state->generation, step.event->args[0], &length);
    g->state = G_IS_RUNNABLE;
    if (length == strlen(PREEMPTED) && memcmp(reason, PREEMPTED, length) == 0)
        leave(step, EV_PREEMPT, 0, NO_ID);
    else
        leave(step, EV_YIELD, QUEUE_GLOBAL, NO_ID);
}

static void on_block(Step step)
{
    IdEntry *g = running_g(step, step.event->args[1]);
    if (!g)
        return;
    g->state = G_IS_WAITING;
    leave(step, EV_PARK, WAIT_NAMED,
          generation_reason(step.state->generation, step.event->args[0]));
}

/* A coroutine hands its thread straight to another, which is never runnable. */
static void on_switch(Step step)
{
    static const char COROUTINE[] = "coroutine";
    IdEntry *g = own_g(step, G_IS_RUNNING);
    if (!g)
        return;
    if (step.event->type == GO_SWITCH_DESTROY) {
        on_destroy(step);
    } else {
        g->state = G_IS_WAITING;
        leave(step, EV_PARK, WAIT_NAMED,
              reporter_reason(step.state->reporter, COROUTINE, strlen(COROUTINE)));
    }
    on_start(step);
}

static void on_syscall_begin(Step step)
{
    IdEntry *g = running_g(step, step.event->args[1]);
    if (!g)
        return;
    g->state = G_IS_IN_SYSCALL;
    Event event = event_here(step, EV_SYSCALL, step.thread->g);
    event.value = NEVER;
    if (event.p != NO_ID) {
        step.state->ps[event.p].status = P_IS_IN_SYSCALL;
        step.state->ps[event.p].sequence = step.event->args[0];
    }
    emit(step, event);
}

static void on_syscall_end(Step step)
{
    IdEntry *g = own_g(step, G_IS_IN_SYSCALL);
    if (!g)
        return;
    if (step.event->type == GO_SYSCALL_END_BLOCKED) {
        g->state = G_IS_RUNNABLE;
        leave(step, EV_READY, QUEUE_GLOBAL, WAKER_SYSCALL);
        return;
    }
    if (p_of(step.state, step.thread) != NO_ID)
        step.state->ps[step.thread->p].status = P_IS_RUNNING;
    run(step, g, FROM_SYSCALL);
}

static void emit_gc(Step step, GcStep what, uint64_t string)
{
    size_t length = 0;
    const char *text = generation_string(step.state->generation, string, &length);
    Event event = reporter_event(EV_GC);
    event.how = (uint8_t)what;
    reporter_emit_text(step.state->reporter, event, text, length);
}

static void on_pause(Step step)
{
    const bool begins = step.event->type == GO_PAUSE_BEGIN;
    emit_gc(step, begins ? GC_PAUSE_BEGIN : GC_PAUSE_END, begins ? step.event->args[0] : 0);
}

static void on_gc(Step step)
{
    TraceState *state = step.state;
    const bool marking = step.event->type != GO_GC_END;
    if (marking != state->marking)
        emit_gc(step, marking ? GC_MARK_BEGIN : GC_MARK_END, 0);
    state->gc_seen = true;
    state->gc_sequence = step.event->args[0];
    state->marking = marking;
}

static const struct {
    uint8_t numbers;
    void (*apply)(Step step); /* NULL if it means nothing to the scheduler */
} TYPES[UINT8_MAX + 1] = {
    [GO_PROCS_CHANGE] = {3, on_procs_change},
    [GO_PROC_START] = {3, on_proc_start},
    [GO_PROC_STOP] = {1, on_proc_stop},
    [GO_PROC_STEAL] = {4, on_proc_steal},
    [GO_PROC_STATUS] = {3, on_proc_status},
    [GO_CREATE] = {4, on_create},
    [GO_CREATE_SYSCALL] = {2, on_create},
    [GO_CREATE_BLOCKED] = {4, on_create},
    [GO_START] = {3, on_start},
    [GO_DESTROY] = {1, on_destroy},
    [GO_DESTROY_SYSCALL] = {1, on_destroy},
    [GO_STOP] = {3, on_stop},
    [GO_BLOCK] = {3, on_block},
    [GO_UNBLOCK] = {4, on_unblock},
    [GO_SWITCH] = {3, on_switch},
    [GO_SWITCH_DESTROY] = {3, on_switch},
    [GO_SYSCALL_BEGIN] = {3, on_syscall_begin},
    [GO_SYSCALL_END] = {1, on_syscall_end},
    [GO_SYSCALL_END_BLOCKED] = {1, on_syscall_end},
    [GO_STATUS] = {4, on_status},
    [GO_STATUS_STACK] = {5, on_status},
    [GO_PAUSE_BEGIN] = {3, on_pause},
    [GO_PAUSE_END] = {1, on_pause},
    [GO_GC_ACTIVE] = {2, on_gc},
    [GO_GC_BEGIN] = {3, on_gc},
    [GO_GC_END] = {2, on_gc},
    [GO_SWEEP_ACTIVE] = {2, NULL},
    [GO_SWEEP_BEGIN] = {2, NULL},
    [GO_SWEEP_END] = {3, NULL},
    [GO_ASSIST_ACTIVE] = {2, NULL},
    [GO_ASSIST_BEGIN] = {2, NULL},
    [GO_ASSIST_END] = {1, NULL},
    [GO_HEAP_ALLOC] = {2, NULL},
    [GO_HEAP_GOAL] = {2, NULL},
    [GO_LABEL] = {2, NULL},
    [GO_TASK_BEGIN] = {5, NULL},
    [GO_TASK_END] = {3, NULL},
    [GO_REGION_BEGIN] = {4, NULL},
    [GO_REGION_END] = {4, NULL},
    [GO_LOG] = {5, NULL},
    [GO_ALLOCATIONS] = {4, NULL},
    [GO_ALLOCATIONS + 1] = {4, NULL},
    [GO_ALLOCATIONS + 2] = {2, NULL},
    [GO_ALLOCATIONS + 3] = {3, NULL},
    [GO_ALLOCATIONS + 4] = {3, NULL},
    [GO_ALLOCATIONS + 5] = {2, NULL},
    [GO_ALLOCATIONS + 6] = {3, NULL},
    [GO_ALLOCATIONS + 7] = {3, NULL},
    [GO_ALLOCATIONS + 8] = {2, NULL},
};

uint32_t trace_numbers_of(uint8_t type)
{
    return TYPES[type].numbers;
}

void trace_apply(TraceState *state, TraceThread *thread, const GoEvent *event)
{
    if (TYPES[event->type].apply)
        TYPES[event->type].apply((Step){state, thread, event});
}
