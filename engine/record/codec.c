/* An entry is its kind, a mask of the fields that differ from the forecast, and those differences.
 * A loop in a scenario then gives the same bytes again and again, which zstd all but removes. */
#include "engine/record/codec.h"

#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"

/* The seven that change most often come first, so that the mask is usually one byte. */
typedef enum { T, P, G, VALUE, HOW, OTHER, EXTRA, M, LINE, FIELD_COUNT } Field;
enum { HAS_GS = 1 << FIELD_COUNT, HAS_TEXT = HAS_GS << 1, MASK_END = HAS_TEXT << 1 };
enum { LONGEST_HEAD = 1 + LONGEST_NUMBER * (FIELD_COUNT + 2) };

static const Nanos LATEST_TIME = NEVER / 2;

static inline size_t p_slot(int16_t p)
{
    return (uint16_t)p % FORECAST_PS;
}

static inline void update_forecast(Forecast *forecast, const Event *entry)
{
    forecast->t = entry->t;
    forecast->p = entry->p;
    forecast->by_p[p_slot(entry->p)].g = entry->g;
    forecast->by_p[p_slot(entry->p)].m = entry->m;
    forecast->kinds[entry->kind].value = entry->value;
    forecast->kinds[entry->kind].other = entry->other;
    forecast->kinds[entry->kind].extra = entry->extra;
    forecast->kinds[entry->kind].line = entry->line;
    forecast->kinds[entry->kind].how = entry->how;
}

static inline Payload payload_of(uint8_t kind)
{
    return kind >= ENTRY_RUN ? PAYLOAD_TEXT : event_payload((EventKind)kind);
}

static uint8_t *put_payload(uint8_t *out, const Event *entry, uint32_t mask, size_t count)
{
    out = bytes_put_number(out, count);
    if (mask & HAS_TEXT)
        return (uint8_t *)memcpy(out, entry->text, count) + count;
    for (size_t i = 0; i < count; i++)
        out = bytes_put_number(out, zigzag((uint64_t)entry->gs[i] - (i ? entry->gs[i - 1] : 0)));
    return out;
}

void encoder_add(Encoder *encoder, const Event *entry)
{
    Forecast *forecast = &encoder->forecast;
    const uint64_t differences[FIELD_COUNT] = {
        [T] = (uint64_t)entry->t - (uint64_t)forecast->t,
        [P] = (uint64_t)(entry->p - forecast->p),
        [G] = (uint64_t)entry->g - forecast->by_p[p_slot(entry->p)].g,
        [M] = (uint64_t)(entry->m - forecast->by_p[p_slot(entry->p)].m),
        [VALUE] = (uint64_t)entry->value - (uint64_t)forecast->kinds[entry->kind].value,
        [HOW] = (uint64_t)(entry->how - forecast->kinds[entry->kind].how),
        [OTHER] = (uint64_t)((int64_t)entry->other - forecast->kinds[entry->kind].other),
        [EXTRA] = (uint64_t)entry->extra - forecast->kinds[entry->kind].extra,
        [LINE] = (uint64_t)entry->line - forecast->kinds[entry->kind].line,
    };
    uint32_t mask = 0;
    for (uint32_t field = 0; field < FIELD_COUNT; field++)
        mask |= (uint32_t)(differences[field] != 0) << field;

    const Payload payload = entry->gs ? payload_of(entry->kind) : PAYLOAD_NONE;
    const size_t count = payload == PAYLOAD_TEXT ? strnlen(entry->text, MAX_PAYLOAD_BYTES)
                         : payload == PAYLOAD_GS ? entry->count
                                                 : 0;
    const size_t needed = encoder->size + LONGEST_HEAD + count * (payload == PAYLOAD_GS ? 5 : 1);
    if (needed > encoder->capacity)
        encoder->bytes = memory_reserve(encoder->bytes, &encoder->capacity, needed, 1);

    const uint32_t carried = count == 0 ? 0 : payload == PAYLOAD_GS ? HAS_GS : HAS_TEXT;
    uint8_t *out = encoder->bytes + encoder->size;
    *out++ = entry->kind;
    out = bytes_put_number(out, mask | carried);
    for (; mask != 0; mask &= mask - 1)
        out = bytes_put_number(out, zigzag(differences[__builtin_ctz(mask)]));
    if (carried)
        out = put_payload(out, entry, carried, count);
    encoder->size = (size_t)(out - encoder->bytes);
    update_forecast(forecast, entry);
}

