/* Made-up output of a Go program, in each of the forms that watch reads. */
#pragma once

#include "engine/import/generation.h"

/* Two detailed samples of two Ps, with a line of output after each. */
extern const char DETAILED_SAMPLES[];

/* Three whole rolls, a torn one and some output. */
extern const char LOGGED_ROLLS[];

/* An execution trace being written. Its clock ticks in microseconds. */
typedef struct {
    uint8_t bytes[1 << 18], batch[1 << 10];
    size_t size, batch_size;
    uint32_t version;
    uint64_t generation;
} TraceWriter;

/* Its strings, and its stacks, which are named after their outermost functions. */
enum { SAYS_PREEMPTED = 1, SAYS_GOSCHED, SAYS_RECEIVE, SAYS_SWEEP };
enum { IN_MAIN = 1, IN_WORKER, IN_RUNTIME };

void trace_begin(TraceWriter *trace, uint32_t version);

/* Adds an event to the batch: its type, the ticks since the one before, and its arguments. */
#define TRACE(trace, ...)                                                                          \
    trace_add(trace, (const uint64_t[]){__VA_ARGS__}, COUNT_OF(((uint64_t[]){__VA_ARGS__})))
void trace_add(TraceWriter *trace, const uint64_t *numbers, size_t count);

void trace_end_batch(TraceWriter *trace, uint64_t thread, uint64_t tick);
void trace_end_generation(TraceWriter *trace);

/* Two generations on two Ps, in which everything happens once. Returns where the first ends. */
size_t trace_write_story(TraceWriter *trace, uint32_t version);
