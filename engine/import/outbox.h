/* A queue of events with their payloads. Its memory is used again each time that it runs empty. A
 * zeroed Outbox is empty. */
#pragma once

#include <stddef.h>

#include "engine/base/memory.h"
#include "engine/event/event.h"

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
static inline const Event *outbox_peek(Outbox *outbox)
{
    if (outbox->first == outbox->count)
        return NULL;
    Event *event = &outbox->events[outbox->first];
    if (event->gs)
        event->gs = outbox->payloads + outbox->first_word;
    return event;
}

/* How much of `payloads` an event takes. */
size_t outbox_words_of(const Event *event);

static inline void outbox_pop(Outbox *outbox)
{
    const Event *event = &outbox->events[outbox->first++];
    if (event->gs)
        outbox->first_word += outbox_words_of(event);
    if (outbox->first == outbox->count)
        outbox->first = outbox->count = outbox->first_word = outbox->words = 0;
}

void outbox_free(Outbox *outbox);
