/* A lock for a few instructions' work. It spins, then yields, because a pthread mutex puts its
 * waiter to sleep for longer than the whole scheduler takes. A zeroed Lock is free. */
#pragma once

#include "engine/host/platform/clock.h"

typedef struct {
    atomic_bool held;
} Lock;

static inline bool lock_try(Lock *lock)
{
    /* Acquire: pairs with the release in lock_release. */
    return !atomic_load_explicit(&lock->held, memory_order_relaxed) &&
           !atomic_exchange_explicit(&lock->held, true, memory_order_acquire);
}

static inline void lock_acquire(Lock *lock, Thread *self)
{
    for (uint32_t attempt = 0; !lock_try(lock); attempt++)
        thread_back_off(self, attempt, 20);
}

static inline void lock_release(Lock *lock)
{
    atomic_store_explicit(&lock->held, false, memory_order_release);
}
