/* Makes a job's files. */
#pragma once

#include "app/export/job.h"
#include "app/export/subject.h"
#include "app/cli/progress.h"

/* What is exported. Each of the calls starts it afresh. */
typedef struct {
    Subject *(*subject)(void *context, const Theme *theme);
    void *context;
    bool finite;   /* it is known to end */
    bool recorded; /* so it takes no --do */
} Material;

/* Writes a film, a still or a still for each cue, and names each file on stdout. It prints its own
 * warnings; unless all is fine, the problem says what is not. */
Status studio_make(Job *job, const Material *material, Progress *progress, Problem *problem);

/* For whatever writes a job's file. */
void studio_warn(Progress *progress, const char *format, ...) PRINTF_LIKE(2, 3);
void studio_announce(Progress *progress, const char *path, const char *about);
