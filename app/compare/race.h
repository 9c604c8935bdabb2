/* A contest being run: two lockstep engines, whose events are folded in the order of their times.
 */
#pragma once

#include "app/compare/contest.h"
#include "engine/engine.h"

/* Is told of each event, just after that side's model has folded it. */
typedef void RaceListener(void *context, int32_t side, const Event *event);

typedef struct {
    Engine *engines[SIDES];
    Model *models[SIDES];
    Duel duel;              /* its `now` is the playhead */
    RaceListener *listener; /* or NULL */
    void *context;
} Race;

/* Starts both sides at time 0, on the seed that is `seeds_on` after the contest's. The contest must
 * outlive the race. */
Race race_start(const Contest *contest, int64_t seeds_on, ModelDetail detail);
void race_stop(Race *race);

/* Folds the earliest event of either side, and returns that side. If there is none by `until`, it
 * moves the playhead there, unless the race is over, and returns NO_SIDE. */
int32_t race_take(Race *race, Nanos until);

/* Gives both engines a command at the same moment, for which the playhead may have to move on a
 * little. Returns false, and gives neither the command, if a side has ended by then. */
bool race_command(Race *race, const char *line);

/* Ends the sides that are still running, at the playhead. */
void race_call_off(Race *race, Ending ending);

/* The invariant that a side has broken, or NULL. */
const char *race_violation(const Race *race);
