/* Goroutines that are locked to their threads: runtime.LockOSThread. */
#pragma once

#include "engine/sched/sched.h"

/* For g, which m runs. They nest, and an unlock without a lock does nothing. */
void LockOSThread(M *m, G *g, uint32_t line);
void UnlockOSThread(M *m, G *g, uint32_t line);

/* m has found a G that is locked to another M. It gives that M its P, and parks. */
void startlockedm(M *m, Found found);

/* The G that is locked to m has left it. m gives its P away, and parks until it is handed that G.
 */
Found stoplockedm(M *m);
