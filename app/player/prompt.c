#include "app/player/prompt.h"

#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"

void prompt_history_free(PromptHistory *history)
{
    for (size_t i = 0; i < history->count; i++)
        free(history->lines[i]);
}

static void remember(PromptHistory *history, const char *line)
{
    if (history->count == 0 || strcmp(history->lines[history->count - 1], line) != 0) {
        if (history->count == HISTORY_LINES) {
            free(history->lines[0]);
            memmove(history->lines, history->lines + 1, --history->count * sizeof(char *));
        }
        history->lines[history->count++] = memory_copy_text(line);
    }
    history->shown = history->count;
}

/* Replaces the bytes [from, to) and leaves the cursor after the new ones. */
static void splice(PromptState *prompt, size_t from, size_t to, const char *text)
{
    char buffer[MAX_TEXT];
    Text line = TEXT_IN(buffer);
    if (strlen(prompt->line) - (to - from) >= sizeof buffer - 1 && text[0])
        return;
    text_add_bytes(&line, prompt->line, from);
    text_add_printable(&line, text, strlen(text));
    prompt->cursor = line.length;
    text_add(&line, prompt->line + to);
    text_copy(prompt->line, sizeof prompt->line, buffer);
    prompt->error[0] = '\0';
}

static void suggest(PromptState *prompt, const Vocabulary *vocabulary)
{
    char typed[MAX_TEXT];
    text_copy(typed, prompt->cursor + 1, prompt->line);
    command_complete(typed, vocabulary, &prompt->completions);
    prompt->chosen = -1;
}

void prompt_open(PromptState *prompt, PromptHistory *history, const char *line,
                 const Vocabulary *vocabulary)
{
    *prompt = (PromptState){.open = true};
    history->shown = history->count;
    prompt_insert(prompt, line, vocabulary);
}

void prompt_insert(PromptState *prompt, const char *text, const Vocabulary *vocabulary)
{
    splice(prompt, prompt->cursor, prompt->cursor, text);
    suggest(prompt, vocabulary);
}

/* A sole completion is taken for good. Among several, Tab goes round. */
static void complete(PromptState *prompt, int32_t direction, const Vocabulary *vocabulary)
{
    const Completions *completions = &prompt->completions;
    const int32_t count = (int32_t)completions->count;
    if (count == 0)
        return;
    prompt->chosen = prompt->chosen < 0 && direction < 0
                         ? count - 1
                         : (prompt->chosen + direction + count) % count;
    splice(prompt, completions->start, prompt->cursor, completions->words[prompt->chosen]);
    if (count == 1 && prompt->line[prompt->cursor - 1] != '=')
        prompt_insert(prompt, " ", vocabulary);
}

static void recall(PromptState *prompt, PromptHistory *history, bool older)
{
    if (older ? history->shown == 0 : history->shown == history->count)
        return;
    if (history->shown == history->count)
        text_copy(history->draft, sizeof history->draft, prompt->line);
    history->shown = older ? history->shown - 1 : history->shown + 1;
    splice(prompt, 0, strlen(prompt->line),
           history->shown == history->count ? history->draft : history->lines[history->shown]);
}

static size_t character_before(const PromptState *prompt)
{
    size_t at = prompt->cursor;
    while (at > 0 && ((uint8_t)prompt->line[--at] & 0xc0) == 0x80)
        continue;
    return at;
}

static size_t character_after(const PromptState *prompt)
{
    const char *at = prompt->line + prompt->cursor;
    if (*at)
        utf8_next(&at, at + strlen(at));
    return (size_t)(at - prompt->line);
}

static size_t word_before(const PromptState *prompt)
{
    size_t at = prompt->cursor;
    while (at > 0 && prompt->line[at - 1] == ' ')
        at--;
    while (at > 0 && prompt->line[at - 1] != ' ')
        at--;
    return at;
}

static bool is(const char *key, const char *name, const char *other_name)
{
    return strcmp(key, name) == 0 || (other_name && strcmp(key, other_name) == 0);
}

static bool is_one_character(const char *key)
{
    const char *end = key + strlen(key);
    if (key < end)
        utf8_next(&key, end);
    return key == end;
}

static void edit(PromptState *prompt, PromptHistory *history, const char *key)
{
    const size_t cursor = prompt->cursor;
    if (is(key, "Backspace", "C-h") && prompt->line[0] == '\0')
        prompt->open = false;
    else if (is(key, "Backspace", "C-h"))
        splice(prompt, character_before(prompt), cursor, "");
    else if (is(key, "Delete", "C-d"))
        splice(prompt, cursor, character_after(prompt), "");
    else if (is(key, "C-w", "M-Backspace"))
        splice(prompt, word_before(prompt), cursor, "");
    else if (is(key, "C-u", NULL))
        splice(prompt, 0, cursor, "");
    else if (is(key, "C-k", NULL))
        splice(prompt, cursor, strlen(prompt->line), "");
    else if (is(key, "Left", "C-b"))
        prompt->cursor = character_before(prompt);
    else if (is(key, "Right", "C-f"))
        prompt->cursor = character_after(prompt);
    else if (is(key, "Home", "C-a"))
        prompt->cursor = 0;
    else if (is(key, "End", "C-e"))
        prompt->cursor = strlen(prompt->line);
    else if (is(key, "Up", "C-p") || is(key, "Down", "C-n"))
        recall(prompt, history, is(key, "Up", "C-p"));
    else if (is(key, "Space", NULL) || is_one_character(key))
        splice(prompt, cursor, cursor, is(key, "Space", NULL) ? " " : key);
}

bool prompt_key(PromptState *prompt, PromptHistory *history, const char *key,
                const Vocabulary *vocabulary)
{
    const bool blank = prompt->line[strspn(prompt->line, " ")] == '\0';
    if (is(key, "Enter", "C-j") && !blank) {
        remember(history, prompt->line);
        return true;
    }
    if (is(key, "Enter", "C-j") || is(key, "Escape", "C-g")) {
        prompt->open = false;
    } else if (is(key, "Tab", "S-Tab")) {
        complete(prompt, is(key, "Tab", NULL) ? 1 : -1, vocabulary);
    } else {
        edit(prompt, history, key);
        suggest(prompt, vocabulary);
    }
    return false;
}
