/* Editing the `:` prompt's line, with completion and history. */
#pragma once

#include "app/player/complete.h"
#include "views/view.h"

enum { HISTORY_LINES = 100 };

/* A zeroed one is empty. */
typedef struct {
    char *lines[HISTORY_LINES]; /* oldest first */
    size_t count;
    size_t shown; /* the line that Up has reached; `count` for the one being typed */
    char draft[MAX_TEXT];
} PromptHistory;

void prompt_history_free(PromptHistory *history);

void prompt_open(PromptState *prompt, PromptHistory *history, const char *line,
                 const Vocabulary *vocabulary);
void prompt_insert(PromptState *prompt, const char *text, const Vocabulary *vocabulary);

/* Takes a key. Returns true for Enter on a line that is not blank, which goes into the history; the
 * caller then carries it out, and closes the prompt or sets its error. */
bool prompt_key(PromptState *prompt, PromptHistory *history, const char *key,
                const Vocabulary *vocabulary);
