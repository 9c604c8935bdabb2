#include "themes/sheet.h"

#include <ini.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "engine/base/decode.h"
#include "engine/base/text.h"
#include "themes/colour.h"

static const char *const role_names[ROLE_COUNT] = {
    [ROLE_TEXT] = "text",
    [ROLE_DIM] = "dim",
    [ROLE_BORDER] = "border",
    [ROLE_HEADING] = "heading",
    [ROLE_BAR] = "bar",
    [ROLE_BAR_KEY] = "bar-key",
    [ROLE_CAPTION] = "caption",
    [ROLE_QUESTION] = "question",
    [ROLE_SELECTED] = "selected",
    [ROLE_POINTED] = "pointed",
    [ROLE_PAUSED] = "paused",
    [ROLE_PROC] = "proc",
    [ROLE_THREAD] = "thread",
    [ROLE_GOOD] = "good",
    [ROLE_BAD] = "bad",
    [ROLE_STEAL] = "steal",
    [ROLE_PREEMPT] = "preempt",
    [ROLE_SYSCALL] = "syscall",
    [ROLE_DIE] = "die",
    [ROLE_CRIT] = "crit",
    [ROLE_CHART] = "chart",
    [ROLE_GOROUTINE] = "goroutine-1",
    [ROLE_GOROUTINE + 1] = "goroutine-2",
    [ROLE_GOROUTINE + 2] = "goroutine-3",
    [ROLE_GOROUTINE + 3] = "goroutine-4",
    [ROLE_GOROUTINE + 4] = "goroutine-5",
    [ROLE_GOROUTINE + 5] = "goroutine-6",
    [ROLE_GOROUTINE + 6] = "goroutine-7",
    [ROLE_GOROUTINE + 7] = "goroutine-8",
};

/* The word at index i stands for the LOOK_ flag 1 << i. */
static const char *const look_words[] = {"bold", "reverse", "underline"};

typedef struct {
    Sheet *sheet;
    const char *rest; /* of the text */
    uint32_t line;
    uint32_t failed_line; /* where `problem` arose, or 0 */
    Problem *problem;
} Reader;

const char *role_name(Role role)
{
    return role_names[role];
}

/* The index of `word`, whatever its case, or `count`. */
static size_t index_of(const char *word, const char *const *words, size_t count)
{
    size_t index = 0;
    while (index < count && strcasecmp(word, words[index]) != 0)
        index++;
    return index;
}

/* Feeds inih one tidy line. It comes without indentation, which inih would take for the rest of the
 * value above; without quotes; and without a '#' comment, which inih knows only at a line's start.
 */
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
    for (uint32_t previous = ' '; at < end;) {
        const uint32_t character = decode_plain(utf8_next(&at, end));
        const bool lone_hash = character == '#' && (line.length == 0 || at == end || *at == ' ');
        if (lone_hash || character == ';')
            break;
        const bool padding = character == ' ' && (previous == ' ' || *buffer == '[');
        if (character == 0 || character == '"' || character == '\'' || padding)
            continue;
        if (line.length + 8 > line.size) {
            problem_set(reader->problem, "this line is too long");
            reader->failed_line = reader->line;
            return NULL;
        }
        text_add_character(&line, character);
        previous = character;
    }
    return buffer;
}

/* Without this, "blod" would be called a second colour and not a slip for "bold". */
static bool refuse_word(const char *word, Problem *problem)
{
    uint8_t colour = 0;
    if (colour_parse(word, &colour, problem))
        return problem_set(problem, "'%s' is one colour too many; a background follows 'on'", word);
    return problem_unknown(problem, "attribute", word, look_words, COUNT_OF(look_words));
}

