#include "engine/base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <utf8proc.h>

/* Ends a text that has filled its buffer, and keeps later, shorter additions out of it. */
static void cut(Text *text)
{
    size_t end = text->size - 1;
    size_t last = end; /* where the last character starts */
    while (last > 0 && ((uint8_t)text->data[--last] & 0xc0) == 0x80)
        continue;
    if (last + (size_t)utf8proc_utf8class[(uint8_t)text->data[last]] > end)
        end = last;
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
    uint8_t bytes[4];
    const utf8proc_ssize_t length = utf8proc_encode_char((int32_t)character, bytes);
    text_add_bytes(text, (const char *)bytes, (size_t)length);
}

void text_copy(char *buffer, size_t size, const char *from)
{
    Text text = {.data = buffer, .size = size};
    text_add(&text, from);
}

uint32_t utf8_next(const char **cursor, const char *end)
{
    int32_t character = (uint8_t)(*cursor)[0];
    const utf8proc_ssize_t length =
        character < 0x80 ? 1
                         : utf8proc_iterate((const uint8_t *)*cursor, end - *cursor, &character);
    *cursor += length > 0 ? length : 1;
    return length > 0 ? (uint32_t)character : REPLACEMENT_CHARACTER;
}

bool character_is_control(uint32_t character)
{
    return character < 0x20 || (character >= 0x7f && character < 0xa0) ||
           (character >= 0x2028 && character <= 0x202e) ||
           (character >= 0x2066 && character <= 0x2069);
}
