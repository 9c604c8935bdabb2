/* --record, for any subcommand that takes it. */
#pragma once

#include "app/cli/options.h"
#include "engine/record/recorder.h"

/* Opens the file that the options name, or gives NULL if they name none. */
bool record_option_open(const Options *options, Recorder **recorder, Problem *problem);

/* Finishes the recording, if there is one, and prints what went wrong. Returns the run's status,
 * which a failed recording makes STATUS_FAILED. A run that was refused leaves no file. */
Status record_option_close(Recorder *recorder, Status status);
