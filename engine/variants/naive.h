/* Unlike Go: the naive scheduler of many tutorials, for comparison. With `steal middle`, every
 * queue is behind a lock, and a thief takes one G from the middle. With `idle retire`, a worker
 * that finds nothing leaves. */
#pragma once

#include "engine/sched/steal.h"

/* Takes the middle G of the victim's ring, if that holds at least two. */
Grabbed naive_grab(M *m, P *victim);

/* For an M that has searched in vain. Waits 50 ms, then retires its P and parks; or, if work has
 * come to it meanwhile, does not. Either way it returns true, with a P. Returns false at once if
 * the run could not go on without this P. */
bool naive_retire(M *m);
