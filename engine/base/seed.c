#include "engine/base/seed.h"

#include <string.h>

#include "engine/base/decode.h"
#include "engine/base/literal.h"
#include "engine/base/random.h"
#include "engine/base/text.h"

enum { LONGEST_WORD = 255 };
static const uint64_t LEAST_OF_TEN_DIGITS = 1000000000;

uint64_t seed_mix_word(uint64_t key, const char *word)
{
    for (const uint8_t *at = (const uint8_t *)word; *at; at++)
        key = random_mix(key, (uint8_t)(*at >= 'A' && *at <= 'Z' ? *at - 'A' + 'a' : *at));
    return key;
}

/* A list of ids brings line ends, byte order marks and quotes with it. NULL if it is no text. */
static const char *clean(const char *text, Text *out)
{
    for (const char *end = text + strlen(text); text < end;) {
        const uint32_t character = decode_plain(utf8_next(&text, end));
        if (character == '\r' || character == '\n')
            text_add(out, " ");
        else if (character == REPLACEMENT_CHARACTER ||
                 (character != 0 && character_is_control(character)))
            return NULL;
        else if (character != 0)
            text_add_character(out, character);
    }
    static const char around[] = " \"'";
    while (out->length > 0 && strchr(around, out->data[out->length - 1]))
        out->data[--out->length] = '\0';
    return out->data + strspn(out->data, around);
}

static bool parse(const char *text, int64_t *seed, bool *is_word, Problem *problem)
{
    char buffer[MAX_TEXT];
    Text cleaned = TEXT_IN(buffer);
    const char *word = clean(text, &cleaned);
    if (!word)
        return problem_set(problem,
                           "the seed '%.64s' has a control character, or is not UTF-8; save a "
                           "list of ids as UTF-8",
                           text);
    if (literal_number(word, "seed", 0, MAX_SEED, seed, problem))
        return true;
    if (!word[0] || (word[0] == '-' && strspn(word + 1, "0123456789") == strlen(word + 1)))
        return problem_set(problem, "a seed is a word or a whole number from 0, not '%.64s'", text);
    if (strlen(word) > LONGEST_WORD)
        return problem_set(problem, "the seed is longer than the limit of %d bytes", LONGEST_WORD);
    *seed = (int64_t)(LEAST_OF_TEN_DIGITS + seed_mix_word(0, word) % (9 * LEAST_OF_TEN_DIGITS));
    return *is_word = true;
}

bool seed_parse(const char *text, int64_t *seed, Problem *problem)
{
    bool is_word = false;
    return parse(text, seed, &is_word, problem);
}

bool seed_is_word(const char *text)
{
    int64_t seed = 0;
    bool is_word = false;
    Problem problem;
    return parse(text, &seed, &is_word, &problem) && is_word;
}

int64_t seed_after(int64_t seed, int64_t steps)
{
    return (int64_t)(((uint64_t)seed + (uint64_t)steps) % ((uint64_t)MAX_SEED + 1));
}
