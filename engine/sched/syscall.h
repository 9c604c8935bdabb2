/* Blocking syscalls: the one kind of wait that takes the thread with it. */
#pragma once

#include "engine/sched/sched.h"

/* Blocks m in the kernel with g, which it runs, until then, and for as long as a `block` command
 * holds it. Returns true if g then runs on, perhaps on another P. If not, g has left for the global
 * queue, and m has no P. */
bool syscall_block(M *m, G *g, Nanos until, uint32_t line);

/* Takes p from its M, if that is still in a syscall, and hands it off. Returns whether it did. */
bool syscall_retake(M *m, P *p, Handoff how);
