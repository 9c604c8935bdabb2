/* Notices that the file of the lesson on screen has been saved, and loads it again. */
#pragma once

#include "app/lessons/playlist.h"

typedef struct {
    const Options *options; /* that the playlist was loaded with; NULL never reloads */
    char opened[MAX_TEXT];  /* what `open` has put in place of their names, or "" */

    /* Its own. */
    Nanos due;             /* wall time */
    uint64_t seen, loaded; /* the file's stamp at the last look, and at the last loading */
} Reload;

/* Looks at the file, if that is due. True once it has changed and then stood still, since editors
 * may write in several steps. `due` is then the time of the next look, or NEVER. */
bool reload_is_wanted(Reload *reload, const Scenario *shown, Nanos wall);

/* Loads the whole playlist again, on the seed of the run on screen. If that fails, it writes the
 * mistake and its line. */
bool reload_playlist(const Reload *reload, const Scenario *shown, Playlist *playlist,
                     Text *mistake);
