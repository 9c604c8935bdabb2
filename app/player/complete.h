/* What could come next in a command that is being typed. */
#pragma once

#include "engine/record/tape.h"
#include "engine/scenario/scenario.h"
#include "views/view.h"

/* What a run offers beyond the fixed words. Each pointer may be NULL. */
typedef struct {
    const Scenario *scenario;
    int32_t procs, threads;
    const Tape *tape; /* for its marks */
    const LessonEntry *lessons;
    int32_t lesson_count;
} Vocabulary;

void command_complete(const char *line, const Vocabulary *vocabulary, Completions *completions);
