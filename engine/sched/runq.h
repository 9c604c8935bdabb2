/* A P's run queue: a ring without a lock, and the runnext slot.
 *
 * Only the owner adds, at the tail. The owner and thieves both take from the head, and a
 * compare-and-swap on `head` settles who got a G. The counters only ever grow; a counter's slot is
 * its remainder by the size. */
#pragma once

#include "engine/host/platform/lockstep.h"
#include "engine/sched/g.h"

typedef struct {
    _Atomic uint32_t head, tail;
    _Atomic(G *) runnext;
    uint32_t size;       /* a power of two */
    _Atomic(G *) *slots; /* atomic, because a thief reads them before its claim succeeds */
    Clock *shuffler;     /* see race_point */
} RunQueue;

void runq_init(RunQueue *queue, uint32_t size, Clock *shuffler);
void runq_destroy(RunQueue *queue);

/* --- The owner's side --- */

/* Adds Gs at the tail. False, with none added, if the ring has no room for them. */
bool runq_push(RunQueue *queue, G *const *gs, uint32_t count);

/* Puts g in runnext, and returns the G that was there or NULL. */
G *runq_swap_next(RunQueue *queue, G *g);

/* Takes the oldest G of the ring, or returns NULL. */
G *runq_pop(RunQueue *queue);

/* Takes the oldest half of a full ring into batch, and returns how many that is: 0 if thieves have
 * made room meanwhile. */
uint32_t runq_take_half_if_full(RunQueue *queue, G **batch);

/* --- Anyone's --- */

/* Takes the oldest n - n/2 of the ring's n into batch, which has room for a whole ring.
 * Returns how many, and sets *had to n. */
uint32_t runqgrab(RunQueue *victim, G **batch, uint32_t *had);

/* Takes g out of runnext. False if it is there no longer. */
bool runq_claim_next(RunQueue *queue, G *g);

/* Of the ring alone. */
uint32_t runq_length(const RunQueue *queue);

/* Whether both the ring and runnext were empty at one moment. */
bool runqempty(const RunQueue *queue);

/* --- Not in Go --- */

/* As runqgrab, for any share of the ring, which is rounded up; but no more than `most`. */
uint32_t runq_take_share(RunQueue *victim, G **batch, uint32_t percent, uint32_t most,
                         uint32_t *had);

/* Takes the G at index length/2, or returns NULL if the ring holds fewer than two. For `steal
 * middle`, under a lock that the owner takes too. */
G *runq_take_middle(RunQueue *victim);
