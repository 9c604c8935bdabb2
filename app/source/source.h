/* Where a player's events come from: an engine, a recording or a real Go program. Each kind's own
 * struct starts with a Source. */
#pragma once

#include "engine/record/tape.h"
#include "engine/scenario/scenario.h"

typedef struct Source Source;

/* A call that a kind has no use for is NULL, but for the first three. */
typedef struct {
    /* The next event, valid until pop, or NULL if there is none yet. A source without a clock of
     * its own need not look further than `until`, though it may. It never waits. */
    const Event *(*peek)(Source *source, Nanos until);
    void (*pop)(Source *source);
    void (*free)(Source *source);

    /* How far its time has come; the others are for a source with `own_clock`. */
    Nanos (*now)(Source *source);
    void (*set_speed)(Source *source, Speed speed); /* 0 stops it */
    void (*step)(Source *source, Speed speed);      /* runs it to its next event, and stops it */
    void (*idle)(Source *source);                   /* waits a moment for events */

    /* Takes a command for the engine, which one EV_COMMAND from ORIGIN_TYPED will answer. */
    void (*command)(Source *source, const Command *command, const char *line);

    /* Drops the run and starts one of the playlist's, counted from 0, with its EV_START at `epoch`.
     */
    void (*start)(Source *source, size_t act, Nanos epoch);
} SourceCalls;

/* The source keeps these up to date. */
struct Source {
    const SourceCalls *calls;
    const char *kind;         /* for the top bar: "live", "lockstep" */
    const Scenario *scenario; /* of the run under way, or NULL */
    bool own_clock;           /* time passes there by itself, and the player follows it */
    size_t act, acts;
    Nanos duration; /* each run ends after this long, unless it is 0 */
    Tape *tape;     /* a recording's, which the player reads in place of peek and pop; or NULL */
};
