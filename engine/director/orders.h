/* What commands do to the scheduler. All of it is for the director, at a standstill. */
#pragma once

#include "engine/sched/sched.h"

/* Carries out a command for which command_is_for_engine holds. Returns false and the problem if it
 * cannot be done as things stand. */
bool order_carry_out(M *director, const Command *command, Problem *problem);

/* Starts `count` goroutines at the tail of a P's ring, which is set going if it is idle, or in the
 * global queue. Returns the id of the first. */
GId order_place(M *director, G *parent, uint32_t func, uint32_t count, int32_t place);

/* Brings the Ps into line with the `procs` setting. */
void order_resize(M *director);

/* Sets an M going on p, unless one holds it. */
void order_start_p(M *director, P *p);

/* Lets go the blocked Ms whose time is up. Returns when the next one's is, or NEVER. */
Nanos order_expire_blocks(M *director);
