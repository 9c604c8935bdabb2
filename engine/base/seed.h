/* Seeds as people give them: a number, or any word, such as a student's id. */
#pragma once

#include "engine/base/problem.h"

/* Every reader of JSON keeps a number up to this one exactly. */
#define MAX_SEED ((INT64_C(1) << 53) - 1)

/* A number up to MAX_SEED stands for itself. Any other word stands for a number of ten digits,
 * whatever the case of its letters A to Z, and whatever blanks or quotes are around it. Homework
 * that was handed out depends on that number, so it must never change. */
bool seed_parse(const char *text, int64_t *seed, Problem *problem);

/* Whether the text is a seed, but not its own number. */
bool seed_is_word(const char *text);

/* The seed that is so many after this one. */
int64_t seed_after(int64_t seed, int64_t steps);

/* Scrambles a word into a key, for random_mix. It ignores the case of A to Z. */
uint64_t seed_mix_word(uint64_t key, const char *word);
