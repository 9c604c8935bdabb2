/* The source that plays a playlist on engines, one run at a time. */
#pragma once

#include "app/lessons/playlist.h"
#include "app/source/source.h"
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

/* The seed that is so many after this one. */
int64_t seed_after(int64_t seed, int64_t steps);
