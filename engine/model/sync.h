/* What the model keeps of channels and mutexes, and of the time spent parked on them. */
#pragma once

#include <stddef.h>

#include "engine/event/event.h"

typedef uint32_t Slot; /* an index into Model.gs; 0 is none */

/* Time spent parked, summed over goroutines. Read it with blocked_time. */
typedef struct {
    Nanos total; /* up to `since` */
    Nanos since;
    uint32_t count; /* parked now */
} Blocked;

static inline Nanos blocked_time(const Blocked *blocked, Nanos now)
{
    Nanos open = 0;
    if (now > blocked->since &&
        __builtin_mul_overflow(now - blocked->since, (Nanos)blocked->count, &open))
        return NEVER;
    return nanos_after(blocked->total, open);
}

/* Whether a wait counts as Blocked. */
static inline bool wait_is_on_sync(WaitReason reason)
{
    enum { ON_SYNC = 1 << WAIT_SEND | 1 << WAIT_RECV | 1 << WAIT_MUTEX | 1 << WAIT_SELECT };
    return ON_SYNC >> reason & 1;
}

typedef uint32_t WaiterId; /* an index into Waiters.items; 0 is none */

/* One goroutine's place in one line, like Go's sudog. A G in a select has several. */
typedef struct {
    Slot g;
    int32_t object;
    WaiterId prev, next;
    WaiterId sibling; /* the next of its G's, or of the free ones */
    uint8_t reason;   /* WAIT_SEND, WAIT_RECV or WAIT_MUTEX */
} Waiter;

/* The next to be woken comes first. Walk it with:
 * for (WaiterId w = line.head; w; w = model->waiters.items[w].next). */
typedef struct {
    WaiterId head, tail;
    uint32_t length;
} WaitLine;

typedef struct {
    Waiter *items;
    size_t count, capacity;
    WaiterId free;
    WaiterId *of_g; /* the first of each Slot's, as far as any has had one */
    size_t g_count, g_capacity;
} Waiters;

/* A channel or a mutex. */
typedef struct {
    char *name;
    /* Whether every change to it is an event, so that the fold can check them. If not, the state
     * below is the last that was seen: a real program may show no more, and a recording of
     * gmpscope 0.1.0 shows only who parks and who is woken. */
    bool exact;

    bool measured; /* `capacity` and `buffered` are known */
    bool closed;
    uint32_t capacity, buffered;

    bool locked, starving;
    GId holder; /* NO_G if it is free, or if its holder is not known */
    int32_t holder_func;
    uint8_t holder_home;
    uint32_t holder_line; /* where it was locked, or 0 */
    Nanos held_since;
    uint32_t readers; /* that hold a sync.RWMutex */
    GId woken;        /* has been woken to take the mutex, and has not yet tried; or NO_G */

    /* Only in a MODEL_FULL. */
    WaitLine senders, receivers, lockers;
    Blocked blocked;
    uint64_t uses; /* sends, receives and locks that were seen, parked or not */
    Nanos used_at;
} ModelSync;

typedef struct {
    ModelSync *items;
    size_t count, capacity;
} SyncTable;
