/* What the model keeps of a real Go program, beyond what it keeps of the engine. A real program
 * shows only part of itself, and `knows` says which. */
#pragma once

#include "engine/base/limits.h"
#include "engine/event/event.h"
#include "engine/model/lane.h"

enum { MAX_REASONS = 64, REASON_SIZE = 40 };

/* The latest sample. A figure that it left out is NOT_SAMPLED. */
typedef struct {
    Nanos t;
    uint32_t figures[SAMPLE_FIGURES];
    uint32_t lists[SAMPLE_LISTS][MAX_PROCS];
    bool stopping; /* the world is being stopped, or has stopped */
} Sample;

/* Whether the world is being stopped, and waits for this P. */
static inline bool sample_awaits(const Sample *sample, int32_t p)
{
    return sample->stopping && sample->lists[LIST_STATUSES][p] == SAMPLED_RUNNING;
}

typedef struct {
    char name[REASON_SIZE]; /* in Go's words: "chan receive" */
    uint32_t waiting;       /* goroutines, now */
} Reason;

typedef struct {
    uint64_t samples, torn, dropped_bytes, output_lines;
    uint64_t found; /* goroutines whose creation was not seen; Totals.created includes them */
    uint64_t threads, peak_threads, peak_local;
    uint64_t stopping_samples;
    uint64_t gc_cycles, pauses;
    Nanos mark_time, pause_time, longest_pause; /* of those that have ended */
} WatchedTotals;

typedef struct {
    bool on;             /* false for the engine, which uses only the reasons and the collector */
    uint32_t knows;      /* Knows bits */
    char what[MAX_NAME]; /* "Go 1.26 trace" */
    WatchedTotals totals;
    Sample sample;
    int64_t widest_thread; /* the highest real id */

    Reason reasons[MAX_REASONS];
    uint32_t reason_count;

    /* The DC lies above the one and at or below the other; 0 where there was no such roll. */
    uint32_t highest_failed, lowest_passed;

    bool marking, paused;
    bool all_stopped;  /* in this pause; only the engine tells */
    int32_t paused_by; /* the P that leads this pause, or NO_ID */
    Nanos marking_since, paused_since;
    Lane collector; /* SPAN_RUNNING while it marks; MARK_PAUSE where a SPAN_BLOCKED pause begins */
} Watched;

/* Whether the source shows any of these Knows bits. The engine shows everything. */
static inline bool watched_knows(const Watched *watched, uint32_t any)
{
    return !watched->on || (watched->knows & any) != 0;
}

/* The one DC that fits all the logged rolls, or 0 if several do, or none. */
static inline uint32_t watched_dc(const Watched *watched)
{
    return watched->lowest_passed == watched->highest_failed + 1 ? watched->lowest_passed : 0;
}

/* Go's words for a wait, or "?". */
static inline const char *watched_reason(const Watched *watched, int32_t reason)
{
    return reason >= 0 && (uint32_t)reason < watched->reason_count ? watched->reasons[reason].name
                                                                   : "?";
}
