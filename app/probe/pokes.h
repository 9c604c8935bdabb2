/* Commands for a program that has the probe in it, typed or from cues. Each waits until the program
 * has halted and its records have been read, so that its events are in their true order. */
#pragma once

#include "app/probe/link.h"
#include "app/probe/translate.h"
#include "engine/scenario/cue.h"

typedef struct {
    char *line;
    Origin origin;
    uint32_t cue_line;
} Poke;

/* A zeroed one may be freed. */
typedef struct {
    const Scenario *scenario;
    Timetable timetable;
    CueIndex event_cues;
    Poke *waiting;
    size_t count, capacity;
    Poke ordered; /* with the program, if it has a line */
    Command order;
} Pokes;

Pokes pokes_start(const Scenario *scenario);
void pokes_free(Pokes *pokes);

/* Refuses settings that real Go does not have. */
bool pokes_check_settings(const Settings *settings, Problem *problem);

void pokes_add_typed(Pokes *pokes, const char *line);

/* Adds the cues that an event fires, and those that are due this long after the start. */
void pokes_hear(Pokes *pokes, const Event *event, const Model *model);
void pokes_add_due(Pokes *pokes, Nanos elapsed);

/* A bit for each RecordKind that may fire a cue. */
uint32_t pokes_awaited_records(const Pokes *pokes);

/* Carries out or refuses those that it can. The program is at rest, or the run has ended. */
void pokes_serve(Pokes *pokes, const Link *link, Translator *translator);

/* Takes the RECORD_ANSWER. */
void pokes_answer(Pokes *pokes, Translator *translator, const Record *record);
