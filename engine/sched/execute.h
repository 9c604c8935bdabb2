/* Running a goroutine: the interpreter of a scenario's statements. */
#pragma once

#include "engine/sched/sched.h"

/* Runs g, which has been dispatched on m, until it exits, waits, yields or is preempted. m may come
 * back without its P, if g was in a syscall. */
void execute(M *m, G *g);
