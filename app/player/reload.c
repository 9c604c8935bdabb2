#include "app/player/reload.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "engine/base/decode.h"

static const Nanos LOOK_PERIOD = 150 * MILLISECOND;

/* What changes when a file is saved; 0 if it is no regular file. */
static uint64_t stamp_of(const char *path)
{
    enum { MIX = 1000003 };
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return 0;
#ifdef __APPLE__
    const struct timespec changed = status.st_ctimespec;
#else
    const struct timespec changed = status.st_ctim;
#endif
    const uint64_t when = (uint64_t)changed.tv_sec * SECOND + (uint64_t)changed.tv_nsec;
    return ((when * MIX + (uint64_t)status.st_size) * MIX + status.st_ino) << 1 | 1;
}

/* A pipe cannot be read twice. */
static bool can_be_read_again(const Reload *reload)
{
    for (size_t i = 0; !reload->opened[0] && i < reload->options->operands.count; i++) {
        const char *name = reload->options->operands.items[i];
        struct stat status;
        if (strcmp(name, "-") == 0 ||
            (stat(name, &status) == 0 && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode)))
            return false;
    }
    return true;
}

bool reload_is_wanted(Reload *reload, const Scenario *shown, Nanos wall)
{
    if (wall < reload->due && reload->due != NEVER)
        return false;
    const uint64_t before = reload->seen;
    reload->seen =
        shown && reload->options && can_be_read_again(reload) ? stamp_of(shown->file) : 0;
    /* A file that has gone may be about to come back under its name. */
    reload->due = reload->seen != 0 || (shown && reload->loaded != 0) ? wall + LOOK_PERIOD : NEVER;
    if (reload->seen == 0 || reload->seen != before || reload->seen == reload->loaded)
        return false;
    reload->loaded = reload->seen;
    return true;
}

static void add_line_of_file(Text *out, const char *path, uint32_t number)
{
    Problem problem;
    size_t size = 0;
    char *bytes = decode_read_file(path, MAX_SCENARIO_BYTES, &size, &problem);
    char *text = bytes ? decode_text(path, bytes, size, &problem) : NULL;
    const char *line = text;
    for (uint32_t i = 1; line && i < number; i++)
        line = strchr(line, '\n') ? strchr(line, '\n') + 1 : NULL;
    if (line) {
        line += strspn(line, " \t");
        text_addf(out, "\n%u │ ", number);
        text_add_printable(out, line, strcspn(line, "\n"));
    }
    free(text);
    free(bytes);
}

bool reload_playlist(const Reload *reload, const Scenario *shown, Playlist *playlist, Text *mistake)
{
    const char *opened = reload->opened;
    Options options = opened[0] ? (Options){.operands = {&opened, 1}} : *reload->options;
    Settings defaults = reload->options->defaults ? *reload->options->defaults : settings_default();
    defaults.seed = shown->settings.seed;
    options.defaults = &defaults;

    Problem problem;
    if (playlist_load(playlist, options.operands.items, options.operands.count, &options, &problem))
        return true;
    const char *name = strrchr(problem.file, '/') ? strrchr(problem.file, '/') + 1 : problem.file;
    text_add_printable(mistake, name, strlen(name));
    text_addf(mistake, problem.line > 0 ? ":%u: " : "%.0u: ", problem.line);
    text_add_printable(mistake, problem.message, strlen(problem.message));
    if (problem.line > 0)
        add_line_of_file(mistake, problem.file, problem.line);
    return false;
}
