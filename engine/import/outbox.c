#include "engine/import/outbox.h"

#include <stdlib.h>
#include <string.h>

static size_t payload_bytes(const Event *event)
{
    const Payload payload = event_payload(event->kind);
    return payload == PAYLOAD_TEXT ? (size_t)event->count + 1
           : payload == PAYLOAD_GS ? event->count * sizeof(GId)
                                   : 0;
}

static size_t payload_words(const Event *event)
{
    return (payload_bytes(event) + sizeof(uint32_t) - 1) / sizeof(uint32_t);
}

void outbox_push(Outbox *outbox, const Event *event)
{
    *outbox_add(outbox) = *event;
    const size_t words = payload_words(event);
    if (words == 0)
        return;
    outbox->payloads = memory_reserve(outbox->payloads, &outbox->word_capacity,
                                      outbox->words + words, sizeof(uint32_t));
    memcpy(outbox->payloads + outbox->words, event->text, payload_bytes(event));
    outbox->words += words;
}

const Event *outbox_peek(Outbox *outbox)
{
    if (outbox->first == outbox->count)
        return NULL;
    Event *event = &outbox->events[outbox->first];
    if (event->gs)
        event->gs = outbox->payloads + outbox->first_word;
    return event;
}

void outbox_pop(Outbox *outbox)
{
    const Event *event = &outbox->events[outbox->first++];
    if (event->gs)
        outbox->first_word += payload_words(event);
    if (outbox->first == outbox->count)
        outbox->first = outbox->count = outbox->first_word = outbox->words = 0;
}

void outbox_free(Outbox *outbox)
{
    free(outbox->events);
    free(outbox->payloads);
    *outbox = (Outbox){0};
}
