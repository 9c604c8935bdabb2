/* Going back and forth. All that the playhead passes goes on a tape. To go back, it leaves the
 * present's source for the history, which reads that tape, so that pacing, steps and dwells work
 * there just as they do in the present. A replay has no present. */
#pragma once

#include "app/player/screen.h"
#include "app/source/history.h"

typedef struct {
    ScreenState *state;
    Source *present; /* NULL in a replay */
    Source *history;
    Source *recording;      /* a replay's history, kept aside while there is a present; or NULL */
    uint64_t present_since; /* the position at which the present's source began */
    bool foreign;           /* cues may come from a recording, and are not to be trusted */
    bool view_by_cue;       /* a cue chose the view, so the next run does not keep it */
    Theme own_theme;        /* the one that no cue chose */

    /* Its own. */
    bool was_asking; /* when the present was left */
    bool visited;    /* the past, since the clock last ran: the scrub bar stays up */
} Travel;

/* Takes over the state's source. */
void travel_begin(Travel *travel, ScreenState *state, const ScreenOptions *options);
void travel_end(Travel *travel);

static inline bool travel_is_in_past(const Travel *travel)
{
    return travel->state->playhead.source == travel->history;
}

/* Where the playhead is on the tape, and where the latest branch ends. */
Spot travel_here(const Travel *travel);
Spot travel_latest(const Travel *travel);

/* Goes to a place on the latest branch, which may be the present, and pauses there. */
bool travel_to(Travel *travel, Spot goal, Problem *problem);

/* Goes to a place on the branch that the history is on. */
bool travel_land(Travel *travel, Spot goal, Problem *problem);

/* Carries out back, previous, seek or save. */
bool travel_command(Travel *travel, const Command *command, Problem *problem);

/* Carries out `save`. The edit may be NULL. */
bool travel_save(Travel *travel, const char *name, const TapeEdit *edit, Problem *problem);

/* Before a command that only the present can take. */
bool travel_to_present(Travel *travel, const Command *command, Problem *problem);

/* For PlayheadOwner.dry: returns to the present once the history has been played to its end. */
bool travel_catch_up(Travel *travel, Nanos until);

/* Makes this source the present, and frees any other. It goes on with the model and the tape; in a
 * replay, whose tape is never written to, with `fresh`. */
void travel_replace_present(Travel *travel, Source *source, Model *model, Tape *fresh);

/* Undoes that in a replay. */
void travel_return_to_recording(Travel *travel);

/* Whether the run on screen could fork. */
bool travel_can_fork(const Travel *travel);

MarkState travel_mark_state(const Travel *travel, size_t index);

/* Fills in the view's scrub bar, and where its caption came from. */
void travel_describe(Travel *travel, bool unattended);
