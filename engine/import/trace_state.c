/* What each of a trace's events does to the state, and which of ours it becomes. */
#include "engine/import/trace_state.h"

#include <string.h>

typedef struct {
    TraceState *state;
    TraceThread *thread;
    const GoEvent *event;
} Step;

static void refuse(const Step *step, const char *cause)
{
    reporter_fail(step->state->reporter, END_CUT, "the trace is damaged at %s: %s",
                  nanos_stamp(step->state->reporter->now).text, cause);
}

/* Emits an event of ours with the thread and its P, for the caller to complete. */
static inline Event *emit_here(const Step *step, EventKind kind, GId g)
{
    Reporter *reporter = step->state->reporter;
    TraceThread *thread = step->thread;
    thread->slot = reporter_same_thread(reporter, thread->id, thread->slot);
    Event *event = reporter_add(reporter, kind);
    event->g = g;
    event->p = trace_p_of(step->state, thread);
    event->m = thread->slot;
    return event;
}

/* A G's state, however it got there. It is on the thread if it is `here`. */
static Event *emit_seen(const Step *step, const IdEntry *g, Seen seen, int32_t func, bool here)
{
    Event *event =
        here ? emit_here(step, EV_SEEN_G, NO_G) : reporter_add(step->state->reporter, EV_SEEN_G);
    event->g = (GId)g->id;
    event->how = (uint8_t)seen;
    event->value = func;
    return event;
}

/* The P that the event names first, or NULL if that is past the limit. */
static TraceP *named_p(const Step *step)
{
    Reporter *reporter = step->state->reporter;
    const uint64_t id = step->event->args[0];
    if (id >= (uint64_t)reporter->procs && !reporter_set_procs(reporter, id + (id < UINT64_MAX)))
        return NULL;
    return &step->state->ps[id];
}

static void hold_p(const Step *step, TraceP *p, EventKind kind)
{
    p->held = true;
    p->thread = step->thread->id;
    step->thread->p = (int16_t)(p - step->state->ps);
    if (reporter_thread(step->state->reporter, step->thread->id) != NO_ID)
        emit_here(step, kind, NO_G);
}

static void release_p(const Step *step, TraceP *p, EventKind kind, uint8_t status)
{
    Event event = reporter_event(kind);
    event.p = (int16_t)(p - step->state->ps);
    if (p->held)
        event.m = reporter_thread(step->state->reporter, p->thread);
    p->held = false;
    p->status = status;
    reporter_emit(step->state->reporter, event);
}

static void on_procs_change(const Step *step)
{
    reporter_set_procs(step->state->reporter, step->event->args[0]);
}

/* The P of a P_IS_ABANDONED is as it was, if an earlier generation knew. */
static void on_proc_status(const Step *step)
{
    const uint64_t id = step->event->args[0];
    const uint64_t status = step->event->args[1];
    TraceP *p = id < MAX_PROCS && step->state->ps[id].generation != 0 ? &step->state->ps[id]
                                                                      : named_p(step);
    if (!p)
        return;
    if (status < P_IS_RUNNING || status > P_IS_ABANDONED) {
        refuse(step, "a P has no known status");
        return;
    }
    p->generation = trace_generation(step->state);
    p->sequence = 0;
    if (status != P_IS_ABANDONED || p->status != P_IS_IN_SYSCALL)
        p->status = (uint8_t)status;
    if ((status == P_IS_RUNNING || status == P_IS_IN_SYSCALL) && !p->held)
        hold_p(step, p, EV_SEEN_M);
}

static void on_proc_start(const Step *step)
{
    TraceP *p = &step->state->ps[step->event->args[0]];
    p->status = P_IS_RUNNING;
    p->sequence++;
    hold_p(step, p, EV_ACQUIRE);
}

static void on_proc_stop(const Step *step)
{
    if (trace_p_of(step->state, step->thread) == NO_ID) {
        refuse(step, "a thread gives up a P that it does not have");
        return;
    }
    TraceP *p = &step->state->ps[step->thread->p];
    release_p(step, p, EV_RELEASE, P_IS_IDLE);
}

/* This is not work stealing: a P is taken from a thread that is in a syscall. */
static void on_proc_steal(const Step *step)
{
    TraceP *p = &step->state->ps[step->event->args[0]];
    p->sequence++;
    release_p(step, p, EV_HANDOFF, P_IS_IDLE);
}

/* A G that did not exist, or NULL. */
static IdEntry *add_g(const Step *step, uint8_t status)
{
    TraceState *state = step->state;
    const GId id = reporter_g(step->event->args[0]);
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
    g->stamp = trace_generation(state);
    return g;
}

