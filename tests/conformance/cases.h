/* The scenarios that Go and the engine are both given. Failures are fatal. */
#pragma once

#include "engine/scenario/scenario.h"

#define RECORDED_ORDERS "tests/conformance/orders.txt"

/* Loads "PATH[ KEY=VALUE...]" or, if it is a number, the scenario generated from that seed. The key
 * "part" picks a part. */
Scenario *case_load(const char *name);

/* A program for one P, made up from the seed. Changing how means recording the orders again. */
void case_generate(Text *out, uint64_t seed);
