/* Blocking syscalls: the one kind of wait that takes the thread with it. */
#pragma once

#include "engine/sched/sched.h"

/* m is about to block in the kernel with g, which it runs, until then. Returns the P that m had. */
P *entersyscall(M *m, const G *g, Nanos until, uint32_t line);

/* m is back. Returns true if g runs on, on the old P or another. If not, g has left for the global
 * queue, and m has no P. */
bool exitsyscall(M *m, G *g, P *old);

/* Takes p from its M, if that is still in a syscall, and hands it off. Returns whether it did. */
bool syscall_retake(M *m, P *p, Handoff how);
