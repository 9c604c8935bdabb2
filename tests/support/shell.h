/* The least that a shell does for a foreground job. The kernel discards SIGTSTP unless the job has
 * a parent in its own session. */
#pragma once

#include "tests/support/pty.h"

/* For a new child process: leads a session on `terminal` and runs the program there. Writes its pid
 * to `reports`, then each of its wait statuses, all as ints. */
_Noreturn void shell_run(int terminal, const char *home, const PtyOptions *options, int reports);
