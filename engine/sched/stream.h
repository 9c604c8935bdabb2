/* The event stream: one ring that all threads write and the host reads. A writer takes its place
 * with one atomic add, and that order is the order of events. It is causal, because whatever a
 * thread learns from another was emitted before it was made visible. Timestamps could not promise
 * that. No event is lost: if the host lags, the writers wait. */
#pragma once

#include <stdalign.h>
#include <stddef.h>

#include "engine/base/memory.h"
#include "engine/clock/clock.h"
#include "engine/model/event.h"

enum { STREAM_CELL_BYTES = offsetof(Event, count) + sizeof(uint32_t) };

/* An event without its pointer. Its gs or text fill the cells after it. */
typedef struct {
    uint8_t bytes[STREAM_CELL_BYTES];
    _Atomic uint32_t stamp; /* its place in the stream + 1, once it is written */
} StreamCell;

typedef struct {
    StreamCell *cells;
    uint64_t size; /* a power of two */
    Clock *clock;
    _Atomic uint64_t freed; /* cells that the host is done with; told in batches */

    alignas(CACHE_LINE) _Atomic uint64_t taken; /* cells that writers have claimed */

    /* The host's own. */
    alignas(CACHE_LINE) uint64_t read;
    uint64_t event_cells; /* of `event`; 0 if none is in hand */
    Event event;
    Nanos latest;
    uint8_t *payload;
    size_t payload_capacity;
} Stream;

/* It will hold at least that many cells, and any event with up to most_gs. */
void stream_init(Stream *stream, Clock *clock, uint64_t cells, uint32_t most_gs);
void stream_destroy(Stream *stream);

/* Any engine thread. */
void stream_put(Stream *stream, Thread *self, const Event *event);

/* Host only. The next event, valid until stream_pop, or NULL. */
const Event *stream_peek(Stream *stream);
void stream_pop(Stream *stream);
