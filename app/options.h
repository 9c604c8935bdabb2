/* The command line, parsed. The strings point into argv or belong to the Options. */
#pragma once

#include "engine/base/nanos.h"
#include "engine/base/problem.h"

typedef enum { STATUS_FINE = 0, STATUS_FAILED = 1, STATUS_USAGE = 2 } Status;
typedef enum { FORMAT_TEXT, FORMAT_JSON, FORMAT_EVENTS, FORMAT_LOG, FORMAT_CSV } Format;

typedef struct {
    const char **items;
    size_t count;
} Words;

typedef struct {
    Words operands;
    Words sets;  /* "KEY=VALUE", from --set and from --procs, --seed, --speed, --live, --lockstep */
    Words lines; /* --do */
    const char *part, *theme; /* or NULL */
    Nanos duration;           /* --for, or 0 */
    Format format;
    bool headless, paused, ascii;
} Options;
