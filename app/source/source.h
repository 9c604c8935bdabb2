/* Where every output's events come from: an engine, the history, two engines that are compared, or
 * a real Go program. A source gives entries (engine/record/entry.h): the events, with the cues for
 * the screen among them. It keeps the model that they add up to.
 *
 * Each kind's own struct starts with a Source, and supplies the SourceCalls. Everyone else uses the
 * source_ functions, from one thread. */
#pragma once

#include "app/source/cue_runner.h"
#include "engine/record/tape.h"

typedef struct Source Source;

typedef enum {
    TIME_VIRTUAL, /* it runs as far as it is asked to */
    TIME_OWN,     /* it passes by itself, at the speed that is set */
    TIME_OUTSIDE, /* events arrive when they do */
} Timing;

typedef bool EventTaker(void *context, const Event *event);

/* All but the first three may be NULL. */
typedef struct {
    /* The next entry, valid until pop, or NULL if there is none yet. It need not look further than
     * `until`, though it may. It never waits. */
    const Event *(*peek)(Source *source, Nanos until);
    void (*pop)(Source *source);
    void (*free)(Source *source); /* what the kind's struct holds, but not the struct */

    Nanos (*now)(Source *source);                /* how far its time has come */
    bool (*is_over)(Source *source);             /* if an END does not tell */
    void (*idle)(Source *source);                /* waits a moment for events */
    void (*stop)(Source *source, Ending ending); /* if it takes more than an END */

    /* Pops the events that are ready for as long as `take` accepts them, up to `most`. */
    void (*drain)(Source *source, uint32_t most, EventTaker *take, void *context);

    /* For TIME_OWN. */
    void (*set_speed)(Source *source, Speed speed); /* 0 stops it */
    void (*step)(Source *source, Speed speed);      /* runs it to its next event, and stops it */

    /* Takes a command for the engine, which one EV_COMMAND from ORIGIN_TYPED will answer. */
    void (*command)(Source *source, const Command *command, const char *line);

    /* Drops the run and starts one of its `runs`, with its EV_START at `now`. */
    void (*start)(Source *source, size_t run);

    /* Only the history has this: its cues are entries already. See source_cue. */
    const Event *(*cue)(Source *source);
} SourceCalls;

struct Source {
    const SourceCalls *calls;

    /* The kind keeps these up to date. */
    const char *kind; /* for the top bar: "live", "lockstep" */
    Timing timing;
    const Scenario *scenario; /* of the run under way, or NULL */
    size_t run, runs;         /* each part of each lesson is a run; counted from 0 */
    Nanos duration;           /* each run ends after this long, unless it is 0 */

    /* Its reader may set these. */
    Tape *tape;        /* gets all that is taken, or NULL; the history reads it instead */
    int64_t seeds_on;  /* added to the seed of the runs that start from now on */
    bool without_cues; /* the scenario's cues for the screen are left out */
    bool cues_wait;    /* they still fire, but events are given ahead of them */
    Nanos now;         /* how far it has been read: the latest entry's time, or later */

    /* For reading. */
    Model *model;        /* MODEL_FULL, unless its detail is lowered before the first event */
    bool opening;        /* the run's names and settings are still coming */
    uint32_t unanswered; /* commands that are with the engine */

    /* source.c's own. */
    CueRunner cues;
    Speed speed;
    Event end; /* from source_end, once its kind is set */
    bool end_taken;
};

/* For a kind: a zeroed struct of that size, which starts with a Source. */
void *source_new(size_t size, const SourceCalls *calls);
void source_free(Source *source);

static inline bool source_is_history(const Source *source)
{
    return source->calls->cue != NULL;
}

/* --- Reading --- */

/* The next entry, if it is due by `until`. For an ENTRY_CUE call source_take_cue; for any other,
 * source_fold and then source_pop. */
const Event *source_peek(Source *source, Nanos until);

/* False if the event breaks an invariant: the model's `violation` says which. */
bool source_fold(Source *source, const Event *entry);
void source_pop(Source *source);

/* The cue that has fired and waits to be taken, or NULL. Its `other` is its CommandKind. */
const Event *source_cue(Source *source);

/* Takes that cue, and returns it with its text in `line`. */
Event source_take_cue(Source *source, char line[MAX_TEXT]);

/* Folds what events are ready, up to the first that a cue or `wanted` has a use for. It is only a
 * short cut for floods, and may do nothing. */
void source_drain(Source *source, const bool wanted[EV_KIND_COUNT]);

/* How far the source's own time has come, or `otherwise` if it has none. */
Nanos source_time(Source *source, Nanos otherwise);

/* Whether the run has no more to give, unless a command starts it again. */
bool source_is_over(Source *source);

/* --- Steering --- */

void source_start(Source *source, size_t run);

/* These do nothing but to a source with TIME_OWN. */
void source_set_speed(Source *source, Speed speed);
void source_step(Source *source, Speed speed);

/* For a source that has the call. */
void source_command(Source *source, const Command *command, const char *line);

/* Makes an END the run's next and last event. `why` must outlive it. */
void source_end(Source *source, Ending ending, Nanos t, const char *why);

/* Ends the run as soon as its kind can. */
void source_stop(Source *source, Ending ending, const char *why);

/* An END that no engine emitted. */
Event source_end_event(Ending ending, Nanos t, const char *why);
