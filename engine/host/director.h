/* The director: the thread that opens the run, carries out commands and cues, and decides when the
 * run is over. Go has no such thread. It does everything at standstills, and sleeps in between. */
#pragma once

#include "engine/host/command_queue.h"
#include "engine/host/host.h"
#include "engine/scenario/cue.h"

typedef struct {
    Host *host;
    CommandQueue commands;
    Nanos epoch;
    Nanos deadline; /* --for, or NEVER */
    bool unattended;
    CueIndex event_cues;
    _Atomic uint64_t seen[EV_KIND_COUNT];
    _Atomic uint64_t special_rolls[ROLL_FUMBLE + 1]; /* by roll_special */
    atomic_bool too_many_cues;                       /* are waiting, because they fire each other */

    /* Its thread's own. */
    CommandList taken;
    Timetable timetable; /* its times count from the epoch */
    Nanos last_cue;      /* likewise; the run cannot end before it */
    bool ended;
} Director;

/* Sets the director up, but does not start it. */
void director_init(Director *director, Host *host, Nanos deadline, bool unattended);
void director_destroy(Director *director);

/* Its thread's body; the argument is the Director. */
void director_run(void *argument);

/* Queues the commands of the cues that an event of an awaited kind fires, for the next standstill.
 * Call it on the emitting thread. */
void director_fire_cues(Director *director, const Thread *emitter, const Event *event);
