/* What differs from run to run, as distributions: in Go, in lockstep and on the live clock. */
#pragma once

#include "tests/conformance/go_binary.h"

/* The case of each experiment, for case_load; NULL past the last. */
const char *timings_case(size_t index);

/* Takes the scenarios of those cases, in order, and prints a table in Markdown. */
void timings_compare(const GoBinary *go_binary, Scenario *const *scenarios, int32_t runs);
