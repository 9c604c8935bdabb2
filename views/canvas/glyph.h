/* How characters sit in cells, whatever the process's locale. */
#pragma once

#include <stdint.h>

/* 1 or 2 columns; 0 for a combining mark; -1 for what is never drawn: joiners, variation selectors
 * and the like, on which terminals disagree. */
int32_t glyph_width(uint32_t character);

/* The ASCII character that stands in for it: '?' if none does. */
uint32_t glyph_ascii(uint32_t character);

/* The columns that some UTF-8 takes. */
int32_t text_width(const char *text);
int32_t text_width_between(const char *start, const char *end);
