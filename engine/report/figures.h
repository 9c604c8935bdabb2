/* The names that a cue's text may put in braces: the event's fields as `--format events` has them,
 * and the paths of the JSON summary without their "_ns". */
#pragma once

#include "engine/base/problem.h"
#include "engine/model/model.h"

/* Adds a field of the event: an id as its number, gs as "G2, G3 and G4", a time as "14.7ms". The
 * model, which names functions, channels and mutexes, may be NULL. False if there is no such
 * field. */
bool figure_of_event(Text *out, const char *name, const Event *event, const Model *model);

/* Adds a figure of the run as it stands at `now`: "elapsed", "funcs.order.wait.p99", or
 * "PART.elapsed" for this part or an earlier one, or "jobs.len" for a channel or a mutex. False if
 * there is no such figure. */
bool figure_of_run(Text *out, const char *path, const Model *model, Nanos now);

/* What a scenario offers, for checking its cues before it runs. */
typedef struct {
    EventKind event; /* EV_KIND_COUNT where no event fires the cue */
    bool event_only; /* the engine fires it, and the engine has no model */
    const char *const *funcs;
    size_t func_count;
    const char *const *chans, *const *mutexes;
    size_t chan_count, mutex_count;
    bool any_sync;            /* a Go program's channels and mutexes are not known until it runs */
    const char *const *parts; /* this one and those before it */
    size_t part_count;
} FigureScope;

/* Whether the name will have a value there. If not, the problem offers the nearest that will. */
bool figure_check(const char *name, const FigureScope *scope, Problem *problem);

/* Whether it is a figure of one of the scope's channels or mutexes. */
bool figure_names_sync(const char *name, const FigureScope *scope);
