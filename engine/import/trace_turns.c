/* Each generation gives the status of every G and P again before its first use, and counts from 0
 * how often each changes its owner. An event that takes over a G or a P waits for its turn by that
 * count. */
#include "engine/import/trace_state.h"

TraceThread trace_thread_resume(TraceState *state, uint64_t id)
{
    TraceThread thread = {.id = id, .p = NO_ID};
    IdEntry *kept = id_map_find(&state->thread_gs, id);
    if (kept) {
        thread.g = (GId)kept->number;
        id_map_remove(&state->thread_gs, kept);
    }
    for (int32_t p = 0; p < MAX_PROCS; p++)
        if (state->ps[p].held && state->ps[p].thread == id)
            thread.p = (int16_t)p;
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
    return g && g->state == status && g->stamp == trace_generation(state) &&
           g->number + 1 == event->args[1];
}

static bool is_ps_turn(const TraceState *state, const GoEvent *event, bool in_syscall)
{
    if (event->args[0] >= MAX_PROCS)
        return false;
    const TraceP *p = &state->ps[event->args[0]];
    return (in_syscall ? p->status >= P_IS_IN_SYSCALL : p->status == P_IS_IDLE) &&
           p->generation == trace_generation(state) && p->sequence + 1 == event->args[1];
}

bool trace_can_happen(const TraceState *state, const TraceThread *thread, const GoEvent *event)
{
    switch (event->type) {
    case GO_PROC_START:
        return trace_p_of(state, thread) == NO_ID && is_ps_turn(state, event, false);
    case GO_PROC_STEAL:
        return is_ps_turn(state, event, true);
    case GO_START:
        return is_gs_turn(state, event, G_IS_RUNNABLE);
    case GO_UNBLOCK:
    case GO_SWITCH:
    case GO_SWITCH_DESTROY:
        return is_gs_turn(state, event, G_IS_WAITING);
    case GO_SYSCALL_END_BLOCKED: /* it lost its P first */
        return trace_p_of(state, thread) == NO_ID || state->ps[thread->p].status != P_IS_IN_SYSCALL;
    case GO_GC_ACTIVE:
    case GO_GC_BEGIN:
    case GO_GC_END:
        return !state->gc_seen || event->args[0] == state->gc_sequence + 1 ||
               (event->type == GO_GC_ACTIVE && trace_generation(state) == 1);
    default:
        return true;
    }
}
