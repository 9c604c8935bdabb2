/* The garbage collector, as far as the scheduler sees it: two pauses, and marking between them. */
#pragma once

#include "engine/sched/sched.h"

/* Asks for a cycle with that much marking. g, unless it is NULL, parks until that cycle is over. */
void gcStart(M *m, G *g, Nanos work, uint32_t line);

/* Where the collector's thread starts. */
_Noreturn void collector(M *m);
