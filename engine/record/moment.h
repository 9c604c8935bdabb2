/* A moment: the model and the active cues at some place on a tape, and a reader for what follows.
 */
#pragma once

#include "engine/record/reader.h"

/* A zeroed Moment has no place until its first seek. */
typedef struct {
    Model *model; /* MODEL_FULL; a seek may replace it */
    ActiveCues cues;
    Spot at; /* its t is that of the latest entry */
    Reader reader;
} Moment;

/* Goes to the furthest place on the branch that passes neither of the goal's bounds, or else to the
 * oldest. Returns false, and leaves the moment as it was, if the tape has no history. */
bool moment_seek(Moment *moment, Tape *tape, uint64_t tip, Spot goal);

/* Passes the entry that reader_peek has just given, and folds it. False if it breaks an invariant.
 * The entry stays valid until the next peek. */
bool moment_take(Moment *moment, const Event *entry);

/* The same, for an event that the caller has folded itself. */
void moment_pass(Moment *moment, const Event *entry);

void moment_free(Moment *moment);
