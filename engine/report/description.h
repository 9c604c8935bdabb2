/* Where everything is now, in words: what the overview shows, for someone who cannot see it. Each
 * function adds whole sentences. A crowd is counted, and only its first few are named. */
#pragma once

#include "engine/model/model.h"

/* A line for the totals, each busy P, the global queue, each thing that is waited for, the threads
 * without a P, and each channel and mutex. */
void description_of_run(Text *out, const Model *model, Nanos now);

/* One line each. They return false, and add nothing, if the run has no such thing. */
bool description_of_p(Text *out, const Model *model, uint32_t p, Nanos now);
bool description_of_m(Text *out, const Model *model, uint32_t m);
bool description_of_g(Text *out, const Model *model, GId id, Nanos now);

void description_of_global_queue(Text *out, const Model *model);
