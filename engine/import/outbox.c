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

size_t outbox_words_of(const Event *event)
{
    return (payload_bytes(event) + sizeof(uint32_t) - 1) / sizeof(uint32_t);
}

void outbox_push(Outbox *outbox, const Event *event)
{
    *outbox_add(outbox) = *event;
    const size_t words = outbox_words_of(event);
    if (words == 0)
        return;
    outbox->payloads = memory_reserve(outbox->payloads, &outbox->word_capacity,
                                      outbox->words + words, sizeof(uint32_t));
    memcpy(outbox->payloads + outbox->words, event->text, payload_bytes(event));
    outbox->words += words;
}

void outbox_free(Outbox *outbox)
{
    free(outbox->events);
    free(outbox->payloads);
    *outbox = (Outbox){0};
}
