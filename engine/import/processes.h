/* Tells apart the processes that report into one stream, as under `go run`. A sample does not say
 * whose it is, but each process's clock and ticks only rise. A zeroed Processes has seen none. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    int32_t number;  /* from 1 */
    uint64_t ms;     /* of its latest sample */
    uint32_t tick;   /* P0's then, or 0 */
    uint64_t sample; /* the place of that sample in the stream */
} Process;

typedef struct {
    Process recent[16];
    uint64_t samples;
    uint64_t period; /* the latest between two samples of one process, or 0 */
    int32_t count;
    int32_t latest;  /* that reported */
    int32_t lasting; /* the newest that has reported twice */
    bool overlapped;
} Processes;

/* The number of the process that most likely gave this sample. */
int32_t processes_attribute(Processes *processes, uint64_t ms, uint32_t tick);
