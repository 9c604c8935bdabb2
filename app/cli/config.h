/* The user's config file, gmpscope/config under $XDG_CONFIG_HOME. It says how the dashboard looks
 * and how fast it plays, and never what happens in a run. docs/install.md has the format. */
#pragma once

#include "app/cli/options.h"
#include "engine/base/xdg.h"

enum { CONFIG_FORMAT_VERSION = 1 };

typedef struct {
    char theme[MAX_PATH]; /* a name or a path that theme_load took; empty if there is none */
    bool ascii;
    Settings defaults;
} Config;

typedef struct {
    const char *name, *value, *help;
} ConfigKey;

/* All the keys; NULL past the last. */
const ConfigKey *config_key_at(size_t index);

/* Reads the file. Where there is none, the config changes nothing. */
bool config_load(Config *config, Problem *problem);

/* Reads a file's bytes. `file` names it in problems, and a theme's path starts from its folder. */
bool config_parse(Config *config, const char *file, const char *bytes, size_t size,
                  Problem *problem);

/* Fills in what the command line left open. The options then point into the config. */
void config_apply(const Config *config, Options *options);
