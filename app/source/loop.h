/* The loop from a source to an output that has no screen: text, JSON, a trace, a sweep's figures.
 * It goes flat out. A screen is paced instead: see app/player/playhead.h. */
#pragma once

#include "app/source/source.h"

typedef enum {
    LOOP_ENDED,   /* the run did, or the sink wants no more */
    LOOP_STOPPED, /* by a signal, a `quit` cue or a failed write */
    LOOP_STUCK,   /* nothing more could happen without a command, so the run was ended */
    LOOP_ENDLESS, /* past the sink's `most_events` */
    LOOP_BROKEN,  /* an event broke an invariant: the model's `violation` says which */
} LoopEnd;

/* Each kind's own struct starts with a Sink. Any of its calls may be NULL. */
typedef struct Sink Sink;
struct Sink {
    /* Before an event is folded, and after; the second also if it broke an invariant. */
    void (*before)(Sink *sink, const Source *source, const Event *event);
    void (*after)(Sink *sink, const Source *source, const Event *event);

    /* A cue for the screen. */
    void (*cue)(Sink *sink, const Command *command, Nanos t);

    /* Often; `idle` says that the source has nothing for now. */
    void (*poll)(Sink *sink, const Source *source, bool idle);

    void (*run_over)(Sink *sink, const Source *source, LoopEnd end);

    /* It may be shown only events of these kinds, and START, END and COMMAND. */
    bool wanted[EV_KIND_COUNT];
    bool wants_all;

    uint64_t most_events; /* see endless.h; 0 if someone can stop the run */
    bool done;            /* it wants no more */
    bool failed;          /* it cannot write, so the run is ended as by a signal */
};

/* Pours each of the source's runs into the sink, and returns how the last ended. One that fails
 * does not stop the next, because a lesson may show the problem first. */
LoopEnd loop_run(Source *source, Sink *sink);
