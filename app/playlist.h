/* What `run` was asked to play: each part of each lesson or file, loaded and checked. */
#pragma once

#include "app/options.h"
#include "engine/scenario/scenario.h"

typedef struct {
    Scenario **acts; /* in order, each with its seed set; a lesson's parts share one */
    size_t count;
} Playlist;

/* Loads the lessons or files named, or the demo if there are none, with the options' settings,
 * lines and part. Returns false and the problem, with nothing to free, if any of it is bad. */
bool playlist_load(Playlist *playlist, const char *const *names, size_t count,
                   const Options *options, Problem *problem);
void playlist_free(Playlist *playlist);
