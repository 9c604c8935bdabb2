/* What is wrong with the user's input, where, and what to try. */
#pragma once

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

#include "engine/base/limits.h"

typedef struct {
    char file[MAX_TEXT]; /* or the flag, such as "--do"; empty where there is no place to name */
    uint32_t line;       /* from 1; 0 where there is none */
    char message[MAX_TEXT];
} Problem;

/* Sets the message, made printable, and clears the place. Returns false, so that a failing
 * function can end with `return problem_set(...)`. */
bool problem_set(Problem *problem, const char *format, ...) PRINTF_LIKE(2, 3);

/* Names the place. Returns false. */
bool problem_at(Problem *problem, const char *file, uint32_t line);

/* Sets "unknown WHAT 'word'", then the nearest of the valid words, or a list of them where none is
 * near: for "a.b", of those under "a." if there are any. Returns false. */
bool problem_unknown(Problem *problem, const char *what, const char *word, const char *const *valid,
                     size_t count);

/* Prints "FILE:LINE: message", "FILE: message" or "gmpscope: message". */
void problem_print(const Problem *problem, FILE *stream);

/* The same with another message, which is printable and may have any length. */
void problem_print_as(const Problem *problem, const char *message, FILE *stream);

/* The valid word that `word` is most likely a slip for, whatever its case, or NULL. */
const char *nearest_word(const char *word, const char *const *valid, size_t count);
