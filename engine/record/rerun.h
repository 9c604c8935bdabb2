/* Brings a new engine to some moment of an old lockstep run, so that it can go on from there. */
#pragma once

#include "engine/engine.h"
#include "engine/record/tape.h"

typedef struct {
    Tape *tape;
    uint64_t tip;
    uint64_t start; /* the position of the run's ENTRY_RUN, which its EV_START follows */
    Spot goal;
    const Scenario *scenario;
    Nanos duration;
} Rerun;

/* Runs the scenario again with the settings and the typed commands on the tape, and checks
 * each event against the tape. One turn of the clock may emit several events and cannot be stopped
 * midway, so *reached may be a little before the goal. Returns NULL if the run differs. */
Engine *rerun_engine(const Rerun *rerun, Spot *reached, Problem *problem);
