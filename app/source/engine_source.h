/* The source that plays a playlist on engines, one run at a time. */
#pragma once

#include "app/lessons/playlist.h"
#include "app/source/source.h"
#include "engine/base/seed.h"
#include "engine/engine.h"

/* Takes over the playlist; source_start then starts a run. Each ends after `duration`, unless that
 * is 0. `unattended` is as in EngineOptions. */
Source *engine_source_new(Playlist playlist, Nanos duration, bool unattended);

/* The same, with its first run started. */
Source *engine_source_start(Playlist playlist, Nanos duration, bool unattended);

/* The scenario of one of its runs; NULL if it has no such, or is another kind of source. */
const Scenario *engine_source_scenario(const Source *source, size_t run);

/* Drops the run for a lockstep engine that is some way into that one, and takes the engine over. */
void engine_source_adopt(Source *source, size_t run, Engine *engine);

/* What to run so many seeds on. That is the scenario itself unless it has a `draw`; then it is a
 * new one, which the caller is given in *own to free. *seed is the seed to run it on. */
const Scenario *scenario_seeds_on(const Scenario *scenario, int64_t steps, Scenario **own,
                                  int64_t *seed);

/* Call before choosing a Source.seeds_on: another seed may draw a value that makes a mistake, and
 * scenario_seeds_on then stays on the scenario's own. */
bool scenario_check_seeds_on(const Scenario *scenario, int64_t steps, Problem *problem);
