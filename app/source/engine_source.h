/* The source that plays a playlist on engines, one act at a time. */
#pragma once

#include "app/source/source.h"
#include "app/lessons/playlist.h"
#include "engine/engine.h"

/* Takes over the playlist, and starts its first act at `epoch`. Each run ends after `duration`,
 * unless that is 0. */
Source *stage_new(Playlist playlist, Nanos duration, Nanos epoch);

/* One of its acts; NULL if it has no such, or is another kind of source. */
const Scenario *stage_scenario(const Source *source, size_t act);

/* Drops the run for a lockstep engine that is some way into that act, and takes the engine over. */
void stage_adopt(Source *source, size_t act, Engine *engine);
