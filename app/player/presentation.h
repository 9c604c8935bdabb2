/* The show: what the audience saw, and when by the wall clock. It is written down as changes of
 * state, not as the commands behind them, so a replay looks the same whatever a later version
 * makes of pacing, and has nothing in it that could be run. */
#pragma once

#include "app/player/player.h"
#include "engine/record/reader.h"

typedef struct {
    /* Writing. */
    Nanos began, written_at; /* wall */
    uint64_t keyframes;      /* the tape's count when all of the state was last written */
    uint64_t marks_made;     /* likewise, when its marks were */
    bool primed;
    ViewState view; /* as last written */
    char theme[MAX_NAME];

    /* Presenting. */
    bool presenting, halted, finished, keep_theme;
    Reader reader;
    Nanos clock;       /* on the show's own time */
    Nanos pressed_end; /* likewise */
    size_t
        marks_passed; /* the tape's first so many: they are in the order in which they were set */

    /* Both: as last written or read. */
    uint64_t position, spotlit;
} Show;

void show_begin(Player *player, const PlayerOptions *options);
void show_begin_afresh(Player *player);
void show_end(Player *player);

/* Writes what has changed. While only the playhead and the animation move, and more will come
 * `soon`, it writes no more often than a screen would show. */
void show_write(Player *player, bool soon);

/* Writes a key and the command that it stood for, or the prompt's line as it is typed. */
void show_write_key(Player *player, const char *key, const char *command);

/* In place of player_update, while `presenting`. */
Nanos show_present(Player *player, Nanos wall);

/* Hurries the presentation on, or starts it again, to where it first came to that place. */
void show_skip_to(Player *player, Spot spot);

/* Sees each typed command first, while `presenting`. Returns true if it has dealt with it; most end
 * the presentation, and leave the user to explore from there. */
bool show_intercept(Player *player, const Command *command);
void show_leave(Player *player);
