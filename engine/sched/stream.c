#include "engine/sched/stream.h"

#include <stdlib.h>
#include <string.h>

static size_t payload_bytes(const Event *event)
{
    return event_payload(event->kind) == PAYLOAD_GS ? event->count * sizeof(GId) : event->count;
}

static uint64_t cells_for(size_t payload)
{
    return 1 + (payload + STREAM_CELL_BYTES - 1) / STREAM_CELL_BYTES;
}

static StreamCell *cell_at(const Stream *stream, uint64_t place)
{
    return &stream->cells[place & (stream->size - 1)];
}

static size_t piece_at(size_t offset, size_t bytes)
{
    return bytes - offset < STREAM_CELL_BYTES ? bytes - offset : STREAM_CELL_BYTES;
}

void stream_init(Stream *stream, Clock *clock, uint64_t cells, uint32_t most_gs)
{
    *stream = (Stream){.clock = clock, .size = 64};
    while (stream->size < cells || stream->size < 2 * cells_for(most_gs * sizeof(GId) + MAX_TEXT))
        stream->size *= 2;
    stream->cells = memory_alloc(stream->size, sizeof(StreamCell));
}

void stream_destroy(Stream *stream)
{
    free(stream->cells);
    free(stream->payload);
}

void stream_put(Stream *stream, Thread *self, const Event *event)
{
    const size_t bytes = event->count == 0 ? 0 : payload_bytes(event);
    const uint64_t cells = cells_for(bytes);
    const uint64_t first = atomic_fetch_add_explicit(&stream->taken, cells, memory_order_relaxed);
    if (first + cells > stream->freed + stream->size)
        thread_await_host(self, &stream->freed, first + cells - stream->size);

    uint64_t place = first;
    for (size_t offset = 0; offset < bytes; offset += STREAM_CELL_BYTES) {
        StreamCell *cell = cell_at(stream, ++place);
        memcpy(cell->bytes, event->text + offset, piece_at(offset, bytes));
        atomic_store_explicit(&cell->stamp, (uint32_t)place + 1, memory_order_relaxed);
    }
    StreamCell *head = cell_at(stream, first);
    memcpy(head->bytes, event, STREAM_CELL_BYTES);
    /* Release: pairs with the acquire in stream_peek. */
    atomic_store_explicit(&head->stamp, (uint32_t)first + 1, memory_order_release);
}

static void free_cells(Stream *stream)
{
    if (stream->read != atomic_load_explicit(&stream->freed, memory_order_relaxed)) {
        stream->freed = stream->read;
        clock_host_progressed(stream->clock);
    }
}

static const char *gather_payload(Stream *stream, size_t bytes)
{
    stream->payload = memory_reserve(stream->payload, &stream->payload_capacity, bytes + 1, 1);
    uint64_t place = stream->read;
    for (size_t offset = 0; offset < bytes; offset += STREAM_CELL_BYTES)
        memcpy(stream->payload + offset, cell_at(stream, ++place)->bytes, piece_at(offset, bytes));
    stream->payload[bytes] = '\0';
    return (const char *)stream->payload;
}

const Event *stream_peek(Stream *stream)
{
    Event *event = &stream->event;
    if (stream->event_cells != 0)
        return event;
    const StreamCell *head = cell_at(stream, stream->read);
    if (atomic_load_explicit(&head->stamp, memory_order_acquire) != (uint32_t)stream->read + 1) {
        free_cells(stream);
        return NULL;
    }
    memcpy(event, head->bytes, STREAM_CELL_BYTES);
    /* Threads read the clock a little before they take their place. */
    event->t = stream->latest = nanos_max(event->t, stream->latest);
    const size_t bytes = event->count == 0 ? 0 : payload_bytes(event);
    event->text = event_payload(event->kind) == PAYLOAD_NONE ? NULL : gather_payload(stream, bytes);
    stream->event_cells = cells_for(bytes);
    return event;
}

void stream_pop(Stream *stream)
{
    stream->read += stream->event_cells;
    stream->event_cells = 0;
    if (stream->read - atomic_load_explicit(&stream->freed, memory_order_relaxed) >=
        stream->size / 4)
        free_cells(stream);
}
