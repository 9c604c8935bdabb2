#include "engine/import/lines.h"

#include <string.h>

enum { PLAIN, AFTER_ESCAPE, IN_CONTROL, IN_STRING };
enum { ESCAPE = 0x1b, BELL = 0x07 };

/* ESC [ runs to a letter or the like; ESC ] and its kin to BEL or ESC \; others to their first byte
 * that is not punctuation. */
static uint8_t escape_after(uint8_t state, uint8_t byte)
{
    if (byte == ESCAPE)
        return AFTER_ESCAPE;
    if (state == IN_STRING)
        return byte == BELL ? PLAIN : IN_STRING;
    if (state == IN_CONTROL)
        return byte >= '@' ? PLAIN : IN_CONTROL;
    if (byte == ']' || byte == 'P' || byte == '_' || byte == '^' || byte == 'X')
        return IN_STRING;
    return byte == '[' ? IN_CONTROL : byte < '0' ? AFTER_ESCAPE : PLAIN;
}

static const char *take(Lines *lines, bool is_cut)
{
    lines->was_cut = is_cut;
    lines->text[lines->length] = '\0';
    lines->length = 0;
    return lines->text;
}

/* A return ends a line too, so that each state of a progress bar is one. No sequence outlasts its
 * line, so a stray ESC cannot swallow the samples. */
const char *lines_next(Lines *lines, const char **cursor, const char *end)
{
    while (*cursor < end) {
        const uint8_t byte = (uint8_t) * *cursor;
        const bool continues = (byte & 0xc0) == 0x80;
        if (lines->length >= LONGEST_LINE + (continues ? 4U : 0U))
            return take(lines, true);
        ++*cursor;
        const bool after_return = lines->after_return;
        lines->after_return = byte == '\r' && (after_return || lines->length > 0);
        if (byte == '\r' || byte == '\n') {
            lines->escape = PLAIN;
            if (lines->length > 0 || (byte == '\n' && !after_return))
                return take(lines, false);
        } else if (byte == ESCAPE || lines->escape != PLAIN) {
            lines->escape = escape_after(lines->escape, byte);
        } else if (byte == 0xa0 && lines->length > 0 && lines->text[lines->length - 1] == '\xc2') {
            lines->text[lines->length - 1] = ' '; /* a no-break space, as web pages have */
        } else if (byte != '\0') {
            lines->text[lines->length++] = (char)byte;
        }
    }
    return NULL;
}

void lines_put_back(Lines *lines, const char *tail)
{
    lines->length = strlen(tail);
    memmove(lines->text, tail, lines->length);
}

const char *lines_flush(Lines *lines)
{
    return lines->length > 0 ? take(lines, false) : NULL;
}

size_t lines_make_printable(char buffer[MAX_TEXT], const char **cursor, const char *end)
{
    enum { TAB_STOP = 8 };
    Text line = text_in(buffer, MAX_TEXT);
    for (size_t column = 0; *cursor < end && line.length + TAB_STOP < MAX_TEXT;) {
        const char *character = *cursor;
        const bool is_tab = utf8_next(cursor, end) == '\t';
        do
            text_add_printable(&line, character, (size_t)(*cursor - character));
        while (++column % TAB_STOP != 0 && is_tab);
    }
    return line.length;
}
