/* What differs from run to run, as distributions: in Go, in lockstep and on the live clock. */
#pragma once

#include "tests/conformance/twin.h"

/* The case of each experiment, for case_load; NULL past the last. */
const char *timings_case(size_t index);

/* Takes the scenarios of those cases, in order, and prints a table in Markdown. */
void timings_compare(const Twin *twin, Scenario *const *scenarios, int32_t runs);
