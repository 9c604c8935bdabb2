/* Rewrites a screen track to follow a script. */
#pragma once

#include "app/player/script.h"

/* Returns a new tape with the track and its marks. `was` is the script that `track` follows, and
 * `recording` has the marks' exact places. */
Tape *track_edit(Tape *track, const Script *was, const Script *wanted, const Tape *recording);
