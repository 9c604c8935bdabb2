/* The figures of one run, or of one part of a lesson. engine/report/summary.h names them. */
#pragma once

#include "engine/model/model.h"

typedef struct {
    Nanos p50, p99, max, mean;
} Spread;

typedef struct {
    char name[MAX_NAME];
    uint64_t created, finished, runs;
    uint64_t found;        /* in a real program: there were these too, besides those created */
    uint64_t waits, lives; /* how many went into each Spread */
    Spread wait, life;
    Nanos starved; /* see model_starved */
    Nanos blocked; /* parked on channels and mutexes, in all, with the waits that are still open */
} FuncSummary;

struct Summary {
    char scenario[MAX_TEXT], part[MAX_NAME];
    char ended[MAX_NAME]; /* "done", ...; "running" before the end */
    Settings settings;
    Nanos elapsed;
    Totals totals;
    uint64_t alive, waiting, queued, running, threads;
    uint64_t peak_alive, peak_global, peak_threads;
    Nanos busy;         /* summed over the Ps */
    double utilisation; /* busy, as a share of all the Ps' time */
    /* Observed and exact. With no roll yet they are 0 and the odds of the current rules. */
    double pass_rate, pass_odds, search_rate, search_odds;
    uint64_t gc_cycles, pauses; /* with those that are under way, here and in totals.throttled */
    Nanos pause_time, longest_pause;
    bool distorted; /* see model_is_distorted */
    Spread wait;    /* over all functions */
    Score score;
    FuncSummary *funcs;
    size_t func_count;

    /* Of a real program. Ask summary_knows before showing any figure of one. */
    bool is_watched;
    uint32_t knows;
    char source[MAX_NAME];
    WatchedTotals watched;
};

/* The run as it stands at `now`. Release it with summary_free. */
Summary summary_of(const Model *model, Nanos now);
void summary_free(Summary *summary);
