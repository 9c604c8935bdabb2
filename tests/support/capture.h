/* Runs shell commands with the real binary, and captures what they print. */
#pragma once

typedef struct {
    int status; /* -1 if a signal ended it */
    char out[1 << 14], err[1 << 12];
} Result;

/* Runs the command in an empty folder, which is also HOME, with the binary as `gmpscope` and as
 * $binary. The result is valid until the next call. */
const Result *shell(const char *command);

/* The same, for a command that must succeed and print no error. */
const char *output_of(const char *command);

/* Skips the test if the program is not on the PATH; but fails it if CI is set, as .ci/run does. */
void skip_without(const char *tool);
