/* Running without a screen: the same engine and model, written out as text or JSON. */
#pragma once

#include "app/lessons/playlist.h"

/* Plays the playlist, which it takes over and frees, to standard output in the options' format.
 * Prints its own errors. SIGINT and SIGTERM end the run as `quit` while it lasts. */
Status headless_run(Playlist *playlist, const Options *options);
