/* Events as JSON lines. Written by hand, because a run makes millions of them and a JSON library
 * would allocate a tree for each. */
#include <string.h>

#include "app/output/writers.h"
#include "engine/report/fields.h"

enum { PIECE = 128 }; /* longer than any name, number or character */

/* Gathers a line, so that the usual one costs one call to the stream. */
typedef struct {
    FILE *stream;
    size_t length;
    char bytes[8 * PIECE];
} JsonLine;

static void drain(JsonLine *line)
{
    fwrite(line->bytes, 1, line->length, line->stream);
    line->length = 0;
}

static inline void put_bytes(JsonLine *line, const char *bytes, size_t length)
{
    if (line->length + PIECE > sizeof line->bytes) {
        drain(line);
    }
    memcpy(line->bytes + line->length, bytes, length);
    line->length += length;
}

static inline void put(JsonLine *line, const char *piece)
{
    put_bytes(line, piece, strlen(piece));
}

static void put_number(JsonLine *line, int64_t number)
{
    char digits[sizeof "-9223372036854775808"];
    size_t start = sizeof digits;
    uint64_t rest = number < 0 ? 0 - (uint64_t)number : (uint64_t)number;
    do {
        digits[--start] = (char)('0' + rest % 10);
        rest /= 10;
    } while (rest > 0);
    if (number < 0) {
        digits[--start] = '-';
    }
    put_bytes(line, digits + start, sizeof digits - start);
}

static void put_string(JsonLine *line, const char *text)
{
    put(line, "\"");
    for (const char *end = text + strlen(text); text < end;) {
        const char *start = text;
        const bool plain = *text >= ' ' && *text <= '~';
        const uint32_t character = plain ? (uint32_t)*text++ : utf8_next(&text, end);
        if (character == '"' || character == '\\') {
            put(line, "\\");
        }
        if (plain || !(character_is_control(character) || character == REPLACEMENT_CHARACTER)) {
            put_bytes(line, start, (size_t)(text - start));
        } else {
            char escape[sizeof "\\u00000000"];
            snprintf(escape, sizeof escape, "\\u%04x", character);
            put(line, escape);
        }
    }
    put(line, "\"");
}

static void put_list(JsonLine *line, const uint32_t *numbers, int64_t count)
{
    put(line, "[");
    for (int64_t i = 0; i < count; i++) {
        put(line, i > 0 ? "," : "");
        put_number(line, numbers[i]);
    }
    put(line, "]");
}

static void put_value(JsonLine *line, const Field *field, const Event *event)
{
    switch (field->type) {
    case FIELD_NONE:
        put(line, "null");
        break;
    case FIELD_NUMBER:
    case FIELD_ID:
    case FIELD_TIME:
        put_number(line, field->number);
        break;
    case FIELD_DECIMAL:
        put(line, speed_decimal_label(field->number).text);
        break;
    case FIELD_FLAG:
        put(line, field->number ? "true" : "false");
        break;
    case FIELD_WORD:
        put_string(line, field->word);
        break;
    case FIELD_GS:
        put_list(line, event->gs, event->gs ? event->count : 0);
        break;
    case FIELD_LIST:
        put_list(line, field->list, field->number);
        break;
    }
}

void write_event_json_on_side(FILE *stream, const Event *event, const Model *model,
                              const char *side)
{
    JsonLine line;
    line.stream = stream;
    line.length = 0;
    put(&line, "{\"t\":");
    put_number(&line, event->t);
    put(&line, ",\"ev\":\"");
    put(&line, event_name(event->kind));
    put(&line, "\"");
    if (side) {
        put(&line, ",\"side\":");
        put_string(&line, side);
    }

    Field fields[MAX_FIELDS];
    const size_t count = event_fields(event, model, fields);
    for (size_t i = 0; i < count; i++) {
        put(&line, ",\"");
        put(&line, fields[i].name);
        put(&line, "\":");
        put_value(&line, &fields[i], event);
    }
    put(&line, "}\n");
    drain(&line);
}

void write_json_string(FILE *stream, const char *text)
{
    JsonLine line;
    line.stream = stream;
    line.length = 0;
    put_string(&line, text);
    drain(&line);
}

void write_event_json(FILE *stream, const Event *event, const Model *model)
{
    write_event_json_on_side(stream, event, model, NULL);
}
