/* A talk: a recording's screen track with its script, as it was recorded or as it has been edited.
 * An edit makes a new track in memory, and never touches the recording. */
#pragma once

#include "app/player/script.h"

/* A caption or a note is also a cue among the events, which plays when the recording is explored.
 */
typedef struct {
    char *recorded, *line; /* its command line, before and after the edits */
} Rewording;

typedef struct {
    Tape *recording; /* the caller's */
    Tape *track;     /* the recording itself, or a tape of our own */
    Script script;
    Rewording *rewordings; /* NULL until the first edit */
    size_t rewording_count;
} Talk;

/* A recording that was made with no screen has no track. If `rehearse`, it is played unseen to make
 * one; otherwise that is a failure. On failure there is nothing to free. */
bool talk_open(Talk *talk, Tape *recording, bool rehearse, Problem *problem);
void talk_free(Talk *talk);

/* Makes the talk follow another script, whose times are those of the present one. */
void talk_edit(Talk *talk, const Script *wanted);

/* What tape_save needs to write an edited talk. It is valid until the next call on the talk. */
TapeEdit talk_as_edit(Talk *talk);
