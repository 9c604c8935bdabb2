/* When cues fire, and what they then say. Cues themselves keep no state, so the engine, the player
 * and a rewound player all get the same answers. Times count from the start of the cue's part. */
#pragma once

#include "engine/model/model.h"
#include "engine/scenario/scenario.h"

/* The first time later than `after` at which an `at` or `every` fires, or NEVER. Pass -1 at the
 * start. */
Nanos cue_next_due(const Cue *cue, Nanos after);

/* The last time at which it fires: NEVER for an endless `every`, and -1 if it has none. */
Nanos cue_last_due(const Cue *cue);

/* A place among a scenario's timed cues, which fire in order of time, then of the file. Those of
 * the engine count too, so that a caption written after a burst comes after it. */
typedef struct {
    const Scenario *scenario; /* NULL has no cues */
    Nanos due;                /* of the next; NEVER if there is none */
    size_t cue;               /* its index */
    bool with_engine; /* it is the engine's, and due: the rest wait until that has carried it out */
} Timetable;

Timetable timetable_start(const Scenario *scenario);

/* When timetable_take is next worth calling, or NEVER. */
Nanos timetable_due(const Timetable *timetable);

/* Returns the cue that is due and moves on; or, if that is the engine's, returns NULL and waits. */
const Cue *timetable_take(Timetable *timetable);

/* Call with each of the engine's commands, to end that wait. */
void timetable_hear(Timetable *timetable, const Event *event);

/* How many of the events that a `when` or `before` counts the model has folded. */
uint64_t cue_events_seen(const Cue *cue, const Model *model);

/* Whether a `when` or `before` fires on this event, the nth of those that it counts, from 1. */
bool cue_matches(const Cue *cue, const Event *event, uint64_t nth);

/* Writes the cue's command with its figures filled in. The event is NULL for a timed cue, and the
 * model is NULL in the engine. `now` is on the model's clock. */
void cue_expand(Text *out, const Cue *cue, const Event *event, const Model *model, Nanos now);
