/* The source that reads a tape: what the dashboard has shown so far, or a recording. Unlike the
 * others it can go to any place. Of the cues it gives only those that are safe to carry out again:
 * see Replay. */
#pragma once

#include "app/source/source.h"
#include "engine/record/moment.h"

/* Takes over the tape. It has nothing to give until history_seek. */
Source *history_new(Tape *tape);

/* The same at its start, for a tape that stays the caller's. */
Source *history_borrow(Tape *tape);

/* A recording, at its start. NULL and the problem if the file cannot be replayed at all; if only a
 * part of it can, tape_warning(source->tape) says so. */
Source *history_open(const char *path, Problem *problem);

/* Prints that warning on stderr, if there is one. */
void history_warn(const Source *source);

/* Whether the file is named as a recording, or starts as one. */
bool history_is_recording(const char *path);

/* Goes along the branch that ends at `tip`, as moment_seek does. */
bool history_seek(Source *source, Spot tip, Spot goal);

/* Frees its model, until the next seek. */
void history_release(Source *source);

/* Where it is, and where its branch ends. */
const Moment *history_moment(const Source *source);
Spot history_tip(const Source *source);

/* --- After a seek --- */

/* Goes on to the end of a run's names and settings, if it is among them. */
void history_pass_opening(Source *source);

/* Passes the cues of this instant without giving them: all, or those that go with a caption. */
void history_pass_cues(Source *source, bool captions_too);

/* Passes the quiet events of this instant. */
void history_pass_quiet_events(Source *source);

/* Lets source_cue give the next cue, if that belongs to this instant. */
void history_offer_cue(Source *source);

/* Adds the command line of the next caption. False if there is none. */
bool history_next_caption(const Source *source, Text *line);
