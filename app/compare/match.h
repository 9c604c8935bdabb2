/* A race with an audience: its pace, its keys and its screen. Like a player, it knows no terminal
 * and is handed the wall time. */
#pragma once

#include "app/compare/contest.h"
#include "app/spectacle.h"
#include "views/compare/compare.h"

typedef struct Match Match;

typedef struct {
    Theme theme;
    bool paused;
    bool own_speed; /* keep the scenario's speed, though the race may be over too soon to follow */
} MatchOptions;

/* Takes over the contest. */
Match *match_new(Contest *contest, const MatchOptions *options, Nanos wall);
void match_free(Match *match);

/* As player_update. The playhead does not drift past `limit`, which may be NEVER. */
Nanos match_update(Match *match, Nanos wall, Nanos limit);
void match_key(Match *match, const char *key);

/* What there is to draw. Valid until the next update or key. */
const Comparison *match_comparison(const Match *match);

/* The match, for a terminal. Freeing either frees both. */
Spectacle *match_spectacle(Match *match);
