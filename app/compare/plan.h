/* What `compare` was asked to race: two to four scenarios, loaded and checked. */
#pragma once

#include "app/lessons/playlist.h"
#include "views/compare/comparison.h"

typedef struct {
    Playlist playlists[MOST_SIDES]; /* the first run of each runs */
    char labels[MOST_SIDES][MAX_NAME];
    int32_t count;
    char title[MAX_TEXT];
    bool one_scenario; /* it was made with --vary */
    Nanos duration;    /* 0 for no limit */
} ComparisonPlan;

/* Takes one operand and a --vary of two to four values, or as many operands. The options must
 * already ask for lockstep. Returns false and the problem, with nothing to free, if any of it is
 * bad. */
bool plan_load(ComparisonPlan *plan, const Options *options, Problem *problem);
void plan_free(ComparisonPlan *plan);

static inline const Scenario *plan_scenario(const ComparisonPlan *plan, int32_t side)
{
    return plan->playlists[side].runs[0];
}

/* False only where the seed itself is what varies. */
bool plan_shares_seed(const ComparisonPlan *plan);

/* For a comparison that no one is there to end: if it has no duration, and any side has a loop
 * or a cue that goes on for ever, gives it this one. */
void plan_bound(ComparisonPlan *plan, Nanos duration);
