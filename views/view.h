/* The views: pure functions from a model and a ViewState to a grid. */
#pragma once

#include "engine/model/model.h"
#include "engine/scenario/command.h"
#include "engine/scenario/keywords.h"
#include "views/canvas/grid.h"
#include "views/lists.h"

typedef enum { PLAY_RUNNING, PLAY_PAUSED, PLAY_ASKING, PLAY_ENDED } PlayState;
/* Whether a recording is being shown as it was presented, or has been left for a while. */
typedef enum { SCRIPT_NONE, SCRIPT_FOLLOWED, SCRIPT_LEFT } ScriptState;
/* What a thief is waiting to be told by whoever is at this keyboard. */
typedef enum { TURN_NONE, TURN_PICK, TURN_THROW, TURN_REROLL } Turn;
typedef enum { SORT_ID, SORT_FUNC, SORT_STATE, SORT_TIME, SORT_COUNT } SortOrder;

/* The event that the viewer's eye should be on. It is already folded into the model. */
typedef struct {
    bool on;
    Note note;
    int32_t progress; /* of its animation, from 0 to SPOTLIGHT_DONE; it rests at the end */
} Spotlight;
enum { SPOTLIGHT_DONE = 1000 };

enum { MAX_COMPLETIONS = 64 };

/* The words that could finish the last one of a line. */
typedef struct {
    size_t start; /* where in the line that word starts */
    char words[MAX_COMPLETIONS][MAX_NAME];
    size_t count;
    const CommandInfo *command; /* the command that the line starts with, once it is known */
} Completions;

typedef struct {
    bool open;
    bool is_throw; /* a digit opened it, as the number of a die */
    char line[MAX_TEXT];
    size_t cursor;        /* in bytes */
    char error[MAX_TEXT]; /* why the line was refused, or "" */
    Completions completions;
    int32_t chosen; /* the completion that Tab put in, or -1 */
} PromptState;

/* A row of the lesson picker. */
typedef struct {
    const char *name;  /* as `open` takes it */
    const char *title; /* or what is wrong with it */
    const char *path;  /* NULL for one that is built in */
    bool broken;
    char chapter[MAX_NAME]; /* of the course; neighbours that share one get one heading */
} LessonEntry;

/* What the scrub bar shows. A click on it means SCRUB_ACTION and a time, or "m" and a mark's index.
 */
typedef struct {
    const struct Tape *tape; /* NULL for no bar */
    uint64_t tip;            /* of the branch on screen */
    Nanos end;               /* the end of the history */
    bool wanted;             /* it gets a row even where rows are scarce */
    bool only_if_wanted;     /* and none otherwise */
    bool in_past, replay, can_fork;
} Scrub;
#define SCRUB_ACTION "scrub "

/* Clicks that ask for an explanation: of the HouseRules that follow, or of distorted figures. */
#define RULES_ACTION "rules "
#define DISTORTION_ACTION "distortion"

typedef struct {
    /* Filled in by the player. */
    Nanos now; /* the playhead: no earlier than the model's */
    PlayState play;
    Turn turn;
    Speed speed;
    bool pace;
    const char *source_kind; /* "live", "lockstep", "replay" */
    const char *source_text; /* the scenario's, or NULL */
    bool seed_matters;       /* false if another seed would give the same run */
    int32_t run, runs;       /* which run of a lesson's parts or a playlist, from 1, of how many */
    int32_t parts;           /* that the lesson on screen has */
    bool seeking;            /* it is paused, but runs on to a time that was asked for */
    char caption[MAX_TEXT];  /* "" for none */
    bool caption_is_said;    /* it came from `say`: it is no question, even if it waits */
    bool caption_is_card;    /* it came from `card`, and takes the whole screen */
    char note[MAX_TEXT];     /* the speaker's: no view draws it */
    char notice[MAX_TEXT];   /* the answer to a key or a command, for a few seconds; "" for none */
    bool notice_is_error;
    bool notice_is_greeting; /* and so it takes the place of a caption, unless there is one */
    Nanos notice_left;       /* wall time */
    char mistake[MAX_TEXT];  /* in the lesson's file as it was last saved, or ""; it stands */
    Spotlight spotlight;
    PromptState prompt;
    Scrub scrub;
    char pressed[128]; /* a replay: the key that the presenter has just pressed, or "" */
    ScriptState script;
    bool bare; /* for a picture: no keys, tabs, hints or notices */
    const LessonEntry *lessons;
    int32_t lesson_count;
    const struct KeyInfo *own_keys; /* a screen's keys in place of the dashboard's, or NULL */

    /* Changed by view_apply. */
    ViewKind view;
    Overlay overlay;
    int32_t overlay_row;   /* its selection, or how far it is scrolled */
    uint32_t panes;        /* a bit for each Pane that may be shown */
    uint32_t needed_panes; /* those that must be, as for an export that crops to one */
    int32_t selected_p;    /* NO_ID on a screen with no selection */
    Target selected;       /* the P above, or an M or G that was chosen instead */
    ModelG followed; /* the selected G as it was when it was chosen, for when it is forgotten */
    int32_t row;     /* the chosen function or line of the view, from 1; 0 leaves it to the view */
    Target pointed;
    Nanos timeline_span; /* how much time is on screen; 0 picks one to suit */
    Nanos timeline_end;  /* NEVER follows the playhead */
    SortOrder sort;      /* of the list of goroutines */
    char filter[MAX_NAME];
} ViewState;

ViewState view_initial(void);

/* The wall time that it takes to read a caption. */
Nanos view_reading_time(const char *text);

/* Shows a notice for about that long. */
void view_notify(ViewState *state, bool error, const char *format, ...) PRINTF_LIKE(3, 4);

/* Clears the grid. If it is too small for any view, says so there and returns false. */
bool view_begin(Grid *grid);

/* Draws the whole screen at the grid's size. */
void view_draw(Grid *grid, const Model *model, const ViewState *state);

/* Carries out the commands that only change what is looked at: view, panes, point, follow, select,
 * zoom, pan, sort, filter, help, settings and lessons. Returns false and the problem if one names
 * something that the run does not have. */
bool view_apply(ViewState *state, const Model *model, const Command *command, Problem *problem);

/* The words that the screen knows for `view`, `panes`, `point` or `sort`, in the order of their
 * enums; none for any other command. */
Keywords view_keywords(CommandKind kind);

/* Refuses a command that has some other word in the place of those. */
bool view_check_command(const Command *command, Problem *problem);
