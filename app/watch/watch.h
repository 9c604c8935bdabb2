/* A real Go program as a source of events: one that we start, or what one wrote to a file or pipe.
 */
#pragma once

#include "app/cli/options.h"
#include "app/source/source.h"

/* How it went, filled in when the source is freed. */
typedef struct {
    int status;      /* to exit with: a Status, or the program's own */
    Problem problem; /* each has an empty message if there is none */
    Problem warning;
} WatchOutcome;

/* Opens what the options name, and waits until it has an event. Returns NULL and the problem if it
 * never will. The options and the outcome must outlive the source. */
Source *watch_open(const Options *options, WatchOutcome *outcome, Problem *problem);
