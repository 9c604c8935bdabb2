/* How the readers make events. It keeps their time rising, and emits the event that declares each
 * P, thread, function and wait reason before its first use. */
#pragma once

#include <string.h>

#include "engine/base/problem.h"
#include "engine/import/go_files.h"
#include "engine/import/id_map.h"
#include "engine/import/outbox.h"

enum { MAX_FUNCS = 4096 }; /* later ones count as unknown */

typedef struct {
    Outbox outbox;
    char name[MAX_TEXT];
    const char *title; /* the end of the name, or NULL for all of it */
    GoFiles *files;    /* or NULL */
    Nanos now;
    int32_t runs; /* begun so far */
    bool failed;
    Ending failure;
    Problem problem;

    /* Of the run under way. */
    uint32_t knows;
    int32_t procs;
    IdMap funcs, reasons; /* from a name's hash to its index */
    IdMap slots;          /* from a thread's id */
    uint64_t thread_ids[MAX_THREADS];
    Nanos thread_used[MAX_THREADS];
    int32_t thread_count;
} Reporter;

void reporter_init(Reporter *reporter, const char *name);
void reporter_free(Reporter *reporter);

/* Later events happen at `t`, unless that is in the past. */
void reporter_move_to(Reporter *reporter, Nanos t);

/* Starts a run. Each after the first is a part, with this name. */
void reporter_begin(Reporter *reporter, const char *part);

/* Reads the files that have been added, and names those that exist. */
void reporter_read_files(Reporter *reporter);

/* Ends the run, if one has begun. */
void reporter_end(Reporter *reporter, Ending ending, const char *why);

/* Keeps the first reason why the input cannot be read on. Returns false. */
bool reporter_fail(Reporter *reporter, Ending ending, const char *format, ...) PRINTF_LIKE(3, 4);

/* Emits what the source shows, and how fast to play it, if `knows` adds anything. */
void reporter_learn(Reporter *reporter, uint32_t knows, const char *what);

/* An event of this kind with no ids, for the caller to fill in and emit. */
static inline Event reporter_event(EventKind kind)
{
    return (Event){.kind = (uint8_t)kind, .p = NO_ID, .m = NO_ID, .other = NO_ID};
}

static inline void reporter_emit(Reporter *reporter, Event event)
{
    event.t = reporter->now;
    outbox_push(&reporter->outbox, &event);
}

/* Emits one that has no payload, and lets the caller complete it until the next call. Millions of
 * events are built so, since copying one that has just been filled in stalls the processor. */
static inline Event *reporter_add(Reporter *reporter, EventKind kind)
{
    Event *event = outbox_add(&reporter->outbox);
    memset(event, 0, sizeof *event);
    event->t = reporter->now;
    event->kind = (uint8_t)kind;
    event->other = event->p = event->m = NO_ID;
    return event;
}

/* With as much of the text as an event holds, made printable. */
void reporter_emit_text(Reporter *reporter, Event event, const char *text, size_t length);

/* Makes GOMAXPROCS this. Fails past the limit. */
bool reporter_set_procs(Reporter *reporter, uint64_t procs);

/* A function's index, or UNKNOWN_FUNC. A long name loses its package's folders. */
int32_t reporter_func(Reporter *reporter, const char *name, size_t length);

/* A wait reason's index, or NO_ID. */
int32_t reporter_reason(Reporter *reporter, const char *name, size_t length);

/* A thread's slot, or NO_ID. Past MAX_THREADS, it takes the slot that was used longest ago. */
int16_t reporter_thread(Reporter *reporter, uint64_t id);

/* The same, and quicker if the thread still has the slot that it had. */
static inline int16_t reporter_same_thread(Reporter *reporter, uint64_t id, int16_t slot)
{
    if (slot == NO_ID || slot >= reporter->thread_count || reporter->thread_ids[slot] != id)
        return reporter_thread(reporter, id);
    reporter->thread_used[slot] = reporter->now;
    return slot;
}

/* The model's ids have 32 bits and are never 0, so they repeat after four billion goroutines. */
static inline GId reporter_g(uint64_t id)
{
    return id <= UINT32_MAX ? (GId)id : (GId)((id - 1) % UINT32_MAX + 1);
}
