/* What `compare` was asked to race: two scenarios, loaded and checked. */
#pragma once

#include "app/lessons/playlist.h"
#include "views/compare/duel.h"

typedef struct {
    Playlist playlists[SIDES]; /* the first act of each runs */
    char labels[SIDES][MAX_NAME];
    char title[MAX_TEXT];
    bool one_scenario; /* it was made with --vary */
    Nanos duration;    /* 0 for no limit */
} Contest;

/* Takes one operand and a --vary of two values, or two operands. The options must already ask for
 * lockstep. Returns false and the problem, with nothing to free, if any of it is bad. */
bool contest_load(Contest *contest, const Options *options, Problem *problem);
void contest_free(Contest *contest);

static inline const Scenario *contest_scenario(const Contest *contest, int32_t side)
{
    return contest->playlists[side].acts[0];
}

/* False only where the seed itself is what varies. */
bool contest_shares_seed(const Contest *contest);

/* For a race that no one is there to end: if it has no duration, and either side has a loop or a
 * cue that goes on for ever, gives it this one. */
void contest_bound(Contest *contest, Nanos duration);
