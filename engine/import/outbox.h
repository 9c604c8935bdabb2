/* A queue of events with their payloads. Its memory is used again each time that it runs empty. A
 * zeroed Outbox is empty. */
#pragma once

#include <stddef.h>

#include "engine/base/memory.h"
#include "engine/model/event.h"

typedef struct {
    Event *events;
    size_t first, count, capacity;
    uint32_t *payloads; /* in the events' order, each rounded up to whole words */
    size_t first_word, words, word_capacity;
} Outbox;

/* Copies the event and its payload; a text's `count` must be its length. */
void outbox_push(Outbox *outbox, const Event *event);

/* Room for an event that has no payload. */
static inline Event *outbox_add(Outbox *outbox)
{
    if (outbox->count == outbox->capacity)
        outbox->events =
            memory_reserve(outbox->events, &outbox->capacity, outbox->count + 1, sizeof(Event));
    return &outbox->events[outbox->count++];
}

/* The oldest event, valid until the next call, or NULL. */
const Event *outbox_peek(Outbox *outbox);
void outbox_pop(Outbox *outbox);

void outbox_free(Outbox *outbox);
