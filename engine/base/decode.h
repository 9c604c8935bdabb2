/* Text files as people's editors save them, brought to one form. */
#pragma once

#include <stddef.h>

#include "engine/base/problem.h"

/* Reads all that input_open gives, and puts a NUL after it. Returns NULL and the problem if that
 * fails or there is more than `limit`, a whole number of KiB. The caller frees the result. */
char *decode_read_file(const char *path, size_t limit, size_t *size, Problem *problem);

/* Turns UTF-8, UTF-16, UTF-32, Latin-1 or Windows-1252, with or without a byte order mark and with
 * any line ends, into UTF-8 with "\n". Control characters other than tabs become U+FFFD. Returns
 * NULL and a problem in `file` if the bytes are not text. The caller frees the result. */
char *decode_text(const char *file, const char *bytes, size_t size, Problem *problem);

/* The plain character that a word processor's stands for: a space for a tab or a non-breaking
 * space, straight quotes for curly ones, '-' for a dash, and 0 for one that has no width. Any other
 * comes back as it is. */
uint32_t decode_plain(uint32_t character);
