/* The guard against runs that never end, for outputs that no one is there to stop. */
#pragma once

#include "app/source/source.h"

/* A run with no --for is taken to be endless after so many events. */
enum { ENDLESS_EVENTS = 20000000 };

/* Whether the source has nothing that bounds it: neither --for nor the end of a tape. */
bool endless_is_possible(const Source *source);

/* Whether it has gone past `most` events, and has no bound. */
bool endless_is_reached(const Source *source, uint64_t most);

/* Says so, with what to do about it. Returns false. */
bool endless_refuse(const char *file, uint64_t most, Problem *problem);

/* Whether the text itself shows it: a `repeat forever`, or an `every` on the engine with no end. */
bool endless_by_design(const Scenario *scenario);

/* Counts the restarts that cues ask for. A zeroed one has seen none. */
typedef struct {
    Nanos since; /* wall time */
    uint32_t count;
} RestartCount;

/* Counts one more. False and the problem if they come faster than anyone could watch. */
bool endless_allows_restart(RestartCount *restarts, Nanos wall, Problem *problem);
