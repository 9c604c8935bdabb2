/* Channels. g is the G that m runs, and `line` that of its statement. A G that parks here stays on
 * that statement, and calls the same function again when it runs, to learn the outcome. */
#pragma once

#include "engine/sched/sched.h"

typedef struct {
    Lock lock;
    int32_t id;
    uint32_t buffered, capacity; /* items carry no value, so a count is the whole buffer */
    bool closed;
    GQueue receivers, senders;
} Chan;

typedef enum {
    CHAN_DONE,
    CHAN_PARKED, /* g has left */
    CHAN_CLOSED,
} ChanResult;

ChanResult chansend(M *m, G *g, Chan *chan, uint32_t line);
ChanResult chanrecv(M *m, G *g, Chan *chan, uint32_t line);

/* CHAN_CLOSED if it was closed already. */
ChanResult closechan(M *m, const G *g, Chan *chan, uint32_t line);
