/* Building text in a buffer of fixed size, and making other people's text safe to show. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "engine/base/limits.h"

/* Always NUL-terminated. What does not fit is cut, between characters. */
typedef struct {
    char *data;
    size_t size, length;
} Text;

/* An empty text that writes into the caller's buffer. */
Text text_in(char *buffer, size_t size);
#define TEXT_IN(array) text_in(array, sizeof(array))

void text_add(Text *text, const char *more);
void text_add_bytes(Text *text, const char *more, size_t length);
void text_addf(Text *text, const char *format, ...) PRINTF_LIKE(2, 3);

/* Adds `more` with tabs as spaces, and control characters and invalid UTF-8 as U+FFFD. */
void text_add_printable(Text *text, const char *more, size_t length);

void text_add_character(Text *text, uint32_t character);

/* Replaces the buffer's content, cutting as above. */
void text_copy(char *buffer, size_t size, const char *from);

enum { REPLACEMENT_CHARACTER = 0xfffd };

/* Decodes the character at *cursor, which is before `end`, and steps over it. A byte that starts
 * no valid character gives REPLACEMENT_CHARACTER. */
uint32_t utf8_next(const char **cursor, const char *end);

/* C0 and C1 controls, and the marks that reorder or break lines. */
bool character_is_control(uint32_t character);
