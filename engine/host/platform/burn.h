/* Really using the CPU, for `work burn`. */
#pragma once

#include "engine/base/nanos.h"

/* Does as much arithmetic as takes that long on a core of its own. It counts iterations instead of
 * watching the clock, so that two threads on one core take twice as long, as real work would. */
void burn_cpu(Nanos wall);
