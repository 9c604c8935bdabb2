/* The interactive program: a player on a terminal. */
#pragma once

#include "app/playlist.h"

/* Plays the playlist, which it takes over and frees, until the user quits. Prints its own errors.
 */
Status dashboard_run(Playlist *playlist, const Options *options);
