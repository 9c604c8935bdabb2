/* What one theme file says, before its base fills the gaps. docs/themes.md has the format. */
#pragma once

#include "themes/theme.h"

enum { THEME_FORMAT_VERSION = 1 };

typedef struct {
    uint32_t line; /* 0 if the role is not mentioned */
    bool has_fg, has_bg;
    Style style;
} Entry;

typedef struct {
    char base[MAX_TEXT]; /* empty if there is none */
    uint32_t base_line;
    Entry entries[ROLE_COUNT];
} ThemeFile;

/* Reads a file's bytes, in any encoding that decode_text knows. `file` names it in problems. */
bool theme_file_parse(ThemeFile *parsed, const char *file, const char *bytes, size_t size,
                      Problem *problem);

/* A role's name in theme files. */
const char *role_name(Role role);
