/* An export of a real Go program: one that is run for it, or its log or trace. */
#pragma once

#include "app/cli/options.h"
#include "app/cli/progress.h"
#include "app/source/source.h"

/* Whether the operands name such a thing, and no scenario. */
bool go_program_is_named(const Options *options);

/* Watches it to its end, and returns a tape of that, or NULL and the problem. */
Tape *go_program_record(const Options *options, Progress *progress, Problem *problem);
