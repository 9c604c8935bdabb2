/* The one seam between Go's scheduler and the rest of the engine. The files of this folder call
 * nothing else of engine/host/ or engine/variants/, which define these functions, except for the
 * threads, locks and event ring of engine/host/platform/. */
#pragma once

#include "engine/sched/sched.h"

/* --- The host: what the machine, the program and the person at the keyboard do ---
 *
 * Commands are carried out while threads wait. So after each wait below, look again at the
 * settings, at `blocked` and at the P's own queue; and hold no lock across one. A
 * wait may also last until the machine has a core for the thread. */

/* Runs the statements of g, which has been dispatched on m, until it exits, waits, yields or is
 * preempted. m may come back without its P, if g was in a syscall. */
void host_execute(M *m, G *g);

/* Waits for the time that one search takes. If a command has blocked m or removed its P, m parks
 * here until it has a P again. */
void host_begin_search(M *m);

/* Waits for the time that the kernel takes to wake a thread. */
void host_pay_for_wakeup(M *m);

/* thread_park and thread_work, which also bring m->now up to date. `activity` shows in `top -H`. */
void host_park(M *m, Nanos deadline, const char *activity);
Nanos host_work(M *m, Nanos duration, bool burn, const char *activity);

/* Asks the host to look at the run, which may be deadlocked or want a die thrown. The caller's next
 * wait does not end before it has; host_await is a wait for nothing else. */
void host_call(Sched *sched);
void host_await(M *m);

/* Makes allm[mcount], whose thread starts in mstart. With Sched.lock held. If there can be no more
 * threads it returns NULL, and the run ends. */
M *host_new_m(M *m);

/* Whether the run may have created this many Gs in all. If not, it ends. */
bool host_allows_gs(M *m, uint64_t created);

/* Memory for a G or a Sudog, whose fields may hold anything; and its return. */
G *gfget(M *m);
void gfput(M *m, G *g);
struct Sudog *acquireSudog(M *m);
void releaseSudog(M *m, struct Sudog *sudog);

/* --- The variants: rules that Go lacks. With the default settings, none changes anything. --- */

typedef struct {
    bool limit_thieves; /* to half the busy Ps */
    int32_t passes;
    bool random_order;
    uint32_t fewest_queued; /* that a victim must have for a steal to succeed */
    /* Tries one victim, and sets *stolen to a G to run or NULL. Returns false to give up. */
    bool (*visit)(M *m, P *victim, int32_t pass, G **stolen);
    Found (*other_search)(M *m); /* in place of Go's passes, or NULL */
} StealRules;

/* `steal`, `victim`, `idle retire` and `dice`: changes Go's rules as the settings ask. */
void variant_change_rules(const Settings *settings, StealRules *rules);

/* `search steal-first`: steps 4 to 6 of findRunnable, in the order 6, 4, 5. */
Found variant_steal_first(M *m);

/* For an M whose search found nothing: the dice may rest it, and `idle retire` may retire it.
 * Returns true if it should search again, and false if it should go idle as in Go. */
bool variant_before_idling(M *m);

/* `steal middle` puts every use of p's queue under a lock. The director needs none, since no thread
 * is inside the scheduler while it works. */
void variant_wait_for_queue(M *m, P *p);

static inline void variant_lock_queue(M *m, P *p)
{
    if (m->sched->settings.steal == STEAL_MIDDLE && m->id != NO_ID)
        variant_wait_for_queue(m, p);
}

static inline void variant_unlock_queue(const M *m, P *p)
{
    if (m->sched->settings.steal == STEAL_MIDDLE && m->id != NO_ID)
        lock_release(&p->variants.queue_lock);
}
