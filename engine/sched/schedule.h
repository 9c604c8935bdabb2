/* The loop that every M runs. Start reading at schedule.c. */
#pragma once

#include "engine/sched/queues.h"

/* m holds a P. */
_Noreturn void schedule(M *m);

/* Makes a G that was found the one that m runs. */
void dispatch(M *m, Found found);
