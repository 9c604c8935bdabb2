/* Idle Ps and parked Ms: going to sleep, and waking others.
 *
 * Waking a thread for every new G would waste the CPU, and waking none would waste the Ps. Go's
 * answer is the spinning M, one that holds a P and is looking for work. New work wakes an M only if
 * none spins. That is safe because a spinning M has two duties: if it finds work, it wakes another
 * to take its place, and if it gives up, it first stops counting as spinning and then looks at
 * every queue once more. */
#pragma once

#include "engine/sched/sched.h"

/* Call after making a G runnable. Starts one spinning M, if a P is idle and no M spins. */
void wakep(M *m);

void start_spinning(M *m);
void stop_spinning(M *m);

/* Where the thread of a new M starts. */
_Noreturn void mstart(M *m);

/* Parks m, which has no P, until another thread gives it one. */
void stopm(M *m, Sleep why);

/* --- With Sched.lock held --- */

/* Takes the P on top of the idle stack, or returns NULL. */
P *pidleget(Sched *sched);

/* Takes p off the idle stack, wherever it is. */
void pidletake(Sched *sched, P *p);

/* Takes p, which no M holds, out of use, and stacks it if it is idle. One beyond GOMAXPROCS is
 * removed, whatever `how` says; while the world stops, an idle one is stopped. `last` is the M that
 * had it, or NULL. */
void pidleput(M *m, P *p, const M *last, Release how);

/* Gives `taker` a P that no M holds. */
void acquirep(M *m, M *taker, P *p, AcquireReason why);

/* Gives up m's own P, whose queue is empty. */
void releasep(M *m, Release how);

/* Sets a parked M, or a new one, to work on a P that no M holds. */
void startm(M *m, P *p, AcquireReason why);

/* Gives a parked M that is off the idle list a P, and wakes it. If it is to spin, the caller has
 * already counted it in nmspinning. */
void wake_with_p(M *m, M *parked, P *p, AcquireReason why, bool spinning);

/* Takes m's own P from it, queue and all, for the caller to pass on. */
P *releasep_for_locked(M *m);

/* Takes p from `owner`, which is blocked, and finds it another M if it needs one. `owner` is NULL
 * after releasep_for_locked. */
void handoffp(M *m, P *p, const M *owner, Handoff how);

/* Puts a parked M on the idle list, or takes it off, wherever it is. */
void mput(Sched *sched, M *parked);
void mtake(Sched *sched, M *parked);
