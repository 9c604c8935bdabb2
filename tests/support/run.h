/* Runs a scenario's text on the engine, and keeps its events and their model. Any broken invariant
 * fails the test. Include it after cmocka.h. */
#pragma once

#include "engine/engine.h"
#include "engine/model/model.h"

typedef struct {
    const char *sets; /* "procs=1 dice=on"; they win over the text, and over seed 1 in lockstep */
    uint64_t seed;    /* instead of 1 */
    bool live;
    bool attended; /* see EngineOptions.unattended */
    bool paused;   /* live: do not start the clock */
    bool shuffle;
    Nanos duration;
    const PastCommand *past;
    size_t past_count;
} RunOptions;

typedef struct {
    Scenario *scenario;
    Engine *engine;
    Model *model;
    Nanos wall_start;
    Event *events; /* with their own copies of gs and text */
    size_t count, capacity;
    char *printed; /* a line for each print */
    size_t printed_size, printed_capacity;
} Run;

/* Starts a run, and takes no event yet. */
Run *run_start(const char *text, RunOptions options);

/* Starts one and takes its events up to the end. */
Run *run_whole(const char *text, RunOptions options);
#define RUN(text, ...) run_whole(text, (RunOptions){__VA_ARGS__})
#define START(text, ...) run_start(text, (RunOptions){__VA_ARGS__})

void run_free(Run *run);

/* Takes the next event, if there is one by `until` (in lockstep) or right now (live). */
bool run_take(Run *run, Nanos until);

/* Takes the next event, however long that needs. Fails if none can come. */
Event run_next(Run *run);

/* Takes events up to the next of that kind. Fails if the run ends first. */
Event run_to(Run *run, EventKind kind);

/* Lockstep: takes all events up to that time. */
void run_until(Run *run, Nanos t);

/* Types a command, without letting time pass, and takes events up to its answer. */
Event run_command(Run *run, const char *line);

/* Of the events taken so far: how many there are of a kind, and the nth, from 1, which must exist.
 * As for cues, a steal that found nothing and the opening settings do not count. */
size_t run_count(const Run *run, EventKind kind);
const Event *run_nth(const Run *run, EventKind kind, size_t nth);

/* The first event of that kind about g, which must exist. */
const Event *run_first_of(const Run *run, EventKind kind, GId g);

/* Fails unless both runs have the same events, field for field. */
void assert_same_events(const Run *a, const Run *b);
bool events_equal(const Event *a, const Event *b);

#define FOR_EACH_EVENT(event, run, wanted)                                                         \
    for (const Event *(event) = (run)->events; (event) < (run)->events + (run)->count; (event)++)  \
        if ((event)->kind == (wanted))