static void on_create(const Step *step)
{
    const uint8_t type = step->event->type;
    IdEntry *g = add_g(step, type == GO_CREATE           ? G_IS_RUNNABLE
                             : type == GO_CREATE_BLOCKED ? G_IS_WAITING
                                                         : G_IS_IN_SYSCALL);
    if (!g)
        return;
    g->flag = true;
    const int32_t func = type == GO_CREATE_SYSCALL
                             ? UNKNOWN_FUNC
                             : generation_func(step->state->generation, step->event->args[1]);
    Event *event = emit_here(step, EV_SPAWN, (GId)g->id);
    event->how = QUEUE_GLOBAL;
    event->other = func;
    event->extra = ++step->state->spawned[func];
    event->value = step->thread->g;
    event->line = type == GO_CREATE_SYSCALL
                      ? 0
                      : generation_line(step->state->generation, step->event->args[1]);
    /* A coroutine starts out waiting, and a call from C starts out in a syscall. */
    if (type == GO_CREATE_BLOCKED) {
        emit_seen(step, g, SEEN_WAITING, func, false);
    } else if (type == GO_CREATE_SYSCALL) {
        emit_seen(step, g, SEEN_SYSCALL, func, true);
        step->thread->g = (GId)g->id;
    }
}

/* A G whose creation the trace did not see, or NULL. It is on the step's thread if it is `mine`. */
static IdEntry *find_g(const Step *step, bool mine)
{
    static const uint8_t SEEN[] = {[G_IS_RUNNABLE] = SEEN_RUNNABLE,
                                   [G_IS_RUNNING] = SEEN_RUNNING,
                                   [G_IS_IN_SYSCALL] = SEEN_SYSCALL,
                                   [G_IS_WAITING] = SEEN_WAITING};
    TraceState *state = step->state;
    const uint64_t *args = step->event->args;
    IdEntry *g = add_g(step, (uint8_t)args[2]);
    if (!g)
        return NULL;
    const int32_t func = step->event->type == GO_STATUS_STACK
                             ? generation_func(state->generation, args[3])
                             : UNKNOWN_FUNC;
    g->flag = func != UNKNOWN_FUNC;
    const bool elsewhere = !mine && g->state == G_IS_IN_SYSCALL;
    if (elsewhere)
        trace_thread_suspend(state, &(TraceThread){.id = args[1], .g = (GId)g->id});
    const int16_t m = (int16_t)(elsewhere ? reporter_thread(state->reporter, args[1]) : NO_ID);
    Event *event = emit_seen(step, g, (Seen)SEEN[g->state], func, mine);
    if (elsewhere)
        event->m = m;
    if (step->event->type == GO_STATUS_STACK)
        event->line = generation_line(state->generation, args[3]);
    return g;
}

/* A status that is known already gives no event. */
static void on_status(const Step *step)
{
    const uint64_t *args = step->event->args;
    const uint64_t status = args[2];
    IdEntry *g = id_map_find(&step->state->gs, reporter_g(args[0]));
    if (status < G_IS_RUNNABLE || status > G_IS_WAITING || (g && g->state != status)) {
        refuse(step, "a goroutine's status contradicts its past");
        return;
    }
    const bool mine =
        status == G_IS_RUNNING || (status == G_IS_IN_SYSCALL && args[1] == step->thread->id);
    g = g ? g : find_g(step, mine);
    if (!g)
        return;
    g->stamp = trace_generation(step->state);
    g->number = 0;
    if (mine)
        step->thread->g = (GId)g->id;
}

void trace_foresee(TraceState *state, const GoEvent *event)
{
    const uint64_t status = event->args[2];
    if ((event->type != GO_STATUS && event->type != GO_STATUS_STACK) ||
        (status != G_IS_RUNNABLE && status != G_IS_IN_SYSCALL && status != G_IS_WAITING) ||
        id_map_find(&state->gs, reporter_g(event->args[0])))
        return;
    IdEntry *g = find_g(&(Step){state, &(TraceThread){.p = NO_ID}, event}, false);
    if (g)
        g->stamp = 0; /* nothing may happen to it until that event has had its turn */
}

/* The thread's own G, which must have this status, or NULL. */
static IdEntry *own_g(const Step *step, uint8_t status)
{
    IdEntry *g = id_map_find(&step->state->gs, step->thread->g);
    if (g && g->state == status)
        return g;
    refuse(step, "a thread acts for a goroutine that it does not have");
    return NULL;
}

/* The thread's running G, or NULL. One that was there from the start gets its name from the first
 * stack that it shows. */
static IdEntry *running_g(const Step *step, uint64_t stack)
{
    IdEntry *g = own_g(step, G_IS_RUNNING);
    const int32_t func =
        g && !g->flag ? generation_func(step->state->generation, stack) : UNKNOWN_FUNC;
    if (func != UNKNOWN_FUNC) {
        g->flag = true;
        emit_seen(step, g, SEEN_RUNNING, func, true);
    }
    return g;
}

static void run(const Step *step, IdEntry *g, From from)
{
    g->state = G_IS_RUNNING;
    step->thread->g = (GId)g->id;
    Event *event = emit_here(step, EV_RUN, step->thread->g);
    event->how = (uint8_t)from;
}

/* Takes the thread's G off it. */
static void leave(const Step *step, EventKind kind, uint8_t how, int32_t other)
{
    Event *event = emit_here(step, kind, step->thread->g);
    event->how = how;
    event->other = other;
    if (step->event->type == GO_STOP || step->event->type == GO_BLOCK)
        event->line = generation_line(step->state->generation, step->event->args[1]);
    step->thread->g = NO_G;
}

