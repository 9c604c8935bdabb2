/* Channels. g is the G that m runs, and op its statement. A G that parks here stays on that
 * statement, and calls the same function again when it runs, to learn the outcome. */
#pragma once

#include "engine/sched/sched.h"

typedef enum {
    CHAN_DONE,
    CHAN_PARKED, /* g has left */
    CHAN_CLOSED,
} ChanResult;

ChanResult chansend(M *m, G *g, const Op *op);
ChanResult chanrecv(M *m, G *g, const Op *op);

/* CHAN_CLOSED if it was closed already. */
ChanResult closechan(M *m, const G *g, const Op *op);
