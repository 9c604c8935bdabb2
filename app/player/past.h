/* The past. All that the playhead passes goes on a tape. To go back, the player puts its source,
 * model and script aside and takes a source that reads the tape, so that pacing, steps and dwells
 * work there just as they do in the present. A replay is a player that is always in the past. */
#pragma once

#include "app/source/run_description.h"
#include "app/player/player.h"
#include "app/player/script.h"
#include "engine/record/moment.h"

typedef struct {
    Source source; /* the player's, while it is in the past */
    Tape *tape;    /* the session's own, or the recording's */
    Moment moment; /* its model is the player's then */
    Spot tip;      /* where the branch being read ends */
    RecalledAct act;
    uint64_t act_position; /* of the aside that `act` came from */
    Cue cue;               /* stands for the one that a recalled line came from */
    bool lingered;         /* on the result of the run that has just ended */
    bool visited;          /* since the clock last ran in the present: the scrub bar stays up */
    bool foreign;          /* cues may come from a recording, and are not to be trusted */
    uint64_t source_since; /* the position at which the present's source began */
    Recorder *recorder;    /* until it has failed, and the user has been told */
    Theme own_theme;       /* the one that no cue chose */
    const char *mark_names[MAX_MARKS + 3]; /* for completion */

    struct {
        Source *source; /* NULL unless the player is in the past */
        Model *model;
        Script script;
        Nanos now;
        bool asking, opening;
        uint32_t unanswered;
    } present;
} Past;

/* --- past.c --- */

void past_begin(Player *player, const PlayerOptions *options);
void past_end(Player *player);

/* Says so, once, if the recording has stopped. */
void past_watch_recorder(Player *player);

bool past_is_showing(const Player *player);
bool past_is_replay(const Player *player);

/* Whether a replay has nothing more to play. */
bool past_is_spent(const Player *player);

/* Whether a caption is still to come, now or once the present is reached. */
bool past_has_captions_ahead(const Player *player);

/* Where the playhead is on the tape, and the props there. */
Spot past_here(const Player *player);
const ActiveCues *past_props(const Player *player);

/* Moves the playhead and the model alone, as moment_seek does. */
bool past_move(Player *player, Spot tip, Spot goal);

/* Takes up the source, the model and the script that were put aside. */
void past_return(Player *player);

/* Before the source is freed for another: returns from the past, and lets go of a recording. */
void past_leave_source(Player *player);

/* The player calls these as it folds an event, and as it takes a line from its script. */
void past_note_event(Player *player, const Event *event);
void past_note_cue(Player *player, const ScriptLine *line);

/* Deals with what is next on the tape, if that is due by `until` and is no event: a cue, another
 * run, or the present. Returns whether it did. */
bool past_recall(Player *player, Nanos until);

/* Passes the cues that belong to the event just passed, without carrying them out. */
void past_pass_cues(Player *player, bool captions_too);

/* Puts the next such cue in line instead. */
void past_recall_cues(Player *player, bool also_before);

/* --- look.c --- */

/* What cues have made of the screen by some moment. */
typedef struct {
    ViewState view;
    char theme[MAX_TEXT]; /* "" if none chose one */
    bool view_by_cue, asking;
} CuedLook;

/* Whether a recalled cue of this kind is carried out again: it must only change the screen. */
bool look_recalls(CommandKind kind);

/* For the place where the playhead is. */
void look_find(const Player *player, CuedLook *look);

/* After a jump: changes what the cues in between would have, and leaves the user's own choices. */
void look_restore(Player *player, const CuedLook *before);

/* Whether a name is that of a theme, and so no path. */
bool look_is_theme_name(const char *name);

/* --- travel.c --- */

/* Carries out back, previous, seek, fork or save. */
bool travel_command(Player *player, const Command *command, Problem *problem);

/* Goes to a place on the latest branch, which may be the present, and pauses there. */
bool travel_to(Player *player, Spot goal, Problem *problem);

/* Before a command that only the present can take. */
bool travel_to_present(Player *player, const Command *command, Problem *problem);

/* Fills in the view's scrub bar. */
void travel_describe(Player *player);

/* --- fork.c --- */

bool fork_is_possible(const Player *player);
bool fork_here(Player *player, Problem *problem);
