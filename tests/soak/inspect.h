/* What must be true of the scheduler's state whenever every thread is waiting for something. No
 * wake-up is then under way, so one that is owed has been lost, however soon some later event would
 * have made up for it. */
#pragma once

#include "engine/engine.h"
#include "engine/model/model.h"

typedef struct {
    const Model *model; /* of the events that the reader has taken */
    Nanos rules_since;  /* when a setting last changed; the reader keeps it up to date */
    Nanos unwatched_since;
    const char *complaint; /* the first, or NULL */
    Nanos when;
} Inspection;

/* An Inspector, whose context is an Inspection. */
Inspector inspect_scheduler;
