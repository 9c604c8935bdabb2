/* An export of a real Go program: one that is run for it, or its log or trace. */
#pragma once

#include "app/cli/options.h"
#include "app/cli/progress.h"
#include "app/watch/watch.h"

/* Whether the operands name something for `watch`, and no scenario. */
bool go_program_is_named(const Options *options);

/* Reads the source to its end and frees it, which fills in its outcome. Returns a tape of that, or
 * NULL and the problem. */
Tape *go_program_record(Source *source, const WatchOutcome *outcome, Progress *progress,
                        Problem *problem);
