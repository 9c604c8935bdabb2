/* The scheduler's three actors, and what they share.
 *
 *   G  a goroutine: something to run (g.h).
 *   M  a machine, which is a thread: something to run it on.
 *   P  a processor: the right to run Gs, and a queue of them. There are GOMAXPROCS.
 *
 * An M needs a P to run a G. Start reading at schedule.c, which is an M's whole life. Nearly every
 * function takes the calling thread's M first, where Go would ask getg(). The names in Go's style
 * are those of the same things in runtime/proc.go. */
#pragma once

#include "engine/base/random.h"
#include "engine/scenario/scenario.h"
#include "engine/sched/runq.h"
#include "engine/sched/stream.h"
#include "engine/sched/timers.h"

typedef struct Sched Sched;
typedef struct M M;

typedef enum {
    PROC_DEAD,    /* beyond GOMAXPROCS */
    PROC_IDLE,    /* on the idle stack; its queue is empty */
    PROC_HELD,    /* by an M, which may be in a syscall */
    PROC_RETIRED, /* `idle retire` */
} ProcStatus;

typedef struct P {
    RunQueue runq;
    Lock runq_lock; /* taken only with `steal middle` */

    /* Its M writes these, and sysmon watches them. */
    _Atomic uint32_t schedtick;   /* counts time slices */
    _Atomic uint32_t syscalltick; /* counts syscalls */
    _Atomic(M *) syscall_m;       /* its M, during a syscall; whoever swaps that out has the P */

    /* Its M's own. */
    alignas(CACHE_LINE) int16_t id;
    G **batch; /* room for a ringful of Gs on the move, and one more */
    GId *batch_ids;
    Random victims, dice;

    /* Written under Sched.lock. */
    _Atomic ProcStatus status;
    _Atomic(M *) m;
    struct P *next_idle;

    Timers timers;

    /* sysmon's own: the ticks that it saw last, and since when. */
    struct {
        uint32_t schedtick, syscalltick;
        Nanos schedwhen, syscallwhen;
    } seen;
} P;

/* `go ... on Pn`, which an M asks the director to do for it. */
typedef struct {
    G *parent;
    const Op *op; /* NULL if there is no request */
} Placement;

/* sysmon and the director have an M as well, with no id and never a P. */
struct M {
    Sched *sched;
    Thread *thread;
    int16_t id;

    /* Its own. While it is parked, the M that starts it sets `p` and `spinning`. */
    P *p;
    Nanos now;     /* when it last read the clock */
    bool spinning; /* out of work, and looking for some */
    uint32_t unpaid_steps;
    bool thwarted;             /* a roll has failed in this search */
    uint32_t unlucky_searches; /* how many in a row ended so */
    G *free_gs;
    uint32_t freed_lately;
    _Atomic uint64_t finished; /* Gs that exited on it */

    atomic_bool running;         /* it is in a G's own code */
    atomic_bool preempt;         /* sysmon wants that G to give way */
    atomic_bool summoned;        /* it was parked, and has been given a P */
    atomic_bool inside, at_gate; /* see standstill.h */

    /* Under Sched.lock. */
    bool parked;
    M *next_idle;

    /* Shared with the director, which touches them only at a standstill. */
    bool blocked; /* by the `block` command */
    bool stuck;   /* it has come to rest in that block */
    Nanos blocked_until;
    Placement placement;
};

typedef struct {
    Lock lock;
    uint32_t buffered, capacity; /* items carry no value, so a count is the whole buffer */
    bool closed;
    GQueue receivers, senders;
} Chan;

typedef struct {
    Lock lock;
    bool locked;
    bool woken;    /* a waiter has been woken, and has not run yet */
    bool starving; /* unlock hands it straight to the first waiter */
    GId holder;
    GQueue waiters;
} Mutex;

/* Faces that people threw, and the thief that waits for some. */
typedef struct {
    Lock lock;
    uint8_t faces[4 * MAX_FACES];
    uint32_t count;
    uint32_t wanted; /* 0 if no one waits */
    const M *thief;
    int32_t victim;
} DiceCup;

/* Called on the emitting thread, for the kinds of event that it has asked for. */
typedef void Listener(void *context, M *m, const Event *event);

struct Sched {
    /* Fixed, or changed only at a standstill. */
    const Scenario *scenario;
    Settings settings;
    Clock *clock;
    Clock *shuffler; /* see race_point */
    P *allp[MAX_PROCS];
    Chan *chans;
    Mutex *mutexes;
    M *sysmon, *director;
    size_t g_size;
    Listener *listener;
    void *listener_context;
    atomic_bool listened[EV_KIND_COUNT];
    atomic_bool standstill; /* one is wanted, or under way */

    Stream stream;

    /* Written under the lock. The atomic ones may be read without it. */
    alignas(CACHE_LINE) Lock lock;
    GQueue runq; /* the global queue */
    _Atomic uint32_t runqsize;
    alignas(CACHE_LINE) P *pidle;
    M *midle;
    _Atomic int32_t npidle, npheld;
    _Atomic int32_t mcount;
    bool sysmon_waiting, sysmon_roused_by_syscall;
    _Atomic(M *) poller; /* the M that waits for the network and the timers */
    struct {
        bool happened;
        Ending ending;
        uint32_t line;
        char message[256];
    } failure;

    _Atomic int32_t nmspinning;
    _Atomic Nanos poll_until; /* when the poller will wake by itself */
    _Atomic Nanos lastpoll;
    Timers network;
    DiceCup cup;

    /* Goroutines. */
    alignas(CACHE_LINE) _Atomic uint64_t created;
    _Atomic uint64_t finished_at_least;
    _Atomic uint32_t *started; /* for each function */
    _Atomic uint32_t keepers;
    Lock pool_lock; /* guards the next two */
    G *spare_batches;
    void *chunks;

    M *allm[MAX_THREADS];
};

/* Sets up a scheduler with no P and no thread. The clock stays the caller's. */
Sched *sched_new(const Scenario *scenario, const Settings *settings, Clock *clock, Clock *shuffler,
                 uint32_t stream_cells);

/* Once the clock has ended every thread. */
void sched_free(Sched *sched);

/* Makes an M and starts its thread. False, with *m NULL, if the system refuses. */
bool sched_start_thread(Sched *sched, M **m, int16_t id, const ThreadSpec *spec);

/* P number id, which is made on first use, and dead until it is put on the idle stack. At a
 * standstill. */
P *sched_make_p(Sched *sched, int32_t id);

/* Ends the run at the next standstill. The first failure is the one that is told. The caller holds
 * Sched.lock for the second form, and must not for the first. */
void sched_fail(M *m, Ending ending, uint32_t line, const char *message);
void sched_fail_locked(M *m, Ending ending, uint32_t line, const char *message);

/* Fails the run once it reaches for a moment that is too late. A Nanos overflows at 292 years. */
static inline void sched_check_time(M *m, Nanos moment, uint32_t line)
{
    if (moment > SECOND * 3600 * 24 * 365 * 100)
        sched_fail(m, END_LIMIT, line,
                   "the run would pass the limit of 100 years of engine time; "
                   "end its loop, or give --for");
}

static inline void sched_lock(M *m)
{
    race_point(m->sched->shuffler);
    lock_acquire(&m->sched->lock, m->thread);
}

static inline void sched_unlock(M *m)
{
    lock_release(&m->sched->lock);
    race_point(m->sched->shuffler);
}

/* Whether GOMAXPROCS has been lowered past p, whose M must then give it up. */
static inline bool p_is_surplus(const Sched *sched, const P *p)
{
    return p->id >= sched->settings.procs;
}
