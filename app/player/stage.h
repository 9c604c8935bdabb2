/* The source that plays a playlist on engines, one act at a time. */
#pragma once

#include "app/player/source.h"
#include "app/playlist.h"

/* Takes over the playlist, and starts its first act at `epoch`. Each run ends after `duration`,
 * unless that is 0. */
Source *stage_new(Playlist playlist, Nanos duration, Nanos epoch);
