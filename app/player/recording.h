/* The source that replays a recording. A player on it shows the session as it was presented, unless
 * its options say `explore` or the recording was made with no screen. */
#pragma once

#include "app/source/source.h"

/* NULL and the problem if the file cannot be replayed at all. If only a part of it can,
 * tape_warning(source->tape) says so. */
Source *recording_open(const char *path, Problem *problem);
