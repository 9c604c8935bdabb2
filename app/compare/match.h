/* A race with an audience: its pace, its keys and its screen. Like a player, it knows no terminal
 * and is handed the wall time. */
#pragma once

#include "app/compare/contest.h"
#include "app/spectacle.h"

typedef struct {
    Theme theme;
    bool paused;
    bool own_speed; /* keep the scenario's speed, though the race may be over too soon to follow */
} MatchOptions;

/* Takes over the contest. */
Spectacle *match_new(Contest *contest, const MatchOptions *options, Nanos wall);
