#include "engine/host/platform/stream.h"

#include <stdlib.h>
#include <string.h>

enum { CELL_BYTES = sizeof(Event) };

static size_t payload_bytes(EventKind kind, uint32_t count)
{
    return event_payload(kind) == PAYLOAD_GS ? count * sizeof(GId) : count;
}

static uint64_t cells_for(size_t bytes)
{
    return (bytes + CELL_BYTES - 1) / CELL_BYTES;
}

static size_t piece_at(size_t offset, size_t bytes)
{
    return bytes - offset < CELL_BYTES ? bytes - offset : CELL_BYTES;
}

void stream_init(Stream *stream, Clock *clock, uint64_t cells, uint32_t most_gs)
{
    *stream = (Stream){.clock = clock, .size = 64};
    while (stream->size < cells || stream->size < 2 * cells_for(most_gs * sizeof(GId) + MAX_TEXT))
        stream->size *= 2;
    /* Aligned by hand, because calloc leaves the pages that a short run never uses untouched. */
    uint8_t *memory = stream->memory = memory_alloc(stream->size + 1, sizeof(StreamCell));
    memory_in_bulk(memory, (stream->size + 1) * sizeof(StreamCell));
    stream->cells = (StreamCell *)(void *)(memory + CACHE_LINE - (uintptr_t)memory % CACHE_LINE);
}

void stream_destroy(Stream *stream)
{
    free(stream->memory);
    free(stream->payload);
}

uint64_t stream_claim_with(Stream *stream, Thread *self, EventKind kind, const void *payload,
                           uint32_t count)
{
    const size_t bytes = payload_bytes(kind, count);
    const uint64_t first = stream_claim(stream, self, 1 + cells_for(bytes));
    uint64_t place = first;
    for (size_t offset = 0; offset < bytes; offset += CELL_BYTES)
        memcpy(stream_cell(stream, ++place)->bytes, (const uint8_t *)payload + offset,
               piece_at(offset, bytes));
    return first;
}

void stream_free_cells(Stream *stream)
{
    if (stream->read != atomic_load_explicit(&stream->freed, memory_order_relaxed)) {
        stream->freed = stream->read;
        clock_reader_progressed(stream->clock);
    }
}

void stream_gather_payload(Stream *stream, Event *event)
{
    const size_t bytes = payload_bytes(event->kind, event->count);
    stream->payload = memory_reserve(stream->payload, &stream->payload_capacity, bytes + 1, 1);
    uint64_t place = stream->read;
    for (size_t offset = 0; offset < bytes; offset += CELL_BYTES)
        memcpy(stream->payload + offset, stream_cell(stream, ++place)->bytes,
               piece_at(offset, bytes));
    stream->payload[bytes] = '\0';
    stream->payload_cells = cells_for(bytes);
    event->text = (const char *)stream->payload;
}
