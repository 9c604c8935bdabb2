/* What to run so that the user's program, and not Go's toolchain, reports its scheduler. */
#pragma once

#include "app/cli/options.h"

/* Under `go run` and `go test` the program's stderr is this descriptor, which leads straight to us:
 * `go test` would hold back what it writes to its own. A low one would not last: while Go starts a
 * process, it uses the descriptors just above those that it passes on as scratch. */
enum { DIRECT_STDERR = 199 };

/* A descriptor of ours, and the number that the program finds it under; none if that is 0. */
typedef struct {
    int ours, theirs;
} Passed;

typedef struct {
    char **arguments;     /* ends with NULL */
    const char *variable; /* to set in its environment, or NULL */
    char *value;
    bool through_go;

    /* Borrowed; each may be zero. */
    const char *const *settings; /* more for its environment, as "NAME=value"; ends with NULL */
    const char *folder;          /* to run it in */
    Passed passed;
} Launch;

/* `godebug` is the user's own GODEBUG or NULL; `every` is the time between samples, or 0 for the
 * user's own schedtrace or else the usual. */
Launch launch_plan(const Words *command, const char *godebug, Nanos every);
void launch_free(Launch *launch);

/* Whether the file that the name finds on the PATH was built by Go. */
bool launch_is_go_binary(const char *name);
