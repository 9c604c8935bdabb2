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

/* Lists the valid words that start with so many bytes of `word`. Returns whether there are any. */
static bool add_choices(Text *hint, const char *word, size_t shared, const char *const *valid,
                        size_t count)
{
    const char *choices[LONGEST_LIST + 1];
    size_t found = 0;
    for (size_t i = 0; i < count && found < COUNT_OF(choices); i++)
        if (strncasecmp(word, valid[i], shared) == 0)
            choices[found++] = valid[i];
    for (size_t i = 0; i < found && i < LONGEST_LIST; i++)
        text_addf(hint, "%s%s", i == 0 ? "; try " : i + 1 == found ? " or " : ", ", choices[i]);
    text_add(hint, found > LONGEST_LIST ? ", ..." : "");
    return found > 0;
}

bool problem_unknown(Problem *problem, const char *what, const char *word, const char *const *valid,
                     size_t count)
{
    const char *dot = strrchr(word, '.');
    const char *nearest = nearest_word(word, valid, count);
    char buffer[MAX_TEXT];
    Text hint = TEXT_IN(buffer);
    if (nearest)
        text_addf(&hint, "; did you mean '%s'?", nearest);
    else if (!dot || !add_choices(&hint, word, (size_t)(dot + 1 - word), valid, count))
        (void)add_choices(&hint, word, 0, valid, count);
    return problem_set(problem, "unknown %s '%.64s'%s", what, word, buffer);
}

void problem_print(const Problem *problem, FILE *stream)
{
    problem_print_as(problem, problem->message, stream);
}

void problem_print_as(const Problem *problem, const char *message, FILE *stream)
{
    const char *file = problem->file[0] ? problem->file : "gmpscope";
    if (problem->line > 0)
        (void)fprintf(stream, "%s:%u: %s\n", file, problem->line, message);
    else
        (void)fprintf(stream, "%s: %s\n", file, message);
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

/* How far `word` is from being a slip for `valid`, or SIZE_MAX if it is another word. One letter is
 * much of a short word, and a slip seldom changes the first: "send" is not "end", nor "go" "gc". */
static size_t slip_distance(const char *word, const char *valid)
{
    enum { LONG_WORD = 7 };
    const size_t length = strlen(word);
    const size_t distance = edit_distance(word, valid);
    if (strncasecmp(word, valid, length) == 0 && (length >= 3 || distance < length))
        return smaller(distance, 1);
    if (length >= LONG_WORD && distance <= 2)
        return distance;
    if (length >= 3 && distance == 1 &&
        (same_letter(word[0], valid[0]) ||
         (same_letter(word[0], valid[1]) && same_letter(word[1], valid[0]))))
        return 1;
    const bool extends = strlen(valid) >= 4 && strncasecmp(word, valid, strlen(valid)) == 0;
    return extends ? distance : SIZE_MAX;
}

const char *nearest_word(const char *word, const char *const *valid, size_t count)
{
    size_t best = SIZE_MAX;
    const char *nearest = NULL;
    for (size_t i = 0; i < count; i++) {
        const size_t distance = valid[i][0] ? slip_distance(word, valid[i]) : SIZE_MAX;
        nearest = distance < best ? valid[i] : nearest;
        best = smaller(distance, best);
    }
    return nearest;
}
