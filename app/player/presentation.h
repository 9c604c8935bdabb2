/* The screen that replays a recording as it was presented, from its screen track. Most commands
 * leave its script, and hand the same state to a player with which to explore until `rejoin`. */
#pragma once

#include "app/player/screen.h"

/* Takes over the source. It is a presentation for a recording, and else a player. */
Screen *presentation_or_player(Source *source, const ScreenOptions *options, Nanos wall);
