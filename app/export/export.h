/* Makes a job's files. */
#pragma once

#include "app/cli/progress.h"
#include "app/export/job.h"
#include "app/player/screen.h"

/* Makes a screen for what is exported, afresh: the same calls must give the same frames. */
typedef Screen *ScreenMaker(void *context, const ScreenOptions *options);

/* Writes a film, a still or a still for each cue, and names each file on stdout. It prints its own
 * warnings; unless all is fine, the problem says what is not. */
Status export_frames(Job *job, ScreenMaker *make, void *context, Progress *progress,
                     Problem *problem);

/* For whatever writes a job's file. */
void export_warn(Progress *progress, const char *format, ...) PRINTF_LIKE(2, 3);
void export_warn_of_wait(Progress *progress, const Model *model, Nanos t);
void export_announce(Progress *progress, const char *path, const char *about);
