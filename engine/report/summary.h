/* The figures of one run, or of one part of a lesson, and the table that names them. */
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
    Spread wait; /* over all functions */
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

typedef enum {
    FIGURE_COUNT,   /* uint64_t */
    FIGURE_TIME,    /* Nanos */
    FIGURE_SHARE,   /* double, from 0 to 1 */
    FIGURE_WORD,    /* char[] */
    FIGURE_FACES,   /* uint64_t[DIE_FACES] */
    FIGURE_SETTING, /* the offset is a SettingId */
} FigureType;

/* One figure: its path in the JSON summary, and where it is in a Summary or a FuncSummary. */
typedef struct {
    const char *path; /* "steals.attempts"; NULL ends a table */
    FigureType type;
    size_t offset;
} Figure;

/* With each setting under "settings.", and func_figures under "funcs.NAME.", these are the whole
 * JSON summary and all the figures that a caption may use. */
extern const Figure run_figures[];
extern const Figure func_figures[];

/* A real program's summary has these too. */
extern const Figure watched_figures[];

/* Whether the source shows the figure with this path. The engine shows all. */
bool summary_knows(const Summary *summary, const char *path);
bool summary_knows_of_func(const Summary *summary, const FuncSummary *func, const char *path);

/* For summary_of. */
void summary_add_watched(Summary *summary, const Model *model);

/* Where the figure is in `record`, the Summary or FuncSummary of its table. */
static inline const void *figure_in(const Figure *figure, const void *record)
{
    return (const char *)record + figure->offset;
}
