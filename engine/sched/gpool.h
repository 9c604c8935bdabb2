/* Memory for Gs. Each M keeps the dead ones that it has seen, so that most spawns take no lock. */
#pragma once

#include "engine/sched/sched.h"

void gpool_init(Sched *sched);

/* Frees every G, dead or alive. */
void gpool_destroy(Sched *sched);

/* A G whose fields hold anything. */
G *gfget(M *m);
void gfput(M *m, G *g);