void encoder_reset(Encoder *encoder)
{
    encoder->size = 0;
    memset(&encoder->forecast, 0, sizeof encoder->forecast);
}

void decoder_start(Decoder *decoder, const uint8_t *bytes, size_t size)
{
    decoder->in = (ByteReader){bytes, size > 0 ? bytes + size : bytes, false};
    memset(&decoder->forecast, 0, sizeof decoder->forecast);
}

static bool take_payload(Decoder *decoder, Event *entry, uint64_t carried)
{
    const uint64_t count = bytes_take_number(&decoder->in);
    const Payload payload = payload_of(entry->kind);
    const bool known = entry->kind < EV_KIND_COUNT || entry->kind >= ENTRY_RUN;
    if (count > (uint64_t)(decoder->in.end - decoder->in.next) || count > MAX_PAYLOAD_BYTES ||
        (known && payload != (carried == HAS_GS ? PAYLOAD_GS : PAYLOAD_TEXT)))
        return false;
    /* Enough for a GId, or for U+FFFD, in place of each byte. */
    decoder->payload =
        memory_reserve(decoder->payload, &decoder->payload_room, count + 1, sizeof(GId));
    if (carried == HAS_GS) {
        GId *gs = decoder->payload;
        for (size_t i = 0; i < count; i++)
            gs[i] = (GId)((i ? gs[i - 1] : 0) + unzigzag(bytes_take_number(&decoder->in)));
        entry->gs = gs;
        entry->count = (uint32_t)count;
        return true;
    }
    Text text =
        text_in(decoder->payload,
                entry_is_event(entry) && count >= MAX_TEXT ? MAX_TEXT : (count + 1) * sizeof(GId));
    text_add_printable(&text, (const char *)decoder->in.next, count);
    decoder->in.next += count;
    entry->text = text.data;
    entry->count = (uint32_t)text.length;
    return true;
}

bool decoder_next(Decoder *decoder, Event *entry)
{
    if (decoder->in.next == decoder->in.end || decoder->in.failed)
        return false;
    Forecast *forecast = &decoder->forecast;
    const uint8_t kind = *decoder->in.next++;
    const uint64_t mask = bytes_take_number(&decoder->in);
    uint64_t differences[FIELD_COUNT] = {0};
    for (uint64_t left = mask % HAS_GS; left != 0; left &= left - 1)
        differences[__builtin_ctzll(left)] = unzigzag(bytes_take_number(&decoder->in));

    const int16_t p = (int16_t)((uint64_t)forecast->p + differences[P]);
    *entry = (Event){
        .kind = kind,
        .t = (Nanos)((uint64_t)forecast->t + differences[T]),
        .p = p,
        .g = (GId)(forecast->by_p[p_slot(p)].g + differences[G]),
        .m = (int16_t)((uint64_t)forecast->by_p[p_slot(p)].m + differences[M]),
        .value = (int64_t)((uint64_t)forecast->kinds[kind].value + differences[VALUE]),
        .how = (uint8_t)(forecast->kinds[kind].how + differences[HOW]),
        .other = (int32_t)((uint64_t)forecast->kinds[kind].other + differences[OTHER]),
        .extra = (uint32_t)(forecast->kinds[kind].extra + differences[EXTRA]),
        .line = (uint32_t)(forecast->kinds[kind].line + differences[LINE]),
        .text = payload_of(kind) == PAYLOAD_TEXT ? "" : NULL,
    };
    const uint64_t carried = mask & (HAS_GS | HAS_TEXT);
    if (mask >= MASK_END || carried == (HAS_GS | HAS_TEXT) || entry->t < 0 ||
        entry->t > LATEST_TIME || (carried && !take_payload(decoder, entry, carried)))
        decoder->in.failed = true;
    update_forecast(forecast, entry);
    return !decoder->in.failed;
}

void decoder_free(Decoder *decoder)
{
    free(decoder->payload);
    *decoder = (Decoder){0};
}

Encoder entries_reword(ByteReader entries, CueRewording rewording)
{
    Encoder encoder = {0};
    Decoder decoder = {.in = entries};
    for (Event entry; decoder_next(&decoder, &entry);) {
        if (entry.kind == ENTRY_CUE)
            entry.text = rewording.reword(rewording.context, entry.text);
        encoder_add(&encoder, &entry);
    }
    decoder_free(&decoder);
    return encoder;
}
