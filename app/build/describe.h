/* The program that writes the man page and the completions while gmpscope is built. It copies a
 * template, and puts what the tables say in place of each @MARKER@. */
#pragma once

#include "app/commands/subcommand.h"

typedef struct {
    const char *name; /* "@FLAGS@"; NULL ends a list */
    void (*print)(void);
} Marker;

extern const Marker MANUAL_MARKERS[], COMPLETION_MARKERS[];
