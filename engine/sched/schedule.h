/* An M's life: find a G, run it, and again. */
#pragma once

#include "engine/sched/queues.h"

/* m holds a P. */
_Noreturn void schedule(M *m);

/* Makes a G that was found the one that m runs. */
void dispatch(M *m, Found found);
