/* A sweep: variants of one scenario, each run in lockstep on the same row of seeds. */
#pragma once

#include "app/cli/vary.h"
#include "app/lessons/playlist.h"
#include "app/sweep/measure.h"
#include "app/sweep/statistics.h"

enum { MAX_AXES = 2, MAX_MEASURES = 8, ENDING_KINDS = END_PANIC + 1 };

/* One choice of a value on each axis. */
typedef struct {
    Scenario *scenario;
    const char *values[MAX_AXES];

    /* Its results. */
    uint64_t endings[ENDING_KINDS]; /* runs, by how they ended */
    int64_t failed_seed;            /* the first on which it failed, if it did */
    uint64_t measured;              /* runs that did not fail: the statistics are theirs */
    Statistics statistics[MAX_MEASURES];
} Variant;

typedef struct {
    Vary axes[MAX_AXES]; /* from --vary, then the lesson's parts if it has several */
    size_t axis_count;
    bool over_parts; /* the last axis is the parts */
    Measure measures[MAX_MEASURES];
    size_t measure_count;
    bool usual_measures; /* no one chose them */
    Variant *variants;   /* the last axis changes fastest */
    size_t variant_count;
    Playlist playlist; /* owns their scenarios */
    Nanos duration;    /* --for, or 0 */
    uint64_t runs;     /* of each variant */
    bool interrupted;  /* and `runs` has been cut to those that every variant had finished */
} Sweep;

/* Loads and checks all that the options ask for. Call sweep_free whatever it returns. */
bool sweep_plan(Sweep *sweep, const Options *options, Problem *problem);
void sweep_free(Sweep *sweep);

typedef struct {
    size_t jobs;          /* threads, the caller's among them */
    uint64_t most_events; /* a run with no duration is taken for endless after this many */
    /* Called often, on the caller's thread; false interrupts the sweep. May be NULL. */
    bool (*go_on)(void *context, uint64_t done, uint64_t total);
    void *context;
} SweepRules;

/* Makes the runs and fills in the results, which do not depend on the number of jobs. A run that
 * fails is a result. The problem is a run that does not end (STATUS_USAGE) or that breaks an
 * invariant (STATUS_FAILED). */
Status sweep_run(Sweep *sweep, const SweepRules *rules, Problem *problem);

static inline bool ending_is_failure(Ending ending)
{
    return ending != END_DONE && ending != END_TIME;
}
