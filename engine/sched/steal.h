/* Work stealing: an M whose P has nothing takes from the others. */
#pragma once

#include "engine/sched/queues.h"

/* For a spinning M whose own queue is empty. */
Found stealWork(M *m);

/* Whether some P has work that a thief may take. */
bool anything_to_steal(const Sched *sched);

/* Whether a command, during one of its waits, has given a searching M something else to do. */
static inline bool thief_is_called_away(const M *m)
{
    return m->blocked || p_is_surplus(m->sched, m->p) || !runqempty(&m->p->runq);
}
