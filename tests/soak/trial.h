/* One trial: a random scenario from a seed, run by a reader that types commands at random moments,
 * and checked in every way that we know. */
#pragma once

#include <stdio.h>

#include "engine/base/text.h"

typedef struct {
    uint64_t seed;
    bool live; /* if not, in lockstep, with threads switched at every race_point */
    FILE *log; /* for the scenario and its events, or NULL */
} TrialOptions;

typedef struct {
    uint64_t events;
    char fault[MAX_TEXT]; /* "" if all was well */
} Verdict;

Verdict trial_run(const TrialOptions *options);
