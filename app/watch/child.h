/* The watched program. It runs under a supervisor, a small process of ours, which ends it and all
 * that it started once we have gone, however we went. They have no controlling terminal, so what
 * the program writes can only come through our pipes. */
#pragma once

#include <sys/types.h>

#include "app/watch/launch.h"

typedef struct {
    pid_t supervisor;
    int output, errors; /* its stdout and stderr */
    int ended;          /* readable once it has ended */
    int control;        /* takes signals to pass on; closing it ends the program */
} Child;

typedef struct {
    int status;   /* as wait gives it */
    bool stopped; /* it was still running when child_stop was called */
} ChildEnd;

/* No other thread may be changing the environment. Without `shares_stdin` the program reads
 * /dev/null. */
bool child_start(Child *child, const Launch *launch, bool shares_stdin, Problem *problem);

/* Sends the signal to the program's group, and kills it if it is still there two seconds later. */
void child_stop(const Child *child, int signal);

/* Waits until it has ended and nothing of it is left, and closes all. Call it once. */
ChildEnd child_wait(Child *child);
