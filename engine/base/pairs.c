#include "engine/base/pairs.h"

#include <ini.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/decode.h"
#include "engine/base/text.h"

typedef struct {
    PairTaker *take;
    void *context;
    const char *rest; /* of the text */
    uint32_t line;
    uint32_t failed_line; /* where `problem` arose, or 0 */
    Problem *problem;
    char path[MAX_TEXT]; /* of the latest line */
} Reader;

static bool is_quote(uint32_t character)
{
    return decode_plain(character) == '"' || decode_plain(character) == '\'';
}

/* `at` is just after the character. A '#' that touches what follows is a colour's. */
static bool starts_comment(uint32_t character, const char *at, const char *end, bool first)
{
    return character == ';' ||
           (character == '#' && (first || at == end || decode_plain(utf8_next(&at, end)) == ' '));
}

/* Feeds inih one line with plain spaces and no quotes. It has no indentation, which inih would take
 * for the rest of the value above, and no '#' comment, which inih knows only at a line's start. */
static char *next_line(char *buffer, int size, void *stream)
{
    Reader *reader = stream;
    if (reader->failed_line || !*reader->rest)
        return NULL;
    reader->line++;
    const char *at = reader->rest;
    const char *end = at + strcspn(at, "\n");
    reader->rest = *end ? end + 1 : end;

    Text line = text_in(buffer, (size_t)size);
    Text path = TEXT_IN(reader->path);
    size_t path_length = 0; /* without the spaces and quotes at its end */
    for (uint32_t previous = ' '; at < end;) {
        const uint32_t typed = utf8_next(&at, end);
        const uint32_t character = decode_plain(typed);
        if (starts_comment(character, at, end, line.length == 0))
            break;
        const bool trimmed = character == ' ' || is_quote(typed);
        /* Double quotes around a folder's name only group it, as in ~/"My Themes"/t.ini. */
        const bool groups = character == '"' && (previous == '/' || *at == '/');
        if (character != 0 && !groups && strpbrk(buffer, "=:") && (path.length > 0 || !trimmed)) {
            text_add_character(&path, is_quote(typed) ? typed : character);
            path_length = trimmed ? path_length : path.length;
        }
        const bool padding = character == ' ' && (previous == ' ' || *buffer == '[');
        if (character == 0 || is_quote(typed) || padding)
            continue;
        if (line.length + 8 > line.size) {
            problem_set(reader->problem, "this line is too long");
            reader->failed_line = reader->line;
            return NULL;
        }
        text_add_character(&line, character);
        previous = character;
    }
    reader->path[path_length] = '\0';
    return buffer;
}

static int on_pair(void *user, const char *section, const char *name, const char *value)
{
    Reader *reader = user;
    const Pair pair = {section, name, value, reader->path, reader->line};
    const bool fine = reader->take(reader->context, &pair, reader->problem);
    if (!fine)
        reader->failed_line = reader->line;
    return fine;
}

bool pairs_parse(const char *file, const char *bytes, size_t size, PairTaker *take, void *context,
                 Problem *problem)
{
    char *text = decode_text(file, bytes, size, problem);
    if (!text)
        return false;
    Reader reader = {.take = take, .context = context, .rest = text, .problem = problem};
    const int first_bad_line = ini_parse_stream(next_line, &reader, on_pair, &reader);
    free(text);

    /* inih goes on past a line that it cannot read, so a later problem may have been noted. */
    if (first_bad_line > 0 && (uint32_t)first_bad_line != reader.failed_line) {
        problem_set(problem, "expected 'name = value' or '[section]'");
        return problem_at(problem, file, (uint32_t)first_bad_line);
    }
    return reader.failed_line == 0 || problem_at(problem, file, reader.failed_line);
}

bool pairs_check_version(const char *value, const char *what, int32_t latest, Problem *problem)
{
    char *end = NULL;
    const long version = strtol(value, &end, 10);
    if (version < 1 || *end != '\0')
        return problem_set(problem, "'%.32s' is not a version; try 'version = %d'", value, latest);
    return version <= latest ||
           problem_set(problem,
                       "this %s has format version '%ld', and this gmpscope reads "
                       "version %d; try a newer gmpscope",
                       what, version, latest);
}
