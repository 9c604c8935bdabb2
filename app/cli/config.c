#include "app/cli/config.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "engine/base/decode.h"
#include "engine/base/literal.h"
#include "engine/base/pairs.h"
#include "themes/theme.h"

enum { MAX_CONFIG_BYTES = 1 << 16 };

typedef enum { CONFIG_THEME, CONFIG_ASCII, CONFIG_SPEED, CONFIG_PACE, CONFIG_VERSION } KeyId;

static const ConfigKey KEYS[] = {
    [CONFIG_THEME] = {"theme", "NAME|FILE", "The colours; a path starts from the config's folder"},
    [CONFIG_ASCII] = {"ascii", "off|on", "Draw with ASCII characters only"},
    [CONFIG_SPEED] = {"speed", "X", "The speed of a scenario that sets none"},
    [CONFIG_PACE] = {"pace", "off|on", "The pace of a scenario that sets none"},
    [CONFIG_VERSION] = {"version", "1", "The version of the file's format; it may be left out"},
};

typedef struct {
    Config *config;
    const char *file;
    uint32_t lines[COUNT_OF(KEYS)]; /* where each key was set, or 0 */
} Reader;

const ConfigKey *config_key_at(size_t index)
{
    return index < COUNT_OF(KEYS) ? &KEYS[index] : NULL;
}

static bool find_key(const char *name, size_t *key, Problem *problem)
{
    const char *names[COUNT_OF(KEYS)];
    for (size_t i = 0; i < COUNT_OF(KEYS); i++)
        names[i] = KEYS[i].name;
    SettingId id = SETTING_COUNT;
    if (setting_find(name, &id, problem) && !setting_info(id)->screen)
        return problem_set(problem,
                           "'%s' changes what happens in a run, so it belongs in a scenario, "
                           "or in --set %s=VALUE",
                           name, setting_info(id)->name);
    return literal_choice(name, "key", names, COUNT_OF(names), key, problem);
}

static bool take_switch(const char *value, bool *on, Problem *problem)
{
    static const char *const words[] = {"off", "on", "no", "yes", "false", "true", "0", "1"};
    size_t index = 0;
    if (!literal_choice(value, "value", words, COUNT_OF(words), &index, problem))
        return problem_unknown(problem, "value", value, words, 2);
    *on = index % 2 == 1;
    return true;
}

static bool take_theme(const Reader *reader, const char *value, Problem *problem)
{
    Text path = TEXT_IN(reader->config->theme);
    const char *slash = strrchr(reader->file, '/');
    if (slash && value[0] != '/' && strncmp(value, "~/", 2) != 0 && strpbrk(value, "./"))
        text_add_bytes(&path, reader->file, (size_t)(slash + 1 - reader->file));
    xdg_add_expanded(&path, value);

    Theme theme;
    Problem cause;
    if (theme_load(&theme, path.data, &cause))
        return true;
    if (cause.line > 0)
        return problem_set(problem, "%s:%u: %s", cause.file, cause.line, cause.message);
    return problem_set(problem, "%s%s%s", cause.file, cause.file[0] ? ": " : "", cause.message);
}

static bool take_pair(void *context, const Pair *pair, Problem *problem)
{
    Reader *reader = context;
    Config *config = reader->config;
    if (pair->section[0] && strcasecmp(pair->section, "gmpscope") != 0)
        return problem_set(problem, "this file has no sections; remove the line '[%s]'",
                           pair->section);
    size_t key = 0;
    if (!find_key(pair->name, &key, problem))
        return false;
    const ConfigKey *info = &KEYS[key];
    if (reader->lines[key] > 0)
        return problem_set(problem, "'%s' was already set on line %u", info->name,
                           reader->lines[key]);
    reader->lines[key] = pair->line;
    if (!pair->value[0])
        return problem_set(problem, "a value is missing; write: %s = %s", info->name, info->value);

    switch ((KeyId)key) {
    case CONFIG_THEME:
        return take_theme(reader, pair->path, problem);
    case CONFIG_ASCII:
        return take_switch(pair->value, &config->ascii, problem);
    case CONFIG_SPEED:
        return setting_parse(SETTING_SPEED, pair->value, &config->defaults.speed, problem);
    case CONFIG_PACE:
        return take_switch(pair->value, &config->defaults.pace, problem);
    case CONFIG_VERSION:
        break;
    }
    return pairs_check_version(pair->value, "config file", CONFIG_FORMAT_VERSION, problem);
}

bool config_parse(Config *config, const char *file, const char *bytes, size_t size,
                  Problem *problem)
{
    *config = (Config){.defaults = settings_default()};
    return pairs_parse(file, bytes, size, take_pair, &(Reader){config, file, {0}}, problem);
}

bool config_load(Config *config, Problem *problem)
{
    char file[MAX_PATH];
    Text path = TEXT_IN(file);
    /* EACCES is a home that we may not enter, as under sudo: nothing says that a file is there. */
    if (!xdg_add(&path, FOLDER_CONFIG, "config") ||
        (access(file, F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR || errno == EACCES)))
        return config_parse(config, file, "", 0, problem);
    size_t size = 0;
    char *bytes = decode_read_file(file, MAX_CONFIG_BYTES, &size, problem);
    const bool fine = bytes && config_parse(config, file, bytes, size, problem);
    free(bytes);
    return fine;
}

void config_apply(const Config *config, Options *options)
{
    if (!options->theme && config->theme[0])
        options->theme = config->theme;
    options->ascii = options->ascii || config->ascii;
    options->defaults = &config->defaults;
}
