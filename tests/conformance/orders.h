/* The exact order in which goroutines print, in Go and in lockstep. */
#pragma once

#include <stdio.h>

#include "tests/conformance/go_binary.h"

/* Prints each named case side by side, and each generated one that differs or if `show_all`; then
 * the totals. If `record` is set, Go's orders go there, a line each. Returns whether all agree. */
bool orders_compare(const GoBinary *go_binary, Scenario *const *scenarios, size_t count,
                    bool show_all, FILE *record);
