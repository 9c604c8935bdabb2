/* Goroutines that wait for each other in a cycle, each for a mutex that the next one holds. A wait
 * on a channel is no link of a cycle, since any goroutine might end it. */
#pragma once

#include "engine/model/model.h"

typedef struct {
    const ModelG *g; /* waits for the mutex g->object, which the next link's G holds */
    int32_t holds;   /* the mutex that the link before it waits for */
    uint32_t length; /* of the cycle that starts with this link; 0 for a later link */
} CycleLink;

/* Each cycle's links in a row, starting at its lowest G. Valid until the next model_apply. */
typedef struct {
    CycleLink *links;
    size_t count;
} Cycles;

/* Its cost depends on the number of mutexes alone. Release it with free(cycles.links). */
Cycles cycles_find(const Model *model);

/* How many goroutines are in cycles. */
size_t cycles_count_gs(const Model *model);

/* The G that holds the mutex, if it is known and alive; or NULL. */
const ModelG *mutex_holder(const Model *model, int32_t mutex);
