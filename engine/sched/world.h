/* Stopping the world: a pause in which no M holds a P, so that no G runs. */
#pragma once

#include "engine/sched/sched.h"

/* For the collector's thread. Returns once every P has stopped. */
void stopTheWorld(M *m, const char *reason);
void startTheWorld(M *m);

/* For an M between Gs that finds gcwaiting set. It gives up its P, and parks. */
void gcstopm(M *m);
