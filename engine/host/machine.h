/* The machine under Go, for the settings `cores` and `quota`: which threads the kernel lets run. */
#pragma once

#include "engine/sched/sched.h"

/* One M's use of a core. */
typedef struct {
    Nanos ends; /* its own; 0 unless it is running on a core */

    /* Under Machine.lock. */
    Nanos length;    /* 0 while it stands in line */
    uint64_t period; /* from whose quota it was taken */
    M *next_in_line;
} Turn;

typedef struct {
    bool limited; /* by either setting; changed only at a standstill */

    alignas(CACHE_LINE) _Atomic Nanos throttled_until; /* or 0; may be read without the lock */
    Lock lock;                                         /* guards the rest too */
    int32_t cores_in_use;
    M *first_in_line, *last_in_line;
    uint64_t period;
    Nanos period_end, quota_left;
} Machine;

/* At a standstill: as the run opens, and when that setting has changed. */
void machine_apply(M *director, SettingId changed);

/* Ends m's turn, if it has one, and waits for its next. */
void machine_next_turn(M *m);

/* For an M that has a turn, and is about to sleep. */
void machine_end_turn(M *m);
