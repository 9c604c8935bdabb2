/* What a trace's events mean: the state of each G and P, which event may come next, and the event
 * of ours that each becomes. */
#pragma once

#include "engine/import/generation.h"

/* The format's statuses, by their numbers. */
enum { G_IS_RUNNABLE = 1, G_IS_RUNNING, G_IS_IN_SYSCALL, G_IS_WAITING };
enum {
    P_IS_RUNNING = 1,
    P_IS_IDLE,
    P_IS_IN_SYSCALL,
    P_IS_ABANDONED /* in a syscall of no known M */
};

typedef struct {
    uint64_t tick;
    uint64_t args[4];
    uint8_t type; /* a GoType */
} GoEvent;

/* An event names neither its own G nor its own P: they are whatever its thread has. */
typedef struct {
    uint64_t id;
    GId g;
    int16_t slot; /* the last that the reporter gave it */
    int16_t p;    /* the last that it took; it still has it only if that P agrees */
} TraceThread;

typedef struct {
    uint64_t thread; /* that holds it, if `held` */
    uint64_t sequence;
    uint32_t generation; /* in which its status was last given, from 1 */
    uint8_t status;
    bool held;
} TraceP;

/* Starts zeroed, but for the first two. */
typedef struct {
    Reporter *reporter;
    Generation *generation;
    IdMap gs;        /* state = status; number = sequence; stamp = generation; flag = has a name */
    IdMap thread_gs; /* between generations: number = the G of each thread that has one */
    TraceP ps[MAX_PROCS];
    uint32_t spawned[MAX_FUNCS];
    uint64_t gc_sequence;
    bool gc_seen, marking;
} TraceState;

/* The generation under way, from 1; and the P that a thread holds, or NO_ID. */
static inline uint32_t trace_generation(const TraceState *state)
{
    return state->generation->count + 1;
}

static inline int16_t trace_p_of(const TraceState *state, const TraceThread *thread)
{
    const bool holds = thread->p != NO_ID && state->ps[thread->p].held &&
                       state->ps[thread->p].thread == thread->id;
    return (int16_t)(holds ? thread->p : NO_ID);
}

/* How many numbers follow an event's type, its time included; 0 if there is no such event. */
uint32_t trace_numbers_of(uint8_t type);

/* A thread as the last generation left it, and back. */
TraceThread trace_thread_resume(TraceState *state, uint64_t id);
void trace_thread_suspend(TraceState *state, const TraceThread *thread);

/* For each event of the first generation, before any is applied. Go states a G's status only when
 * it first touches that G, or else at the generation's end; but it has held since the start. */
void trace_foresee(TraceState *state, const GoEvent *event);

/* False if some other thread's event must come first. */
bool trace_can_happen(const TraceState *state, const TraceThread *thread, const GoEvent *event);

/* Changes the state and reports it. Only for an event that can happen. */
void trace_apply(TraceState *state, TraceThread *thread, const GoEvent *event);
