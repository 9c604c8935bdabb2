#include "app/source/endless.h"

enum { MOST_RESTARTS_A_SECOND = 100 };

bool endless_is_possible(const Source *source)
{
    return source->duration == 0 && !source_is_history(source);
}

bool endless_is_reached(const Source *source, uint64_t most)
{
    return source->model->events > most && endless_is_possible(source);
}

bool endless_refuse(const char *file, uint64_t most, Problem *problem)
{
    problem_set(problem, "a run has not ended after %s events; give each a length, as in --for 1s",
                count_label(most).text);
    return problem_at(problem, file, 0);
}

bool endless_by_design(const Scenario *scenario)
{
    for (size_t i = 0; i < scenario->op_count; i++) {
        const Op *op = &scenario->ops[i];
        const Op *head = op->kind == OP_AGAIN ? &scenario->ops[op->jump] : NULL;
        if (head && !(head->kind == OP_RANGE && head->jump == i + 1))
            return true;
    }
    for (size_t i = 0; i < scenario->cue_count; i++) {
        const Cue *cue = &scenario->cues[i];
        if (cue->kind == CUE_EVERY && cue->until == NEVER && cue->for_engine)
            return true;
    }
    return false;
}

bool endless_allows_restart(RestartCount *restarts, Nanos wall, Problem *problem)
{
    if (wall - restarts->since > SECOND)
        *restarts = (RestartCount){.since = wall};
    return ++restarts->count <= MOST_RESTARTS_A_SECOND ||
           problem_set(problem, "this cue starts the run again before any of it can be seen, over "
                                "and over; let it fire later, as in 'when end restart'");
}
