/* The engine from outside: commands go in and events come out. One thread, the reader, makes all
 * these calls. Any number of engines may run in a process. */
#pragma once

#include "engine/event/event.h"
#include "engine/scenario/scenario.h"

typedef struct Engine Engine;

/* A typed command of an earlier lockstep run, as its EV_COMMAND gave it. One that was refused took
 * a turn as well, so it must be given again too; its event holds the reason, not the line. */
typedef struct {
    uint64_t turn;
    Nanos t;
    const char *line;
} PastCommand;

struct Sched;
typedef void Inspector(void *context, const struct Sched *sched);

typedef struct {
    Settings settings; /* usually the scenario's; the seed must be set */
    Nanos epoch;       /* the t of EV_START: a later part starts where the one before ended */
    Nanos duration;    /* the run ends as END_TIME after this long; 0 for no such end */
    /* No one is at the keyboard. Lockstep then runs ahead in batches, which is faster, and
     * `dice manual` with no face left ends the run as END_LIMIT. */
    bool unattended;
    /* Lockstep: switch threads also between the atomic steps of queues and of parking. */
    bool shuffle;
    /* Lockstep: if set, is called with the scheduler's state whenever time is about to move on. */
    Inspector *inspector;
    void *inspector_context;
    /* Lockstep: commands to give again, each at its own turn. They are copied. */
    const PastCommand *past;
    size_t past_count;
    /* For a Rival: see the Game's members of these names. The faces are copied to its `given`. */
    bool careless;
    uint64_t luck;
    const uint8_t *faces;
    uint32_t face_count;
} EngineOptions;

/* Starts a run; a live clock stands still until engine_set_speed. The scenario must outlive the
 * engine. */
Engine *engine_start(const Scenario *scenario, const EngineOptions *options);

/* Ends every thread and frees the engine. */
void engine_stop(Engine *engine);

/* The next event, or NULL if there is none yet. It stays the next, and valid, until engine_pop.
 * In lockstep this is what runs the engine: until it has an event or its time reaches `until`,
 * though events of one instant come together. On the live clock it never waits, and `until` means
 * nothing. */
const Event *engine_peek(Engine *engine, Nanos until);
void engine_pop(Engine *engine);

/* For floods: hands `take` each event that is ready, up to `most`, and pops those for which it
 * returns true. It stops at the first for which it does not, and does not run the engine. */
void engine_drain(Engine *engine, uint32_t most, bool (*take)(void *context, const Event *event),
                  void *context);

/* Live: sleeps for a moment, for a reader that has nothing to do but wait for events. */
void engine_idle(Engine *engine);

Nanos engine_now(Engine *engine);

/* Live: sets how fast engine time passes; 0 pauses. */
void engine_set_speed(Engine *engine, Speed speed);

/* Live: lets time pass at that speed until the next event that is not quiet, then pauses. */
void engine_step(Engine *engine, Speed speed);

/* Has a command carried out at the next standstill, also while paused. Exactly one EV_COMMAND from
 * ORIGIN_TYPED answers it. */
void engine_command(Engine *engine, const char *line);

/* Lockstep: whether every event so far has been popped, so that a command given now would come
 * before all that the reader has not seen; and how many turns have begun. */
bool engine_is_between_turns(Engine *engine, uint64_t *turn);
