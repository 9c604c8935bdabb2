/* A tape: the history of a session, in memory as it happens or in a recording's file. It is read
 * through moment.h. One thread makes all the calls.
 *
 * A tape only grows at its end. `fork` does not erase the events that it drops, since the
 * presentation refers to them: it adds an ENTRY_FORK. A *branch* is the events track as it stood
 * when the tape ended at some position, its *tip*. */
#pragma once

#include "engine/model/model.h"
#include "engine/record/active_cues.h"
#include "engine/record/codec.h"
#include "engine/record/outline.h"
#include "engine/record/recorder.h"

typedef struct Tape Tape;

enum { HISTORY_BYTES = 256 << 20, MAX_MARKS = 256, MAX_FORKS = 4096 };

/* An empty tape that keeps about `budget` bytes, and drops its oldest history to stay within that.
 * All that is added also goes to the recorder, unless that is NULL; it stays the caller's. */
Tape *tape_new(size_t budget, Recorder *recorder);

/* A recording, to be read. Every checksum is checked first. Of a file that is cut or damaged it
 * gives the part before the fault, and tape_warning says so. */
Tape *tape_open(const char *path, Problem *problem);

void tape_free(Tape *tape);

/* --- Adding, to a tape from tape_new. An addition to the events track ends all readers. --- */

/* An event, with the MODEL_FULL model that has just folded it. */
void tape_add_event(Tape *tape, const Event *event, const Model *model);

/* An ENTRY_RUN, an ENTRY_CUE or an ENTRY_SCREEN. */
void tape_add(Tape *tape, const Event *entry);

/* Drops all after `from`, where the model and the active cues were these. */
void tape_fork(Tape *tape, Spot from, const Model *model, const ActiveCues *cues);

/* False once it has MAX_FORKS. */
bool tape_can_fork(const Tape *tape);

/* What a saved copy has in place of the tape's own. Its events and positions stay as they are. */
typedef struct {
    Tape *presentation; /* from tape_new, with nothing but a presentation and marks */
    CueRewording rewording;
    bool replace; /* an existing file, which is otherwise refused */
} TapeEdit;

/* Writes all that the tape still holds to a new file. The edit may be NULL. */
bool tape_save(Tape *tape, const char *path, const TapeEdit *edit, Problem *problem);

/* --- Marks. Those given to a recording last until it is closed. --- */

typedef struct {
    Spot at;
    char name[MAX_NAME];
} Mark;

/* A name that is in use moves. Past MAX_MARKS, the oldest goes. */
void tape_mark(Tape *tape, Spot at, const char *name);

/* Mark i, or NULL past the last; the latest is last. It may be off the branch: see tape_holds. */
const Mark *tape_mark_at(const Tape *tape, size_t i);
size_t tape_mark_count(const Tape *tape);

/* Rises with each mark that is set or moved. */
uint64_t tape_marks_made(const Tape *tape);

/* --- Questions --- */

/* Where the branch ends that a position was added to. NO_POSITION means the latest branch. */
Spot tape_tip(const Tape *tape, uint64_t position);

/* The earliest place that can be reached on a branch: position 0, unless history was dropped. It is
 * the tip itself if there is no history at all. */
Spot tape_oldest(const Tape *tape, uint64_t tip);

/* Whether a position is on the branch, and not dropped. */
bool tape_holds(const Tape *tape, uint64_t tip, uint64_t position);

const Outline *tape_outline(const Tape *tape);

/* The active cues at the end of a tape from tape_new. */
const ActiveCues *tape_active_cues(const Tape *tape);

/* Rises with each keyframe. All before one may be dropped, so the presentation must then write its
 * whole state again. */
uint64_t tape_keyframe_count(const Tape *tape);

/* What is wrong with the file, or NULL. */
const Problem *tape_warning(const Tape *tape);
