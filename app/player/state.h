/* The inside of a player, for the files of this folder. */
#pragma once

#include "app/player/pacing.h"
#include "app/player/past.h"
#include "app/player/player.h"
#include "app/player/prompt.h"
#include "app/player/script.h"
#include "app/player/lesson_list.h"
#include "app/player/presentation.h"

/* Something that the playhead hurries towards, whether or not the player is paused. */
typedef enum {
    GOAL_NONE,
    GOAL_EVENT,   /* the next of Goal.event's kind, or of any that is not quiet */
    GOAL_NOTABLE, /* the next notable event */
    GOAL_CAPTION, /* the next caption */
    GOAL_TIME,    /* Goal.give_up */
    GOAL_ANSWER,  /* the engine's answer to a typed command */
} GoalKind;

typedef struct {
    GoalKind kind;
    EventKind event;
    Nanos give_up; /* engine time */
    Nanos set_at;  /* wall time */
} Goal;

struct Player {
    const Settings *defaults;
    Source *source;
    Model *model;
    ViewState view; /* its `now` is the playhead */
    Theme theme;
    bool unattended;
    const Grid *screen;
    Nanos stop_at;

    bool paused, asking, quit;
    bool opening; /* the run's names and settings are still coming */
    Goal goal;
    Nanos target;        /* how far the playhead should have come by now */
    bool behind;         /* it has not, because there was too much to fold */
    Speed source_speed;  /* as last told to a source with its own clock; -1 while it steps */
    uint32_t unanswered; /* commands that are with the engine */
    Problem refusal;     /* the engine's latest; its message is empty if there was none */

    /* Wall times. */
    Nanos wall;
    bool suspended;
    Nanos dwell_end, caption_end, notice_end;
    Nanos animation_start, animation_length;
    Nanos patience_end;    /* unattended: when a question or a pause goes on by itself */
    Nanos next_act_at;     /* 0 unless the next part is about to start by itself */
    Nanos view_kept_until; /* the user is at work in the view, so cues leave it alone */
    bool answered_at_end;  /* a question has followed the end of this run */

    Pacing pacing;
    Script script;
    bool own_speed;   /* the user chose it, so a restart keeps it */
    bool view_by_cue; /* a lesson chose the view, so the next run does not keep it */
    PromptHistory history;
    Past past;
    Show show;
    Shelf shelf;
};

/* --- playhead.c --- */

typedef enum {
    ADVANCE_HELD,      /* by a pause, a question or a dwell */
    ADVANCE_CAUGHT_UP, /* there are no more events for now */
    ADVANCE_BUSY,      /* there are, but it has done enough for one call */
} Advance;

/* Folds the events that are due, and fires their cues. */
Advance playhead_advance(Player *player);

void playhead_aim(Player *player, GoalKind kind, EventKind event);

/* Tells a source with its own clock whether to run. */
void playhead_drive_source(Player *player, Speed speed);

/* Has the source start one of its acts. */
void playhead_start_act(Player *player, size_t act);

/* Turns the spotlight on the event folded last, with an animation of that length. */
void playhead_shine(Player *player, Nanos animation);

/* Shows the spotlight's animation as it ends. */
void playhead_settle_spotlight(Player *player);

/* --- dispatch.c --- */

/* Carries out a command; `cue` is the line of the script that it came from, or NULL if typed. */
bool dispatch_command(Player *player, const Command *command, const char *line,
                      const ScriptLine *cue, Problem *problem);

/* Carries out the script's waiting lines, as far as they are ready. */
void dispatch_script(Player *player);

/* --- player.c --- */

void player_notify(Player *player, bool error, const char *format, ...) PRINTF_LIKE(3, 4);

/* Brings the ViewState's account of the player up to date. */
void player_refresh_view(Player *player);
