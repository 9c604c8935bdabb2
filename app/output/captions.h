/* A scenario's screen cues where there is no screen: `say` and `ask` go to a sink, `quit` is
 * reported, and the rest mean nothing. */
#pragma once

#include "app/output/sink.h"
#include "engine/scenario/cue.h"

typedef struct {
    const Scenario *scenario;
    Sink *sink;
    Timetable timetable;
    Nanos epoch;      /* when the scenario's part started */
    Nanos due;        /* when the next timed cue fires, on the events' clock; or NEVER */
    uint64_t watched; /* a bit for each EventKind that some cue waits for */
    bool quit;        /* a cue has said so, */
    Nanos quit_at;    /* at this time */
} Captions;

Captions captions_start(const Scenario *scenario, Sink *sink, Nanos epoch);

/* Fires the timed cue that is due at `due`, and moves that on. */
void captions_fire_due(Captions *captions);

/* Fires the event's CUE_BEFORE cues, just before the sink gets it, or its CUE_WHEN ones after. */
void captions_fire(Captions *captions, CueKind kind, const Event *event);
