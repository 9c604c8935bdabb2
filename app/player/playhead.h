/* The playhead: it takes a source's entries at the pace of an audience. It stops for notable events
 * and captions, and hurries to where a step asks. Racing threads cannot be stopped on one event, so
 * a live engine may be a little ahead of it. */
#pragma once

#include "app/player/pacing.h"
#include "app/player/playback.h"
#include "app/source/source.h"
#include "views/view.h"

/* Something that it hurries towards, whether or not it is paused. The run's end stops each. */
typedef enum {
    GOAL_NONE,
    GOAL_EVENT,   /* the next of Goal.event's kind, or of any that is not quiet */
    GOAL_NOTABLE, /* the next notable event */
    GOAL_CAPTION,
    GOAL_END,
    GOAL_TIME,   /* Goal.give_up */
    GOAL_ANSWER, /* the engine's answer to a typed command */
} GoalKind;

typedef struct {
    GoalKind kind;
    EventKind event;
    Nanos give_up; /* engine time */
    Nanos set_at;  /* wall time */
} Goal;

/* What its screen is told. Each call may be NULL, and may change the source. */
typedef struct {
    void *screen;
    void (*cue)(void *screen, const Event *cue);     /* is to be carried out */
    void (*event)(void *screen, const Event *event); /* has just been folded; keeps the source */
    bool (*dry)(void *screen, Nanos until); /* nothing is due; true if there may now be more */
} PlayheadOwner;

/* Is told what the screen shows, to put it in words. It has all of its calls, or none. */
typedef struct {
    void *listener;
    void (*event)(void *listener, const Event *event, bool dwelt_on); /* has just been folded */
    void (*caption)(void *listener, const Command *caption);
    void (*description)(void *listener, const char *lines); /* that `describe` gives */
} Narrator;

typedef struct {
    Source *source;
    ViewState *view;
    PlayheadOwner owner;
    Narrator narrator;
    Playback clock;
    Goal goal;
    bool never_dwells;
    bool asking; /* a question waits for its answer */
    bool halted; /* for good: the screen is being left */

    /* Its own. The times are wall times. */
    Nanos dwell_end, caption_end, animation_start, animation_length;
    Nanos typed_end; /* until when no cue may replace a caption that was typed */
    bool thrown;     /* the player has thrown a die, and its result is still to come */
    bool lingered;   /* on the result of the run that has just ended */
    Pacing pacing;
    Problem refusal; /* the engine's latest; its message is empty if there was none */
} Playhead;

/* Moves on to this wall time, with a bounded amount of work. Returns the wall time at which it next
 * has something to do: `wall` itself if it is not done, and NEVER if only input can change
 * anything. */
Nanos playhead_update(Playhead *playhead, Nanos wall);

/* Brings the view's account of the playhead and of its source up to date. */
void playhead_describe(Playhead *playhead);

/* When the event and the caption on screen will have been read, in wall time. */
Nanos playhead_reading_end(const Playhead *playhead);

/* Whether a run has ended, and nothing of it is still to be shown. */
bool playhead_is_at_end(Playhead *playhead);

void playhead_aim(Playhead *playhead, GoalKind kind, EventKind event);
void playhead_aim_at_time(Playhead *playhead, Nanos t);
void playhead_pause(Playhead *playhead, bool paused);

/* Ends the wait for a question, a caption or an event. */
void playhead_go_on(Playhead *playhead);

/* Has the source start one of its runs. */
void playhead_start_run(Playhead *playhead, size_t run);

/* Gives the engine a command, and waits a little for its answer. False if it was refused. */
bool playhead_command(Playhead *playhead, const Command *command, const char *line,
                      Problem *problem);

/* Shows a `say`, an `ask` or a `card`. The cue is NULL for one that was typed. */
void playhead_show_caption(Playhead *playhead, const Command *command, const Event *cue);

/* After a jump: takes up this source where it stands, with nothing under way. */
void playhead_rest_on(Playhead *playhead, Source *source);
