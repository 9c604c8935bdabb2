/* When cues fire, and what they then say. Cues themselves keep no state, so the engine, the player
 * and a rewound player all get the same answers. Times count from the start of the cue's part. */
#pragma once

#include "engine/base/time_heap.h"
#include "engine/model/model.h"
#include "engine/scenario/scenario.h"

/* Who carries a cue out: see Cue.for_engine. */
typedef enum { CUES_FOR_SCREEN, CUES_FOR_ENGINE } CueOwner;

/* --- `at` and `every` --- */

/* The first time later than `after` at which an `at` or `every` fires, or NEVER. Pass -1 at the
 * start. */
Nanos cue_next_due(const Cue *cue, Nanos after);

/* The last time at which it fires: NEVER for an endless `every`, and -1 if it has none. */
Nanos cue_last_due(const Cue *cue);

/* A position among a scenario's timed cues, which fire in order of time, then of the file. It owns
 * memory, so move it instead of copying it. */
typedef struct {
    const Scenario *scenario; /* NULL has no cues */
    CueOwner owner;
    TimeHeap heap;    /* each cue's next firing; an entry's `order` is the cue's index */
    Nanos due;        /* of the next; NEVER if there is none */
    bool with_engine; /* the next is the engine's, and due: the rest wait until it has been done */
} Timetable;

/* The screen's timetable. It holds the engine's cues too, so that a caption written after a burst
 * comes after it. */
Timetable timetable_start(const Scenario *scenario);

/* The engine's, which holds only its own cues and never waits. */
Timetable timetable_start_for_engine(const Scenario *scenario);

/* A zeroed Timetable may be freed too. */
void timetable_free(Timetable *timetable);

/* When timetable_take is next worth calling, or NEVER. */
Nanos timetable_due(const Timetable *timetable);

/* The next cue, unless timetable_due is NEVER. */
const Cue *timetable_peek(const Timetable *timetable);

/* Returns the cue that is due and moves on; or, if that is not the owner's, returns NULL and waits
 * for the engine to carry it out. */
const Cue *timetable_take(Timetable *timetable);

/* Call with each event: the EV_COMMAND of the awaited cue ends that wait. */
void timetable_hear(Timetable *timetable, const Event *event);

/* --- `when` and `before` --- */

/* One owner's cues, sorted by what they wait for. Threads may share it. */
typedef struct {
    const Cue **cues;
    size_t count;
    const Cue *first; /* of the scenario's */
    struct {
        _Atomic uint64_t count;
    } * met;                     /* for each of those with a `where`: how many events have met it */
    bool awaited[EV_KIND_COUNT]; /* some cue waits for this kind */
} CueIndex;

/* The scenario may be NULL. A zeroed CueIndex is empty. */
CueIndex cue_index_build(const Scenario *scenario, CueOwner owner);
void cue_index_free(CueIndex *index);

/* Which event this is, from 1: among those of its kind, and among crits or fumbles if it is one. */
typedef struct {
    uint64_t of_kind, of_special;
} EventOrdinal;

/* The ordinal of an event that the model is about to fold (CUE_BEFORE) or has just folded. */
EventOrdinal cue_ordinal(CueKind kind, const Event *event, const Model *model);

/* The cues that one event fires. They lie in up to four runs of the index: with a number and
 * without, for the event's kind and for `crit` or `fumble`. */
typedef struct {
    struct {
        const Cue *const *next, *const *end;
    } runs[4];
    size_t run_count;
    EventOrdinal ordinal;
    const CueIndex *index;
    const Event *event;
    bool counts; /* the event is added to CueIndex.met; at first, only for `when` */

    /* For `where`. Without a model, they may be left as they are. */
    const Model *model;
    int32_t func; /* of the event's G, or NO_ID */

    bool first; /* the cue that cue_matches_next returned last has not fired before */
} CueMatches;

/* Finds the cues of one kind, CUE_WHEN or CUE_BEFORE, that the event fires, in logarithmic time. */
CueMatches cue_index_find(const CueIndex *index, CueKind kind, const Event *event,
                          EventOrdinal ordinal);

/* The next of them in file order, or NULL. */
const Cue *cue_matches_next(CueMatches *matches);

/* How many of the events that a `when` or `before` counts the model has folded. Only a cue with a
 * `where` needs its index. */
uint64_t cue_events_seen(const Cue *cue, const CueIndex *index, const Model *model);

/* Writes the cue's command with its figures filled in. The event is NULL for a timed cue, and the
 * model is NULL in the engine. `now` is on the model's clock. */
void cue_expand(Text *out, const Cue *cue, const Event *event, const Model *model, Nanos now);
