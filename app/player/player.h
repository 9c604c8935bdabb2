/* The player: it owns the playhead, the pacing, the captions and the prompt, and fills in the
 * ViewState. It knows no terminal and reads no clock: it is handed the wall time, so that the
 * dashboard, an export and a test all drive the same one. */
#pragma once

#include "app/source/source.h"
#include "views/view.h"

typedef struct Player Player;

typedef struct {
    Theme theme;
    bool paused;
    bool unattended;    /* no one will press a key: a question goes on by itself once it is read */
    const Grid *screen; /* tells `shot` the screen's size; or NULL */
    const Settings *defaults; /* for lessons opened later, or NULL; they outlive the player */
    Recorder *recorder;   /* gets all that happens, or NULL; close it after the player is freed */
    size_t history_bytes; /* 0 for HISTORY_BYTES */
    bool explore;         /* a recording is not shown as it was presented, but paced afresh */
    bool keep_theme;      /* nor in the presenter's theme */
    bool greet;           /* tell a newcomer what the letters mean */
} PlayerOptions;

/* Takes over the source. */
Player *player_new(Source *source, const PlayerOptions *options, Nanos wall);
void player_free(Player *player);

/* Moves the playhead on to this wall time, with a bounded amount of work. Returns the wall time at
 * which it next has something to do: `wall` itself if it is not done, and NEVER if only input can
 * change anything. */
Nanos player_update(Player *player, Nanos wall);

/* Stops the source's clock until the next update, which does not count the time in between. */
void player_suspend(Player *player);

/* Keeps the playhead from passing this engine time, where it can; NEVER lets it go on. */
void player_stop_at(Player *player, Nanos t);

/* Input. It takes effect at the wall time of the latest update. */
void player_key(Player *player, const char *key);
void player_paste(Player *player, const char *text);
void player_act(Player *player, const char *hotspot_action);

/* Carries out a command line as if it were typed. */
bool player_do(Player *player, const char *line, Problem *problem);

/* Goes there, or as near as the history reaches, and plays on from there unless it is paused. A
 * presentation goes to where it first came to that place. Unlike that of `seek`, the time is the
 * events' own, which goes on rising from one run to the next. */
bool player_seek(Player *player, Spot spot, Problem *problem);

/* Ends a presentation at exactly that time, which its frames may have hurried past. */
void player_pin(Player *player, Nanos t);

typedef enum { MARK_AHEAD, MARK_PASSED, MARK_DROPPED /* by a fork */ } MarkState;

/* Of the tape's mark with that index. A presentation passes a mark when the presenter set it. */
MarkState player_mark_state(const Player *player, size_t index);

void player_draw(const Player *player, Grid *grid);

const Model *player_model(const Player *player);
const ViewState *player_view(const Player *player);
const Theme *player_theme(const Player *player);
const Tape *player_tape(const Player *player);

/* Whether `quit` was given. */
bool player_has_quit(const Player *player);

/* Whether the last run has ended and its captions have been read. */
bool player_is_finished(const Player *player);
