/* Feeds a trace, between a job's moments, from a playlist or a recording. A trace has no screen,
 * so this needs no player and goes flat out. */
#pragma once

#include "app/export/job.h"
#include "app/source/source.h"
#include "app/cli/progress.h"
#include "engine/record/tape.h"

/* Each writes the job's file and names it on stdout; unless all is fine, the problem says what is
 * not. The source or the tape stays the caller's. */
Status tracer_run_source(Job *job, Source *source, bool finite, Progress *progress,
                         Problem *problem);
Status tracer_run_tape(Job *job, Tape *tape, Progress *progress, Problem *problem);
