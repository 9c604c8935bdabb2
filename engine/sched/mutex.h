/* sync.Mutex. g is the G that m runs, and `line` that of its statement.
 *
 * Unlike Go: a G does not spin for a few dozen nanoseconds before it parks. */
#pragma once

#include "engine/sched/sched.h"

typedef struct {
    Lock lock;
    int32_t id;
    bool locked;
    bool woken;    /* a waiter has been woken, and has not run yet */
    bool starving; /* unlock hands it straight to the first waiter */
    GId holder;
    bool handed; /* to a waiter that has yet to run; until it has, an unlock finds it free */
    GQueue waiters;
} Mutex;

/* Returns true once g holds the mutex. If not, g has left, and calls again when it runs. */
bool mutex_lock(M *m, G *g, Mutex *mutex, uint32_t line);

typedef enum {
    UNLOCK_DONE,
    UNLOCK_HANDED_OVER, /* g should yield, so that the new holder runs at once */
    UNLOCK_NOT_LOCKED,
} UnlockResult;

UnlockResult mutex_unlock(M *m, const G *g, Mutex *mutex, uint32_t line);
