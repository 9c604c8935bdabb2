/* What commands do to the scheduler. All of it is for the director, at a standstill. */
#pragma once

#include "engine/host/host.h"

/* Carries out a command for which command_is_for_engine holds. Returns false and the problem if it
 * cannot be done as things stand. */
bool director_carry_out(M *director, const Command *command, Problem *problem);

/* Starts `count` goroutines at the tail of a P's ring, starting an M for it if it is idle, or in
 * the global queue. Returns the id of the first. */
GId director_spawn(M *director, G *parent, uint32_t func, uint32_t count, int32_t place);

/* Brings the Ps into line with the `procs` setting. */
void director_resize(M *director);

/* Starts an M on p, unless one holds it. */
void director_start_p(M *director, P *p);

/* Unblocks the Ms whose time is up. Returns when the next one's is, or NEVER. */
Nanos director_expire_blocks(M *director);
