/* The event stream: one ring that all threads write and the reader reads. A writer takes its place
 * with one atomic add, and that order is the order of events. It is causal, because whatever a
 * thread learns from another was emitted before it was made visible. Timestamps could not promise
 * that. No event is lost: if the reader lags, the writers wait. */
#pragma once

#include <stdalign.h>
#include <stddef.h>

#include "engine/base/limits.h"
#include "engine/base/memory.h"
#include "engine/event/event.h"
#include "engine/host/platform/clock.h"

/* One cache line, so that two writers never share one. An event's gs or text fill the `bytes` of
 * the cells after it. */
typedef struct {
    alignas(CACHE_LINE) union {
        Event event;
        uint8_t bytes[sizeof(Event)];
    };
    _Atomic uint64_t stamp; /* its place in the stream + 1, once the event is written */
} StreamCell;

typedef struct {
    StreamCell *cells;
    uint64_t size; /* a power of two */
    Clock *clock;
    void *memory;
    _Atomic uint64_t freed; /* cells that the reader is done with; updated in batches */

    /* Called on the emitting thread, for the kinds that are listened to. */
    alignas(CACHE_LINE) void (*listener)(void *context, const Thread *emitter, const Event *event);
    void *listener_context;
    atomic_bool listened[EV_KIND_COUNT];

    alignas(CACHE_LINE) _Atomic uint64_t taken; /* cells that writers have claimed */

    /* The reader's own. */
    alignas(CACHE_LINE) uint64_t read;
    uint64_t payload_cells; /* of the event that was peeked at */
    Nanos latest;
    uint8_t *payload;
    size_t payload_capacity;
} Stream;

/* It will hold at least that many cells, and any event with up to most_gs. */
void stream_init(Stream *stream, Clock *clock, uint64_t cells, uint32_t most_gs);
void stream_destroy(Stream *stream);

static inline StreamCell *stream_cell(const Stream *stream, uint64_t place)
{
    return &stream->cells[place & (stream->size - 1)];
}

/* --- Any engine thread --- */

/* Claims cells, and returns the place of the first. */
static inline uint64_t stream_claim(Stream *stream, Thread *self, uint64_t cells)
{
    enum { CELLS_AHEAD = 24 };
    const uint64_t first = atomic_fetch_add_explicit(&stream->taken, cells, memory_order_relaxed);
    if (first + cells > stream->freed + stream->size)
        thread_await_reader(self, &stream->freed, first + cells - stream->size);
    /* The reader's core read these last, and the writer's next atomic step would wait for them. */
    memory_prefetch_to_write(stream_cell(stream, first + CELLS_AHEAD));
    return first;
}

/* The same for an event with a payload, which it also writes. */
uint64_t stream_claim_with(Stream *stream, Thread *self, EventKind kind, const void *payload,
                           uint32_t count);

/* Lets the reader read the event that has been written at that place. */
static inline void stream_publish(StreamCell *cell, uint64_t place)
{
    /* Release: pairs with the acquire in stream_peek. */
    atomic_store_explicit(&cell->stamp, place + 1, memory_order_release);
}

/* --- The reader --- */

/* Lets the writers have the cells that have been read. */
void stream_free_cells(Stream *stream);

/* Copies the payload of the next event out of its cells, and points the event at the copy. */
void stream_gather_payload(Stream *stream, Event *event);

/* How many cells have been claimed and not yet read. */
static inline uint64_t stream_backlog(const Stream *stream)
{
    return atomic_load_explicit(&stream->taken, memory_order_relaxed) - stream->read;
}

/* The next event, valid until stream_pop, or NULL. */
static inline const Event *stream_peek(Stream *stream)
{
    StreamCell *cell = stream_cell(stream, stream->read);
    if (atomic_load_explicit(&cell->stamp, memory_order_acquire) != stream->read + 1) {
        stream_free_cells(stream);
        return NULL;
    }
    Event *event = &cell->event;
    if (event->t < stream->latest) /* threads read the clock a little before they take a place */
        event->t = stream->latest;
    stream->latest = event->t;
    if (event->text && event->text != (const char *)stream->payload)
        stream_gather_payload(stream, event);
    return event;
}

static inline void stream_pop(Stream *stream)
{
    enum { CELLS_AHEAD = 16 };
    stream->read += 1 + stream->payload_cells;
    stream->payload_cells = 0;
    __builtin_prefetch(stream_cell(stream, stream->read + CELLS_AHEAD));
    if (stream->read - atomic_load_explicit(&stream->freed, memory_order_relaxed) >=
        stream->size / 4)
        stream_free_cells(stream);
}
