/* sync.Mutex. g is the G that m runs, and op its statement.
 *
 * Unlike Go: a G does not spin for a few dozen nanoseconds before it parks. */
#pragma once

#include "engine/sched/sched.h"

/* Returns true once g holds the mutex. If not, g has left, and calls again when it runs. */
bool mutex_lock(M *m, G *g, const Op *op);

typedef enum {
    UNLOCK_DONE,
    UNLOCK_HANDED_OVER, /* g should yield, so that the new holder runs at once */
    UNLOCK_NOT_LOCKED,
} UnlockResult;

UnlockResult mutex_unlock(M *m, const G *g, const Op *op);
