/* The user's Go, and whether the probe can go into it. Each refusal names the way out. */
#pragma once

#include "engine/base/problem.h"
#include "engine/base/xdg.h"

#define TRIED_GOS "Go 1.24 to 1.26"

typedef struct {
    char root[MAX_PATH];
    char name[MAX_NAME]; /* "Go 1.26.1" */
    bool untried;        /* it is newer than TRIED_GOS */
} Toolchain;

/* The command whose output toolchain_read takes. It ends with NULL. */
extern const char *const TOOLCHAIN_QUESTION[];

bool toolchain_check_system(Problem *problem);
bool toolchain_read(Toolchain *toolchain, const char *answer, Problem *problem);

/* These set the problem and return false: no `go` can be run; the probe does not fit this one. */
bool toolchain_refuse_absence(Problem *problem);
bool toolchain_refuse_misfit(const Toolchain *toolchain, Problem *problem);
