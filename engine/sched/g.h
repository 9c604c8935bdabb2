/* G, a goroutine.
 *
 * Unlike Go: a G has no stack. It runs a function of the scenario, so a program counter and its
 * loop counters are all that it needs. */
#pragma once

#include <stdatomic.h>

#include "engine/event/event.h"

/* What a G that left in the middle of a statement finds when it runs again. */
typedef enum {
    NOT_WOKEN,
    WOKEN_DONE,        /* the waker completed its send or receive, or handed it the mutex */
    WOKEN_BY_CLOSE,    /* the channel was closed */
    WOKEN_TO_RETRY,    /* the mutex was unlocked, but another G may have taken it since */
    PREEMPTED_IN_CALL, /* the statement has taken its time, and has yet to take effect */
} WakeReason;

/* Except for `family` and `chosen`, a G's fields belong to whoever has taken it out of a queue. */
typedef struct G {
    struct G *link;   /* in a GQueue */
    struct G *parent; /* NULL for main, and for one that a command started */
    union {
        int64_t left;          /* of a statement under way: time to work, or goroutines to start */
        Nanos wait_start;      /* for a mutex */
        struct Sudog *waiting; /* its places in the lines at channels */
    };
    _Atomic uint32_t family; /* see goroutine.c */
    GId id;
    uint32_t func;
    uint32_t n;             /* its {n} */
    uint32_t pc;            /* an index into the scenario's ops */
    uint32_t draws;         /* how many random durations it has drawn */
    uint8_t woken;          /* a WakeReason */
    _Atomic uint8_t chosen; /* in a select: the case that woke it, or NO_CASE */
    int16_t lockedm;        /* the id of the only M that may run it, or NO_ID */
    uint32_t loops[];
} G;

enum { NO_CASE = UINT8_MAX };

/* Several wakers may find a G that waits in a select. Only the first gets true, and may wake it. */
static inline bool g_choose(G *g, uint8_t choice)
{
    uint8_t none = NO_CASE;
    return atomic_compare_exchange_strong(&g->chosen, &none, choice);
}

/* First in, first out, through G.link. Whoever holds it guards it. A zeroed one is empty. */
typedef struct {
    G *head, *tail;
} GQueue;

static inline void gqueue_push(GQueue *queue, G *g)
{
    g->link = NULL;
    if (queue->head)
        queue->tail->link = g;
    else
        queue->head = g;
    queue->tail = g;
}

static inline void gqueue_push_front(GQueue *queue, G *g)
{
    g->link = queue->head;
    if (!queue->head)
        queue->tail = g;
    queue->head = g;
}

/* NULL if it is empty. */
static inline G *gqueue_pop(GQueue *queue)
{
    G *g = queue->head;
    if (g)
        queue->head = g->link;
    return g;
}
