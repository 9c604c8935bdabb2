/* The interactive program: a player on a terminal. These print their own errors. */
#pragma once

#include "app/source/source.h"
#include "app/lessons/playlist.h"

/* Plays the playlist, which it takes over and frees, until the user quits. */
Status dashboard_run(Playlist *playlist, const Options *options);

/* The same for any source. */
Status dashboard_show(Source *source, const Options *options);
