#include "engine/base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static bool is_continuation(char byte)
{
    return ((uint8_t)byte & 0xc0) == 0x80;
}

static size_t sequence_length(uint8_t lead)
{
    return lead < 0x80 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4;
}

/* Ends a text that has filled its buffer, and keeps later, shorter additions out of it. */
static void cut(Text *text)
{
    size_t end = text->size - 1;
    size_t lead = end;
    while (lead > 0 && is_continuation(text->data[lead - 1]))
        lead--;
    if (lead > 0 && lead - 1 + sequence_length((uint8_t)text->data[lead - 1]) > end)
        end = lead - 1;
    text->data[end] = '\0';
    text->length = end;
    text->size = end + 1;
}

Text text_in(char *buffer, size_t size)
{
    buffer[0] = '\0';
    return (Text){.data = buffer, .size = size};
}

void text_add(Text *text, const char *more)
{
    text_add_bytes(text, more, strlen(more));
}

void text_add_bytes(Text *text, const char *more, size_t length)
{
    const size_t room = text->size - 1 - text->length;
    memmove(text->data + text->length, more, length < room ? length : room);
    if (length > room) {
        cut(text);
        return;
    }
    text->length += length;
    text->data[text->length] = '\0';
}

void text_addf(Text *text, const char *format, ...)
{
    const size_t room = text->size - text->length;
    va_list arguments;
    va_start(arguments, format);
    const int32_t length = vsnprintf(text->data + text->length, room, format, arguments);
    va_end(arguments);
    if (length < 0)
        text->data[text->length] = '\0';
    else if ((size_t)length >= room)
        cut(text);
    else
        text->length += (size_t)length;
}

void text_add_printable(Text *text, const char *more, size_t length)
{
    const char *end = more + length;
    while (more < end) {
        uint32_t character = utf8_next(&more, end);
        if (character_is_control(character))
            character = character == '\t' ? ' ' : REPLACEMENT_CHARACTER;
        text_add_character(text, character);
    }
}

void text_add_character(Text *text, uint32_t character)
{
    static const uint8_t leads[] = {0, 0, 0xc0, 0xe0, 0xf0};
    const size_t length = character < 0x80      ? 1
                          : character < 0x800   ? 2
                          : character < 0x10000 ? 3
                                                : 4;
    char bytes[4];
    for (size_t i = length - 1; i > 0; i--) {
        bytes[i] = (char)(0x80 | (character & 0x3f));
        character >>= 6;
    }
    bytes[0] = (char)(leads[length] | character);
    text_add_bytes(text, bytes, length);
}

void text_copy(char *buffer, size_t size, const char *from)
{
    Text text = {.data = buffer, .size = size};
    text_add(&text, from);
}

uint32_t utf8_next(const char **cursor, const char *end)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    const char *start = (*cursor)++;
    const uint8_t lead = (uint8_t)*start;
    if (lead < 0x80)
        return lead;
    const size_t length = sequence_length(lead);
    if (lead < 0xc2 || lead > 0xf4 || (size_t)(end - start) < length)
        return REPLACEMENT_CHARACTER;
    uint32_t character = lead & (0x7fU >> length);
    for (size_t i = 1; i < length; i++) {
        if (!is_continuation(start[i]))
            return REPLACEMENT_CHARACTER;
        character = character << 6 | ((uint8_t)start[i] & 0x3fU);
    }
    const bool surrogate = character >= 0xd800 && character <= 0xdfff;
    if (character < smallest[length] || character > 0x10ffff || surrogate)
        return REPLACEMENT_CHARACTER;
    *cursor = start + length;
    return character;
}

bool character_is_control(uint32_t character)
{
    return character < 0x20 || (character >= 0x7f && character < 0xa0) ||
           (character >= 0x2028 && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069);
}
