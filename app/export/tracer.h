/* The sink that feeds a trace, between a job's moments. */
#pragma once

#include "app/cli/progress.h"
#include "app/export/job.h"
#include "app/source/source.h"

/* Writes the job's file and names it on stdout; unless all is fine, the problem says what is not.
 * It frees the source. */
Status tracer_run(Job *job, Source *source, Progress *progress, Problem *problem);
