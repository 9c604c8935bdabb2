/* Builds a Go program with the probe in it, through an overlay on the user's own Go. All that it
 * writes is in gmpscope's cache and in Go's. It never waits, so a screen can go on meanwhile. */
#pragma once

#include "app/cli/options.h"
#include "engine/base/xdg.h"

typedef struct {
    Words operands;  /* files, a package, or a built-in example */
    Words arguments; /* the program's own */
    bool tests;
} GoTarget;

typedef struct {
    char name[MAX_TEXT];   /* for people */
    char go[MAX_NAME];     /* "Go 1.26.1" */
    bool untried;          /* that Go is newer than any that the probe is known to fit */
    char folder[MAX_PATH]; /* to run it in, or "" */
    char **arguments;      /* its path first; ends with NULL */
} Executable;

void executable_free(Executable *executable);

typedef struct Build Build;
typedef enum { BUILD_UNDER_WAY, BUILD_DONE, BUILD_FAILED } BuildState;

/* It copies the target. */
Build *build_start(const GoTarget *target);

/* Stops it, if it is under way. */
void build_free(Build *build);

/* Does what can be done within `patience`. Once it is done, the caller owns the executable. */
BuildState build_poll(Build *build, Nanos patience, Executable *executable, Problem *problem);

/* How many packages have been compiled, and whether the probe is new to this Go, which takes long.
 */
uint64_t build_progress(const Build *build);
bool build_is_first(const Build *build);

/* After a failure: what Go's tools said, in printable lines. */
const char *build_complaints(const Build *build);
