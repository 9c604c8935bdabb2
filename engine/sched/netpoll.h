/* Waits that block no thread: sleeps and the network.
 *
 * Unlike Go: there are no sockets. A `net` statement knows when its data will come, and "polling"
 * asks which of those moments have passed. As in Go, no one notices until someone polls. */
#pragma once

#include "engine/sched/queues.h"

/* Parks g, which m runs, until then. */
void time_sleep(M *m, G *g, Nanos until, uint32_t line);
void netpoll_wait(M *m, G *g, Nanos until, uint32_t line);

/* Call after adding a timer to m's P. Makes sure that some M will wake for it. */
void wakeNetPoller(M *m, Nanos when);

/* Wakes the due sleepers of p into m's own queue. Returns whether there were any. */
bool run_timers(M *m, P *p);

/* Polls without blocking, for an M with a P: one G to run, and the others are queued. */
Found netpoll(M *m);

/* Polls for sysmon, which has no P: all go to the global queue. */
void netpoll_to_global(M *m);

/* For an M without a P. Unless another M does so or there is nothing to wait for, waits for the
 * network and the earliest timer of all Ps. m then has a P if one was idle, and maybe a G. */
Found netpoll_block(M *m);

/* Makes sure that the poller wakes by `when`. False if there is no poller. */
bool netpoll_break(Sched *sched, Nanos when);

/* When the next sleep or network wait falls due, or NEVER. */
Nanos netpoll_next_due(const Sched *sched);