/* [COLOUR] [on COLOUR] [bold] [reverse] [underline], in any order. */
static bool parse_look(Entry *entry, const char *value, Problem *problem)
{
    char words[MAX_TEXT];
    text_copy(words, sizeof words, value);
    for (char *at = words; *at; at++)
        *at = (char)(*at >= 'A' && *at <= 'Z' ? *at - 'A' + 'a' : *at);

    char *rest = NULL;
    const char *word = strtok_r(words, " ,", &rest);
    if (!word)
        return problem_set(problem, "a look is missing after '='; try '75 on 234 bold'");
    for (; word; word = strtok_r(NULL, " ,", &rest)) {
        const size_t look = index_of(word, look_words, COUNT_OF(look_words));
        if (look < COUNT_OF(look_words)) {
            entry->style.attributes |= (uint8_t)(1U << look);
        } else if (strcmp(word, "on") == 0) {
            word = strtok_r(NULL, " ,", &rest);
            if (!word || entry->has_bg)
                return problem_set(problem, "'on' takes one background colour");
            if (!colour_parse(word, &entry->style.bg, problem))
                return false;
            entry->has_bg = true;
        } else if (!entry->has_fg && colour_parse(word, &entry->style.fg, problem)) {
            entry->has_fg = true;
        } else {
            const bool slip = nearest_word(word, look_words, COUNT_OF(look_words)) != NULL;
            return entry->has_fg || slip ? refuse_word(word, problem) : false;
        }
    }
    return true;
}

static bool read_role(Reader *reader, const char *name, const char *value)
{
    const size_t role = index_of(name, role_names, ROLE_COUNT);
    if (role == ROLE_COUNT)
        return problem_unknown(reader->problem, "role", name, role_names, ROLE_COUNT);
    Entry *entry = &reader->sheet->entries[role];
    if (entry->line)
        return problem_set(reader->problem, "'%s' was already set on line %u", role_names[role],
                           entry->line);
    entry->line = reader->line;
    return parse_look(entry, value, reader->problem);
}

static bool check_version(const char *value, Problem *problem)
{
    char *end = NULL;
    const long version = strtol(value, &end, 10);
    if (version < 1 || *end != '\0')
        return problem_set(problem, "'%.32s' is not a version; try 'version = %d'", value,
                           THEME_FORMAT_VERSION);
    return version <= THEME_FORMAT_VERSION ||
           problem_set(problem,
                       "this theme has format version '%ld', and this gmpscope reads "
                       "version %d; try a newer gmpscope",
                       version, THEME_FORMAT_VERSION);
}

static bool read_header(Reader *reader, const char *name, const char *value)
{
    static const char *const keys[] = {"version", "base"};
    if (strcasecmp(name, "version") == 0)
        return check_version(value, reader->problem);
    if (strcasecmp(name, "base") == 0) {
        text_copy(reader->sheet->base, sizeof reader->sheet->base, value);
        reader->sheet->base_line = reader->line;
        return true;
    }
    if (index_of(name, role_names, ROLE_COUNT) < ROLE_COUNT)
        return problem_set(reader->problem, "'%s' belongs under a [colours] line", name);
    return problem_unknown(reader->problem, "key", name, keys, COUNT_OF(keys));
}

static int on_pair(void *user, const char *section, const char *name, const char *value)
{
    static const char *const sections[] = {"theme", "colours", "colors"};
    Reader *reader = user;
    const size_t index = section[0] ? index_of(section, sections, COUNT_OF(sections)) : 0;
    bool fine = false;
    if (index == COUNT_OF(sections))
        problem_unknown(reader->problem, "section", section, sections, 2);
    else
        fine = index == 0 ? read_header(reader, name, value) : read_role(reader, name, value);
    if (!fine)
        reader->failed_line = reader->line;
    return fine;
}

bool sheet_parse(Sheet *sheet, const char *file, const char *bytes, size_t size, Problem *problem)
{
    char *text = decode_text(file, bytes, size, problem);
    if (!text)
        return false;
    *sheet = (Sheet){0};
    Reader reader = {.sheet = sheet, .rest = text, .problem = problem};
    const int first_bad_line = ini_parse_stream(next_line, &reader, on_pair, &reader);
    free(text);

    /* inih goes on past a line that it cannot read, so a later problem may have been noted. */
    if (first_bad_line > 0 && (uint32_t)first_bad_line != reader.failed_line) {
        problem_set(problem, "expected 'name = value' or '[section]'");
        return problem_at(problem, file, (uint32_t)first_bad_line);
    }
    return reader.failed_line == 0 || problem_at(problem, file, reader.failed_line);
}
