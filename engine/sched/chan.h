/* Channels. g is the G that m runs, and `line` that of its statement. A G that parks here stays on
 * that statement, and calls the same function again when it runs, to learn the outcome. */
#pragma once

#include "engine/sched/sched.h"

typedef struct Chan Chan;

/* A G's place in one line. The G itself will not do, since in a select it stands in several. */
typedef struct Sudog {
    G *g;
    struct Sudog *sibling; /* the next of its G's */
    union {
        struct {
            struct Sudog *prev, *next;
            struct WaitQueue *queue; /* NULL once it has left */
        };
        Timeout timeout; /* if it has no channel */
    };
    Chan *chan;
    uint8_t choice; /* its case of a select, or NO_CASE */
} Sudog;

/* First in, first out. */
typedef struct WaitQueue {
    Sudog *first, *last;
} WaitQueue;

struct Chan {
    Lock lock;
    int32_t id;
    uint32_t buffered, capacity; /* items carry no value, so a count is the whole buffer */
    bool closed;
    WaitQueue recvq, sendq;
};

typedef enum {
    CHAN_DONE,
    CHAN_PARKED, /* g has left */
    CHAN_CLOSED,
} ChanResult;

ChanResult chansend(M *m, G *g, Chan *chan, uint32_t line);
ChanResult chanrecv(M *m, G *g, Chan *chan, uint32_t line);

/* CHAN_CLOSED if it was closed already. */
ChanResult closechan(M *m, const G *g, Chan *chan, uint32_t line);

/* --- The steps of those, which a select takes too --- */

typedef struct {
    ChanResult result; /* CHAN_PARKED: nothing was done, and g would have to park */
    G *partner;        /* took or gave the item; wake it once the lock is released. Or NULL. */
} Attempt;

/* With the channel's lock held. */
Attempt chan_try_send(M *m, const G *g, Chan *chan, uint32_t line);
Attempt chan_try_recv(M *m, const G *g, Chan *chan, uint32_t line);
void chan_emit(M *m, const G *g, const Chan *chan, ChanOp op, uint32_t line);
void waitq_add(WaitQueue *queue, Sudog *sudog);
void waitq_remove(WaitQueue *queue, Sudog *sudog);

void chan_wake(M *m, G *waiter, WakeReason woken, const G *waker);

/* Adds a Sudog to those of g. `chan` is NULL for a timeout. */
Sudog *sudog_add(M *m, G *g, Chan *chan, uint8_t choice);

/* For a G that has been woken and stands in no line: frees its Sudogs, and gives the outcome. */
ChanResult chan_end_wait(M *m, G *g);
