#include "engine/base/problem.h"

#include <ctype.h>
#include <stdarg.h>
#include <string.h>
#include <strings.h>

#include "engine/base/text.h"

enum { LONGEST_LIST = 14 };

bool problem_set(Problem *problem, const char *format, ...)
{
    char raw[MAX_TEXT];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(raw, sizeof raw, format, arguments);
    va_end(arguments);
    Text message = TEXT_IN(problem->message);
    text_add_printable(&message, raw, strlen(raw));
    return problem_at(problem, "", 0);
}

bool problem_at(Problem *problem, const char *file, uint32_t line)
{
    Text place = TEXT_IN(problem->file);
    text_add_printable(&place, file, strlen(file));
    problem->line = line;
    return false;
}

bool problem_unknown(Problem *problem, const char *what, const char *word, const char *const *valid,
                     size_t count)
{
    const char *nearest = nearest_word(word, valid, count);
    char buffer[MAX_TEXT];
    Text hint = TEXT_IN(buffer);
    if (nearest)
        text_addf(&hint, "; did you mean '%s'?", nearest);
    for (size_t i = 0; !nearest && i < count && i < LONGEST_LIST; i++)
        text_addf(&hint, "%s%s", i == 0 ? "; try " : i + 1 == count ? " or " : ", ", valid[i]);
    if (!nearest && count > LONGEST_LIST)
        text_add(&hint, ", ...");
    return problem_set(problem, "unknown %s '%.64s'%s", what, word, buffer);
}

void problem_print(const Problem *problem, FILE *stream)
{
    const char *file = problem->file[0] ? problem->file : "gmpscope";
    if (problem->line > 0)
        (void)fprintf(stream, "%s:%u: %s\n", file, problem->line, problem->message);
    else
        (void)fprintf(stream, "%s: %s\n", file, problem->message);
}

static bool same_letter(char a, char b)
{
    return tolower((uint8_t)a) == tolower((uint8_t)b);
}

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* How many letters must be added, dropped, changed or swapped with a neighbour. */
static size_t edit_distance(const char *a, const char *b)
{
    const size_t rows = strnlen(a, MAX_NAME);
    const size_t columns = strnlen(b, MAX_NAME);
    size_t cost[MAX_NAME + 1][MAX_NAME + 1];
    for (size_t i = 0; i <= rows; i++) {
        for (size_t j = 0; j <= columns; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t best = smaller(cost[i - 1][j], cost[i][j - 1]) + 1;
            best = smaller(best, cost[i - 1][j - 1] + (same_letter(a[i - 1], b[j - 1]) ? 0 : 1));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1]))
                best = smaller(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[rows][columns];
}

const char *nearest_word(const char *word, const char *const *valid, size_t count)
{
    const size_t length = strlen(word);
    size_t best = length < 4 ? 2 : length / 3 + 2;
    const char *nearest = NULL;
    for (size_t i = 0; i < count; i++) {
        const bool starts_it = length >= 3 && strncasecmp(word, valid[i], length) == 0;
        const size_t distance = smaller(edit_distance(word, valid[i]), starts_it ? 1 : SIZE_MAX);
        if (distance < best && distance < length) {
            best = distance;
            nearest = valid[i];
        }
    }
    return nearest;
}
