#include "themes/theme_file.h"

#include <string.h>
#include <strings.h>

#include "engine/base/literal.h"
#include "engine/base/pairs.h"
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

static bool read_role(ThemeFile *parsed, const Pair *pair, Problem *problem)
{
    size_t role = 0;
    if (!literal_choice(pair->name, "role", role_names, ROLE_COUNT, &role, problem))
        return false;
    Entry *entry = &parsed->entries[role];
    if (entry->line)
        return problem_set(problem, "'%s' was already set on line %u", role_names[role],
                           entry->line);
    entry->line = pair->line;
    return parse_look(entry, pair->value, problem);
}

static bool read_header(ThemeFile *parsed, const Pair *pair, Problem *problem)
{
    static const char *const keys[] = {"version", "base"};
    size_t key = 0;
    if (index_of(pair->name, role_names, ROLE_COUNT) < ROLE_COUNT)
        return problem_set(problem, "'%s' belongs under a [colours] line", pair->name);
    if (!literal_choice(pair->name, "key", keys, COUNT_OF(keys), &key, problem))
        return false;
    if (key == 0)
        return pairs_check_version(pair->value, "theme", THEME_FORMAT_VERSION, problem);
    text_copy(parsed->base, sizeof parsed->base, pair->path);
    parsed->base_line = pair->line;
    return true;
}

static bool take_pair(void *parsed, const Pair *pair, Problem *problem)
{
    static const char *const sections[] = {"theme", "colours", "colors"};
    const size_t index =
        pair->section[0] ? index_of(pair->section, sections, COUNT_OF(sections)) : 0;
    if (index == COUNT_OF(sections))
        return problem_unknown(problem, "section", pair->section, sections, 2);
    return (index == 0 ? read_header : read_role)(parsed, pair, problem);
}

bool theme_file_parse(ThemeFile *parsed, const char *file, const char *bytes, size_t size,
                      Problem *problem)
{
    *parsed = (ThemeFile){0};
    return pairs_parse(file, bytes, size, take_pair, parsed, problem);
}
