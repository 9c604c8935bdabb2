/* What `run` was asked to play: each part of each lesson or file, loaded and checked. */
#pragma once

#include "app/cli/options.h"
#include "engine/scenario/scenario.h"

typedef struct {
    Scenario **runs; /* in order, each with its seed set; a lesson's parts share one */
    size_t count;
    bool borrowed;      /* a copy of another, which owns the runs */
    bool takes_go;      /* playlist_add refuses a Go file otherwise */
    Mistakes *mistakes; /* for playlist_add to pass on to the loader, or NULL */
} Playlist;

/* Loads the lessons or files named, or the demo if there are none, with the options' settings,
 * lines and part. Returns false and the problem, with nothing to free, if any of it is bad. */
bool playlist_load(Playlist *playlist, const char *const *names, size_t count,
                   const Options *options, Problem *problem);
void playlist_free(Playlist *playlist);

/* Adds the runs of a text that has been read already. Free the playlist whatever this returns. */
bool playlist_add(Playlist *playlist, const ScenarioSource *source, const Options *options,
                  Problem *problem);

/* Whether the command line gives this setting. */
bool playlist_is_given(const Options *options, SettingId id);
