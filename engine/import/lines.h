/* Cuts a stream into lines, and takes the terminal's escape sequences out of them. A zeroed Lines
 * is at the start of one. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "engine/base/text.h"

enum { LONGEST_LINE = 8192 }; /* a longer one comes in pieces */

typedef struct {
    char text[LONGEST_LINE + 8];
    size_t length;
    bool was_cut;      /* the latest line was such a piece, and more of it is to come */
    uint8_t escape;    /* how far into a sequence it is */
    bool after_return; /* one that ended a line, so that a newline now ends no other */
} Lines;

/* Takes bytes from *cursor until a line is whole, and returns it; NULL if `end` comes first. The
 * line is valid until the next call. It may still hold control characters, but no NUL. */
const char *lines_next(Lines *lines, const char **cursor, const char *end);

/* Makes the end of the latest line, which was cut, the start of the next. */
void lines_put_back(Lines *lines, const char *tail);

/* What has come of a line that has no end yet, or NULL. */
const char *lines_flush(Lines *lines);

/* Moves as much of a line as fits into the buffer, made printable, and returns that length. Tabs
 * become spaces, so that a panic's indents and the columns of `go test` survive. */
size_t lines_make_printable(char buffer[MAX_TEXT], const char **cursor, const char *end);
