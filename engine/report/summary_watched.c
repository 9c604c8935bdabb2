/* Which figures a real Go program shows, and those that only it has. */
#include <string.h>

#include "engine/report/summary.h"

/* clang-format off */
#define WATCH(path, type, member) {"watch." path, FIGURE_##type, offsetof(Summary, watched.member)}
/* clang-format on */

const Figure watched_figures[] = {
    {"watch.source", FIGURE_WORD, offsetof(Summary, source)},
    WATCH("samples", COUNT, samples),
    WATCH("torn", COUNT, torn),
    WATCH("output_lines", COUNT, output_lines),
    WATCH("goroutines_found", COUNT, found),
    WATCH("local_peak", COUNT, peak_local),
    WATCH("gc.cycles", COUNT, gc_cycles),
    WATCH("gc.mark_ns", TIME, mark_time),
    WATCH("pauses.count", COUNT, pauses),
    WATCH("pauses.total_ns", TIME, pause_time),
    WATCH("pauses.max_ns", TIME, longest_pause),
    {0},
};

enum { ALWAYS = 0 };

/* A figure is known if the source shows any of what its first row needs. One with no row is not. */
static const struct {
    const char *start; /* of its path */
    uint32_t needs;
} NEEDS[] = {
    {"scenario", ALWAYS},
    {"part", ALWAYS},
    {"ended", ALWAYS},
    {"procs", KNOWS_SAMPLES | KNOWS_CHANGES},
    {"elapsed_ns", KNOWS_TIME},
    {"goroutines.created", KNOWS_CHANGES},
    {"goroutines.finished", KNOWS_CHANGES},
    {"goroutines.", KNOWS_STATES},
    {"threads.created", KNOWS_CHANGES},
    {"threads.peak", KNOWS_SAMPLES | KNOWS_CHANGES},
    {"steals.succeeded", KNOWS_ROLLS},
    {"dice.rolls", KNOWS_ROLLS},
    {"dice.failed", KNOWS_ROLLS},
    {"dice.stole", KNOWS_ROLLS},
    {"dice.faces", KNOWS_ROLLS},
    {"global.peak", KNOWS_SAMPLES},
    {"preemptions", KNOWS_CHANGES},
    {"syscalls", KNOWS_CHANGES},
    {"handoffs", KNOWS_CHANGES},
    {"busy_ns", KNOWS_CHANGES},
    {"wasted_ns", KNOWS_CHANGES},
    {"utilisation", KNOWS_CHANGES},
    {"wait_ns.", KNOWS_CHANGES},
    {"funcs", KNOWS_CHANGES},
    {"watch.samples", KNOWS_SAMPLES},
    {"watch.local_peak", KNOWS_SAMPLES},
    {"watch.torn", KNOWS_OUTPUT},
    {"watch.output_lines", KNOWS_OUTPUT},
    {"watch.goroutines_found", KNOWS_STATES},
    {"watch.gc.", KNOWS_CHANGES},
    {"watch.pauses.", KNOWS_CHANGES},
    {"watch.source", ALWAYS},
};

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

bool summary_knows(const Summary *summary, const char *path)
{
    for (size_t i = 0; summary->is_watched && i < COUNT_OF(NEEDS); i++) {
        if (starts_with(path, NEEDS[i].start)) {
            return NEEDS[i].needs == ALWAYS || (summary->knows & NEEDS[i].needs) != 0;
        }
    }
    return !summary->is_watched;
}

bool summary_knows_of_func(const Summary *summary, const FuncSummary *func, const char *path)
{
    return !summary->is_watched || !((starts_with(path, "wait_ns.") && func->waits == 0) ||
                                     (starts_with(path, "life_ns.") && func->lives == 0));
}

void summary_add_watched(Summary *summary, const Model *model)
{
    const Watched *watched = &model->watched;
    summary->is_watched = true;
    summary->knows = watched->knows;
    summary->watched = watched->totals;
    text_copy(summary->source, sizeof summary->source, watched->what);
    summary->totals.created -= watched->totals.found;
    summary->threads = watched->totals.threads;
    if (watched->knows & KNOWS_SAMPLES) {
        summary->peak_threads = watched->totals.peak_threads;
    }
}
