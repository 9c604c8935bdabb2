/* The scenario's cues for the screen, as the playhead passes them. A cue that fires waits in line
 * until the player is ready for it: a caption is not replaced before it can be read. */
#pragma once

#include "engine/scenario/cue.h"

enum { MOST_WAITING_LINES = 32 };

typedef struct {
    const Cue *cue;
    bool first; /* this cue has not fired before */
    char command[MAX_TEXT];
} ScriptLine;

typedef struct {
    const Scenario *scenario; /* NULL for a run without one */
    Nanos epoch;
    uint64_t kinds; /* a bit for each kind of event that some `when` or `before` waits for */
    Timetable timetable;
    uint64_t announced; /* the number of the last event whose `before` cues have fired */

    ScriptLine waiting[MOST_WAITING_LINES];
    size_t head, count;
} Script;

void script_start(Script *script, const Scenario *scenario, Nanos epoch);

/* When the next timed cue is due, on the model's clock, or NEVER; and firing it. */
Nanos script_next_due(const Script *script);
void script_fire_timed(Script *script, const Model *model);

/* Call with each event before it is folded, and after. The first returns whether it fired a cue,
 * and does so only once for each event. */
bool script_fire_before(Script *script, const Event *event, const Model *model);
void script_fire_after(Script *script, const Event *event, const Model *model);

/* Puts in line what a cue said when it first fired, as a tape has it. */
void script_recall(Script *script, const Cue *cue, bool first, const char *command);

/* Passes over the timed cues that came before one of a tape's entries, without firing them. */
void script_skip(Script *script, const Event *entry);

/* The line that has waited longest, or NULL. */
const ScriptLine *script_peek(const Script *script);
void script_pop(Script *script);

/* Whether some caption may yet be shown before the run's end. */
bool script_has_captions_ahead(const Script *script, const Model *model);

/* Whether the scenario, which may be NULL, has any at all. */
bool script_has_captions(const Scenario *scenario);
