/* Real Go: builds one binary that holds many scenarios' programs, and runs them. Failures are
 * fatal. */
#pragma once

#include "tests/conformance/log.h"

typedef struct {
    char binary[MAX_TEXT];
    char version[MAX_NAME]; /* as Go gives it: "go1.26.3" */
} Twin;

/* `folder` already holds a copy of go/. */
Twin twin_build(const char *go, const char *folder, Scenario *const *scenarios, size_t count);

/* Runs a scenario's program in a process of its own, with the collector off. */
Log twin_run(const Twin *twin, const Scenario *scenario);
