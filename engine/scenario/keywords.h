/* The fixed words that commands take, for the parser and for completion. */
#pragma once

#include "engine/scenario/command.h"

typedef enum {
    KEYWORDS_COMMANDS, /* by CommandKind */
    KEYWORDS_SETTINGS, /* by SettingId */
    KEYWORDS_EVENTS,   /* by EventKind */
    KEYWORDS_ZOOMS,    /* by direction + 1, like those below */
    KEYWORDS_PANS,
    KEYWORDS_SELECTS,
} KeywordSet;

enum { MAX_KEYWORDS = 128 };

typedef struct {
    const char *what; /* "view" */
    const char *words[MAX_KEYWORDS];
    size_t count;
} Keywords;

Keywords keywords_of(KeywordSet set);

/* The word's place in the set, or a problem that offers the nearest. */
bool keywords_find(KeywordSet set, const char *word, size_t *index, Problem *problem);
