/* A screen: something that is handed the wall time and input, and draws itself into a grid. The
 * terminal, an export and a test all drive the same ones: a player, a presentation, a comparison.
 * Each kind's own struct starts with a Screen. Keys, clicks and the prompt all become commands. */
#pragma once

#include "app/cli/options.h"
#include "app/player/lesson_list.h"
#include "app/player/playhead.h"
#include "app/player/prompt.h"
#include "themes/theme.h"

typedef struct Screen Screen;

typedef struct {
    Theme theme;
    bool paused;
    bool unattended; /* no one will press a key: a question goes on by itself once it is read */
    bool own_speed;  /* the user chose the speed */

    /* For a player. */
    const Options *reload; /* the source's lessons were loaded with these, and are again when their
                              file is saved; or NULL */
    const Settings *defaults; /* for lessons opened later, or NULL; they outlive the screen */
    Recorder *recorder;       /* gets all that happens, or NULL; close it after the screen */
    size_t history_bytes;     /* 0 for HISTORY_BYTES */

    /* For a recording. */
    bool explore;    /* it is not shown as it was presented, but paced afresh */
    bool keep_theme; /* nor in the presenter's theme */
} ScreenOptions;

/* What every kind has. */
typedef struct {
    ViewState view;
    Theme theme;
    Playhead playhead;
    PromptHistory typed;
    LessonList lessons;
    Grid frame; /* without its cells: the size and the character set of the latest frame */
    bool quit;
    Problem stopped; /* why it cannot play on by itself; the message is empty if it can */
} ScreenState;

/* What it points to is valid until the next update. */
typedef struct {
    const char *title, *caption;
    const char *violation; /* the invariant that the scheduler has broken, or "" */
    bool finished;         /* the last run has ended, and its captions have been read */
} ScreenStatus;

typedef enum { MARK_AHEAD, MARK_PASSED, MARK_DROPPED /* by a fork */ } MarkState;

typedef struct {
    Nanos (*update)(Screen *screen, Nanos wall); /* as playhead_update */

    /* Carries out a typed command. It leaves those that are alike everywhere to screen_apply. */
    bool (*command)(Screen *screen, const Command *command, const char *line, Problem *problem);

    void (*draw)(const Screen *screen, const ViewState *view, Grid *grid);
    ScreenStatus (*status)(Screen *screen);
    void (*free)(Screen *screen);

    /* The rest are NULL for a screen with no history. */

    /* Goes there, or as near as the history reaches, and pauses. Unlike that of `seek`, the time is
     * the events' own, which goes on rising from one run to the next. */
    bool (*jump)(Screen *screen, Spot spot, Problem *problem);

    /* For an export of a recording: skips ahead to a time and plays on; or, if `exactly`, comes
     * back to a time that its frames have hurried past. */
    void (*skip)(Screen *screen, Nanos t, bool exactly);

    MarkState (*mark_state)(const Screen *screen, size_t index);

    /* Is told of a key and its command, or of the prompt's line as it is typed. */
    void (*echo_key)(Screen *screen, const char *key, const char *line);

    /* For the speaker: adds the command line of the caption or the mark that comes next, if any. */
    void (*next_cue)(const Screen *screen, Text *line);

    /* The playing time until a clicker would next stop, or NEVER. NULL if that is not known ahead.
     */
    Nanos (*time_to_stop)(const Screen *screen);
} ScreenCalls;

struct Screen {
    const ScreenCalls *calls;
    ScreenState *state;
};

/* --- For whoever drives one --- */

Nanos screen_update(Screen *screen, Nanos wall);
void screen_paint(Screen *screen, Grid *grid);
void screen_free(Screen *screen);

/* Stops the source's clock until the next update, which does not count the time in between. */
void screen_suspend(Screen *screen);

/* Input. It takes effect at the wall time of the latest update. */
void screen_key(Screen *screen, const char *key);
void screen_paste(Screen *screen, const char *text);
void screen_click(Screen *screen, const char *hotspot_action);

/* Carries out a command line as if it were typed. */
bool screen_do(Screen *screen, const char *line, Problem *problem);

/* Adds where a P, an M or a G is now; for any other target, where everything is, in several lines.
 */
bool screen_describe(const Screen *screen, Target target, Text *out, Problem *problem);

static inline ScreenStatus screen_status(Screen *screen)
{
    return screen->calls->status(screen);
}

static inline Source *screen_source(const Screen *screen)
{
    return screen->state->playhead.source;
}

/* --- For a kind --- */

void screen_state_init(ScreenState *state, Source *source, PlayheadOwner owner,
                       const ScreenOptions *options, Nanos wall);
void screen_state_free(ScreenState *state);

/* Carries out the commands that only need the state: pause, resume, speed, theme, shot, quit,
 * lessons, describe, and those of view_apply. */
bool screen_apply(Screen *screen, const Command *command, Problem *problem);
