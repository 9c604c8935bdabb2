/* When cues fire, and what they then say. Cues keep no state, so the engine, the player and a
 * rewound player all get the same answers. Times count from the start of the cue's part. */
#pragma once

#include "engine/model/model.h"
#include "engine/scenario/scenario.h"

/* The first time later than `after` at which an `at` or `every` fires, or NEVER. Pass -1 at the
 * start. */
Nanos cue_next_due(const Cue *cue, Nanos after);

/* The last time at which it fires: NEVER for an endless `every`, and -1 if it has none. */
Nanos cue_last_due(const Cue *cue);

/* Whether a `when` or `before` fires on this event, the nth of its kind that counts, from 1. */
bool cue_matches(const Cue *cue, const Event *event, uint64_t nth);

/* Writes the cue's command with its figures filled in. The event is NULL for a timed cue, and the
 * model is NULL in the engine. `now` is on the model's clock. */
void cue_expand(Text *out, const Cue *cue, const Event *event, const Model *model, Nanos now);
