/* Real Go: builds one binary that holds many scenarios' programs, and runs them. Failures are
 * fatal. */
#pragma once

#include "tests/conformance/log.h"

typedef struct {
    char binary[MAX_TEXT];
    char version[MAX_NAME]; /* as Go gives it: "go1.26.3" */
} GoBinary;

/* `folder` already holds a copy of go/. */
GoBinary go_binary_build(const char *go, const char *folder, Scenario *const *scenarios,
                         size_t count);

/* Runs a scenario's program in a process of its own, with the collector off. */
Log go_binary_run(const GoBinary *go_binary, const Scenario *scenario);
