/* Fires a scenario's cues for the screen. Each becomes an ENTRY_CUE, with its figures filled in,
 * and waits in a queue until it is taken. Only source.c runs one, so every output gets the same
 * cues in the same order. */
#pragma once

#include "engine/record/entry.h"
#include "engine/scenario/cue.h"

/* A zeroed one has no cues. */
typedef struct {
    const Scenario *scenario;
    Nanos epoch;
    Timetable timetable;
    CueIndex index;
    uint64_t announced; /* the number of the last event whose `before` cues have fired */
    uint64_t foretold;  /* the ordinal of the last roll whose cues came ahead of its request */
    bool narrowed;      /* some cue has a `where` */
    int32_t func;       /* of the G that the event in hand is about, or NO_ID */
    Event *queue;       /* a ring; it owns the texts */
    size_t head, count;
} CueRunner;

/* Drops what it had, and takes up the cues of a run that started at `epoch`; none for NULL. */
void cue_runner_start(CueRunner *runner, const Scenario *scenario, Nanos epoch);

/* When the next timed cue is due, on the model's clock, or NEVER; and firing it. */
Nanos cue_runner_due(const CueRunner *runner);
void cue_runner_fire_timed(CueRunner *runner, const Model *model);

/* Fires the cues on `start`. Call it once the names and the settings have been folded, so that the
 * figures have values. */
void cue_runner_fire_start(CueRunner *runner, const Model *model);

/* Call with each event before it is folded, and after. The first returns whether it fired a cue,
 * and does so only once for each event. */
bool cue_runner_fire_before(CueRunner *runner, const Event *event, const Model *model);
void cue_runner_fire_after(CueRunner *runner, const Event *event, const Model *model);

/* Passes over the cues that came before one of a tape's entries, without firing them. It folds the
 * run's events into `model`. `events` is how many the source's own has at the last entry. */
void cue_runner_skip(CueRunner *runner, const Event *entry, Model *model, uint64_t events);

/* The cue that has waited longest, or NULL. Its `other` is its CommandKind. */
const Event *cue_runner_peek(const CueRunner *runner);
void cue_runner_pop(CueRunner *runner);

/* The command line of a caption that has fired and waits; or else, with its braces, of the first in
 * the file that may yet be shown; or NULL. */
const char *cue_runner_next_caption(const CueRunner *runner, const Model *model);

/* Whether the scenario, which may be NULL, has any at all. */
bool scenario_has_captions(const Scenario *scenario);