static IdEntry *take_named_g(const Step *step)
{
    IdEntry *g = id_map_find(&step->state->gs, reporter_g(step->event->args[0]));
    g->number++;
    return g;
}

static void on_start(const Step *step)
{
    run(step, take_named_g(step), FROM_GLOBAL);
}

static void on_unblock(const Step *step)
{
    IdEntry *g = take_named_g(step);
    g->state = G_IS_RUNNABLE;
    Event *event = emit_here(step, EV_READY, (GId)g->id);
    event->how = QUEUE_GLOBAL;
    event->other = WAKER_TIMER; /* a trace does not say what woke it */
    event->value = step->thread->g;
}

static void on_destroy(const Step *step)
{
    IdEntry *g =
        own_g(step, step->event->type == GO_DESTROY_SYSCALL ? G_IS_IN_SYSCALL : G_IS_RUNNING);
    if (!g)
        return;
    id_map_remove(&step->state->gs, g);
    leave(step, EV_EXIT, 0, NO_ID);
    if (step->event->type == GO_DESTROY_SYSCALL && trace_p_of(step->state, step->thread) != NO_ID)
        release_p(step, &step->state->ps[step->thread->p], EV_RELEASE, P_IS_ABANDONED);
}

static void on_stop(const Step *step)
{
    static const char PREEMPTED[] = "preempted";
    IdEntry *g = running_g(step, step->event->args[1]);
    if (!g)
        return;
    size_t length = 0;
    const char *reason = generation_string(step->state->generation, step->event->args[0], &length);
    g->state = G_IS_RUNNABLE;
    if (length == strlen(PREEMPTED) && memcmp(reason, PREEMPTED, length) == 0)
        leave(step, EV_PREEMPT, 0, NO_ID);
    else
        leave(step, EV_YIELD, QUEUE_GLOBAL, NO_ID);
}

static void on_block(const Step *step)
{
    IdEntry *g = running_g(step, step->event->args[1]);
    if (!g)
        return;
    g->state = G_IS_WAITING;
    leave(step, EV_PARK, WAIT_NAMED,
          generation_reason(step->state->generation, step->event->args[0]));
}

/* A coroutine hands its thread straight to another, which is never runnable. */
static void on_switch(const Step *step)
{
    static const char COROUTINE[] = "coroutine";
    IdEntry *g = own_g(step, G_IS_RUNNING);
    if (!g)
        return;
    if (step->event->type == GO_SWITCH_DESTROY) {
        on_destroy(step);
    } else {
        g->state = G_IS_WAITING;
        leave(step, EV_PARK, WAIT_NAMED,
              reporter_reason(step->state->reporter, COROUTINE, strlen(COROUTINE)));
    }
    on_start(step);
}

static void on_syscall_begin(const Step *step)
{
    IdEntry *g = running_g(step, step->event->args[1]);
    if (!g)
        return;
    g->state = G_IS_IN_SYSCALL;
    Event *event = emit_here(step, EV_SYSCALL, step->thread->g);
    event->value = NEVER;
    event->line = generation_line(step->state->generation, step->event->args[1]);
    if (event->p != NO_ID) {
        step->state->ps[event->p].status = P_IS_IN_SYSCALL;
        step->state->ps[event->p].sequence = step->event->args[0];
    }
}

static void on_syscall_end(const Step *step)
{
    IdEntry *g = own_g(step, G_IS_IN_SYSCALL);
    if (!g)
        return;
    if (step->event->type == GO_SYSCALL_END_BLOCKED) {
        g->state = G_IS_RUNNABLE;
        leave(step, EV_READY, QUEUE_GLOBAL, WAKER_SYSCALL);
        return;
    }
    if (trace_p_of(step->state, step->thread) != NO_ID)
        step->state->ps[step->thread->p].status = P_IS_RUNNING;
    run(step, g, FROM_SYSCALL);
}

static void emit_gc(const Step *step, GcStep what, uint64_t string)
{
    size_t length = 0;
    const char *text = generation_string(step->state->generation, string, &length);
    Event event = reporter_event(EV_GC);
    event.how = (uint8_t)what;
    reporter_emit_text(step->state->reporter, event, text, length);
}

static void on_pause(const Step *step)
{
    const bool begins = step->event->type == GO_PAUSE_BEGIN;
    emit_gc(step, begins ? GC_PAUSE_BEGIN : GC_PAUSE_END, begins ? step->event->args[0] : 0);
}

static void on_gc(const Step *step)
{
    TraceState *state = step->state;
    const bool marking = step->event->type != GO_GC_END;
    if (marking != state->marking)
        emit_gc(step, marking ? GC_MARK_BEGIN : GC_MARK_END, 0);
    state->gc_seen = true;
    state->gc_sequence = step->event->args[0];
    state->marking = marking;
}

static const struct {
    uint8_t numbers;
    void (*apply)(const Step *step); /* NULL if it means nothing to the scheduler */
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
        TYPES[event->type].apply(&(Step){state, thread, event});
}
