/* The host: what runs the scheduler of engine/sched/ on a scenario. It owns the memory and the
 * threads, interprets the statements, carries out commands, and ends the run. */
#pragma once

#include "engine/host/machine.h"
#include "engine/host/platform/pool.h"
#include "engine/scenario/scenario.h"
#include "engine/sched/chan.h"
#include "engine/sched/goroutine.h"
#include "engine/sched/mutex.h"
#include "engine/variants/game.h"

/* Every M is the first member of one of these. */
typedef struct {
    M m;
    atomic_bool inside, waiting_to_enter; /* see standstill.h */

    Turn turn;

    /* Its thread's own. */
    uint32_t steps; /* taken with op-cost 0 */
    PoolCache free_gs, free_sudogs;
    _Atomic uint64_t finished; /* Gs that exited on it */

    /* Shared with the director, which touches them only at a standstill. */
    bool stuck; /* it is blocked, and has come to rest in the kernel with a G */
    Nanos blocked_until;
    G *go_parent;    /* a `go ... on Pn` that it asks the director to do */
    const Op *go_op; /* NULL if there is none */
} HostM;

typedef struct {
    bool happened;
    Ending ending;
    bool fatal; /* see EV_END */
    uint32_t line;
    char message[256];
} Failure;

/* Likewise the Sched. */
typedef struct {
    Sched sched;

    /* Fixed. */
    const Scenario *scenario;
    Function *functions;
    Chan *chans;
    Mutex *mutexes;
    M *director;

    atomic_bool standstill; /* one is wanted, or under way */
    Machine machine;

    alignas(
        CACHE_LINE) _Atomic uint32_t roots; /* Gs with no parent: the run lasts while any does */
    _Atomic uint64_t finished_at_least;
    Pool gs, sudogs;

    alignas(CACHE_LINE) Game game;
    Failure failure; /* under Sched.lock */
} Host;

static inline HostM *host_m(M *m)
{
    return (HostM *)m;
}

static inline Host *host_of(const M *m)
{
    return (Host *)m->sched;
}

/* Sets up a scheduler with no P and no thread. The clock stays the caller's. */
Host *host_new(const Scenario *scenario, const Settings *settings, Clock *clock, Clock *shuffler,
               uint32_t stream_cells);

/* Once the clock has ended every thread. */
void host_free(Host *host);

/* Makes an M and starts its thread, whose argument is that M unless the spec has one. False, with
 * *m NULL, if the system refuses. */
bool host_start_thread(Host *host, M **m, int16_t id, ThreadSpec spec);

/* At a standstill. If the system refuses, these return false and end the run. The second does
 * nothing if the collector has its thread. */
bool host_start_sysmon(M *director);
bool host_start_collector(M *director);

/* Makes P number id if it does not exist. It is dead until it is put on the idle stack. At a
 * standstill. */
void host_make_p(Sched *sched, int32_t id);

/* Ends the run at the next standstill, as the first failure says. The caller must not hold
 * Sched.lock. */
void host_fail(M *m, const Failure *failure);

/* The same, for a limit that the run has hit. */
void host_hit_limit(M *m, uint32_t line, const char *message);

/* Fails the run if it would last until a moment that is too late. A Nanos overflows at 292 years.
 */
void host_check_time(M *m, Nanos moment, uint32_t line);
