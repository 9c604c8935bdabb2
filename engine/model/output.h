/* What the program printed: a scenario's `print` statements, or a real program's lines. A
 * MODEL_FULL keeps the latest OUTPUT_KEPT. */
#pragma once

#include <stddef.h>

#include "engine/event/event.h"

enum { OUTPUT_KEPT = 1000, OUTPUT_SIZE = 240 };

typedef struct {
    char text[OUTPUT_SIZE]; /* ends in "…" if it was cut to fit */
    Nanos t;
    GId g; /* that printed it, with its function and its ModelG.home; or NO_G */
    int32_t func;
    uint8_t home;
    bool on_stderr;
} OutputLine;

typedef struct {
    uint64_t count; /* of all the lines so far */
    OutputLine *ring;
    size_t size, capacity;
} Output;

/* Lines are numbered from 0. Those from output_oldest up to `count` can be read. */
static inline uint64_t output_oldest(const Output *output)
{
    return output->count > output->size ? output->count - output->size : 0;
}

static inline const OutputLine *output_line(const Output *output, uint64_t number)
{
    return &output->ring[number % output->size];
}
