/* Moving Gs into and out of the local queues and the global one. */
#pragma once

#include "engine/sched/sched.h"

/* A G that has been taken to run, and where it was found. g is NULL if there was none. */
typedef struct {
    G *g;
    From from;
    bool fairness; /* by the look at the global queue on every 61st tick */
} Found;

/* Where a G goes that was just started or woken. */
static inline Queue queue_for_woken(const Sched *sched)
{
    return sched->settings.runnext ? QUEUE_RUNNEXT : QUEUE_LOCAL;
}

/* Tells of g with `event`, whose `how` names the Queue, and puts it there. Unless that is the
 * global queue, the caller owns p, or is the director at a standstill. */
void enqueue(M *m, P *p, G *g, Event event);

/* The same for the global queue, by a caller that holds Sched.lock. */
void globrunqput(M *m, G *g, Event event);

/* Puts the first `count` Gs of its batch on m's own ring, which has room for them. */
void runqputbatch(M *m, uint32_t count);

/* Takes from m's own runnext, or else its ring. */
Found runqget(M *m);

/* Takes one G from the global queue. */
Found globrunqget(M *m);

/* Takes a fair share of the global queue: one G to run, and the rest for m's empty ring. */
Found globrunqgetbatch(M *m);

/* Moves all that p has to the global queue. At a standstill. */
void runqdrain(M *director, P *p);
