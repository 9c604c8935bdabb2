/* The exact order in which goroutines print, in Go and in lockstep. */
#pragma once

#include <stdio.h>

#include "tests/conformance/twin.h"

/* Prints each named case side by side, and each generated one that differs or if `show_all`; then
 * the totals. If `record` is set, Go's orders go there, a line each. Returns whether all agree. */
bool orders_compare(const Twin *twin, Scenario *const *scenarios, size_t count, bool show_all,
                    FILE *record);
