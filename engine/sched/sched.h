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
#include "engine/event/settings.h"
#include "engine/host/platform/stream.h"
#include "engine/sched/runq.h"
#include "engine/sched/timers.h"

typedef struct Sched Sched;
typedef struct M M;

typedef enum {
    PROC_DEAD,    /* beyond GOMAXPROCS */
    PROC_IDLE,    /* on the idle stack; its queue is empty */
    PROC_HELD,    /* by an M, which may be in a syscall */
    PROC_RETIRED, /* not in Go: see `idle retire` */
    PROC_GCSTOP,  /* while the world is stopped; it keeps its queue */
} ProcStatus;

typedef struct P {
    RunQueue runq;

    /* Its M writes these, and sysmon watches them. */
    _Atomic uint32_t schedtick;   /* counts time slices */
    _Atomic uint32_t syscalltick; /* counts syscalls */
    _Atomic(M *) syscall_m;       /* its M, during a syscall; whoever swaps that out has the P */

    /* Its M's own. */
    alignas(CACHE_LINE) int16_t id;
    G **batch; /* room for a ringful of Gs on the move, and one more */
    GId *batch_ids;
    Random victims;
    Nanos fractional_time; /* that it has marked for in this cycle: see mark.c */

    /* Written under Sched.lock. */
    _Atomic ProcStatus status;
    _Atomic(M *) m;
    struct P *next_idle;

    Timers timers;

    /* sysmon's own: the ticks that it saw last, and since when. */
    struct {
        uint32_t schedtick, syscalltick;
        Nanos schedwhen, syscallwhen;
        bool asked; /* its G to give way, at the last look */
    } seen;

    struct {
        Lock queue_lock;
        Random dice;
        struct P *last_victim; /* the latest that it took something from, or NULL */
    } variants;                /* not in Go: see engine/variants/ */
} P;

/* A G that has been taken to run, and where it was found. g is NULL if there was none. */
typedef struct {
    G *g;
    From from;
    RunReason reason;
} Found;

/* sysmon has an M as well, with no id and never a P; so have the collector and the host's director.
 */
struct M {
    Sched *sched;
    Thread *thread;
    int16_t id;

    /* Its own. While it is parked, the M that starts it sets `p` and `spinning`. */
    P *p;
    Nanos now;     /* when it last read the clock */
    bool spinning; /* out of work, and looking for some */

    /* Likewise. See locked.c. */
    uint64_t locks; /* how often a G has locked itself to it, and not unlocked */
    bool exited;    /* that G has exited */
    Found handed;   /* that G, as another M has found it */

    atomic_bool running; /* it is in a G's own code */
    atomic_bool preempt; /* sysmon wants that G to give way */
    atomic_bool given_p; /* it was parked, and may now go on */

    /* Under Sched.lock. */
    bool parked;
    M *next_idle;

    bool blocked; /* not in Go: the `block` command holds it. That changes only while m waits. */
    struct {
        bool roll_failed;         /* in this search */
        uint32_t failed_searches; /* how many in a row ended so */
    } variants;
};

/* The garbage collector: see gc.c and mark.c. Under Sched.lock. */
typedef struct {
    bool wanted;     /* someone has asked for a cycle that has not begun, */
    Nanos next_work; /* with this much marking, */
    GQueue waiters;  /* and these wait for it */
    bool under_way;

    _Atomic Nanos unclaimed; /* marking that no worker has taken on; may fall below 0 */
    int32_t workers, dedicated_wanted;

    /* Changed only while the world is stopped. */
    Nanos started, piece;
    double fractional_goal;
} Collection;

struct Sched {
    /* Fixed, or changed only while every M waits. */
    Settings settings;
    Clock *clock;
    Clock *shuffler; /* see race_point */
    P *allp[MAX_PROCS];
    M *sysmon;
    M *collector;      /* NULL until it is needed */
    struct Game *game; /* not in Go: see engine/variants/game.h */

    alignas(CACHE_LINE) atomic_bool gcwaiting; /* the world is to stop; written under the lock */
    Collection gc;

    Stream stream; /* of events: see emit.h */

    /* Written under the lock. The atomic ones may be read without it. */
    alignas(CACHE_LINE) Lock lock;
    GQueue runq; /* the global queue */
    _Atomic uint32_t runqsize;
    alignas(CACHE_LINE) P *pidle;   /* the stack of idle Ps */
    M *midle;                       /* and that of parked Ms */
    _Atomic int32_t npidle, npheld; /* Ps that are idle, and that an M holds */
    _Atomic int32_t mcount;
    bool sysmon_waiting, sysmon_woken_by_syscall;
    _Atomic(M *) poller; /* the M that waits for the network and the timers */

    _Atomic int32_t nmspinning;
    _Atomic Nanos poll_until; /* when the poller will wake by itself */
    _Atomic Nanos lastpoll;
    Timers network;

    alignas(CACHE_LINE) _Atomic uint64_t created; /* Gs so far, which is the latest id */
    alignas(CACHE_LINE) M *allm[MAX_THREADS];
};

/* Takes any lock. A simulation test may let other threads in just before. */
static inline void m_lock(M *m, Lock *lock)
{
    race_point(m->sched->shuffler);
    lock_acquire(lock, m->thread);
}

static inline void sched_lock(M *m)
{
    m_lock(m, &m->sched->lock);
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

/* Whether m, when parked, is on the idle list, from which anyone may take it. */
static inline bool m_is_spare(const M *m)
{
    return !m->blocked && m->locks == 0;
}
