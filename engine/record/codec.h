/* Entries as bytes, a few for each. The codec knows an Event's fields and nothing of its kinds, so
 * a new kind needs no change here. docs/recordings.md gives the encoding. */
#pragma once

#include "engine/record/bytes.h"
#include "engine/record/entry.h"

enum { FORECAST_PS = 64, MAX_PAYLOAD_BYTES = 8 << 20 };

/* What the next entry is expected to hold. Both ends start from zeroes with every chunk. */
typedef struct {
    Nanos t;
    int16_t p;
    struct {
        GId g;
        int16_t m;
    } by_p[FORECAST_PS];
    struct {
        int64_t value;
        int32_t other;
        uint32_t extra, line;
        uint8_t how;
    } kinds[UINT8_MAX + 1];
} Forecast;

/* A zeroed Encoder is empty. Its owner frees `bytes`. */
typedef struct {
    uint8_t *bytes;
    size_t size, capacity;
    Forecast forecast;
} Encoder;

void encoder_add(Encoder *encoder, const Event *entry);

/* Empties it for the next chunk, and keeps its memory. */
void encoder_reset(Encoder *encoder);

/* A zeroed Decoder is at its end. */
typedef struct {
    ByteReader in;
    Forecast forecast;
    void *payload;
    size_t payload_room;
} Decoder;

/* The bytes stay the caller's, and need not be trusted. */
void decoder_start(Decoder *decoder, const uint8_t *bytes, size_t size);

/* False at the end, or if it has failed. The entry's payload is valid until the next call; its text
 * is printable whatever the bytes held. */
bool decoder_next(Decoder *decoder, Event *entry);

void decoder_free(Decoder *decoder);

/* Gives cues other lines. `reword` returns the new one, which may be the one that it was given. */
typedef struct {
    const char *(*reword)(void *context, const char *line);
    void *context;
} CueRewording;

/* Encodes the entries afresh, with their cues reworded. */
Encoder entries_reword(ByteReader entries, CueRewording rewording);
