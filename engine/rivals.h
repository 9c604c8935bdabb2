/* `score on`: runs the same tasks again, unseen and in lockstep, to measure a finished run against
 * each Rival. */
#pragma once

#include "engine/engine.h"

/* `settings` are those that the run opened with, and `faces` those that its thieves threw. Returns
 * false if some rival does not finish within `patience` of engine time, or 20 million events. */
bool rivals_run(const Scenario *scenario, const Settings *settings, const uint8_t *faces,
                uint32_t face_count, Nanos patience, Nanos times[RIVAL_COUNT]);
