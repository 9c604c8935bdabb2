/* A progress bar that takes one line of a terminal, and leaves no trace. */
#pragma once

#include "app/cli/page.h"

typedef struct {
    Page page;
    bool wanted, shown;
    Nanos started, drawn; /* wall times */
} Progress;

/* It stays silent unless the stream is a terminal. */
Progress progress_start(FILE *stream, bool ascii);

/* Draws it, at most ten times a second, as "3 of 8 runs". A total of 0 is not known. */
void progress_show(Progress *progress, uint64_t done, uint64_t total, const char *units);
void progress_end(Progress *progress);
