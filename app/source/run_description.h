/* What a tape remembers of each run, beyond its events: the text of an ENTRY_RUN. */
#pragma once

#include "app/lessons/playlist.h"
#include "app/source/source.h"

/* Describes the run that a source is starting. The caller frees the text. */
char *run_describe(const Source *source);

typedef struct {
    Scenario *scenario; /* NULL if the run had none, or this version cannot load it */
    size_t run, runs;
    Nanos duration;
} DescribedRun;

/* The description need not be trusted. The caller frees the scenario. */
DescribedRun run_load(const char *description);

/* Loads every part of the run's scenario, so that its `part` is its place in the playlist. */
bool run_load_parts(const char *description, Playlist *playlist, Problem *problem);
