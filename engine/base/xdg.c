#include "engine/base/xdg.h"

#include <stdlib.h>
#include <string.h>

static const struct {
    const char *variable, *under_home;
} FOLDERS[] = {
    [FOLDER_CONFIG] = {"XDG_CONFIG_HOME", ".config"},
    [FOLDER_DATA] = {"XDG_DATA_HOME", ".local/share"},
    [FOLDER_CACHE] = {"XDG_CACHE_HOME", ".cache"},
};

bool xdg_add(Text *path, UserFolder where, const char *leaf)
{
    const char *base = getenv(FOLDERS[where].variable);
    const char *home = getenv("HOME");
    if (base && base[0] == '/') /* the specification has a relative path ignored */
        text_addf(path, "%s/gmpscope/%s", base, leaf);
    else if (home && home[0])
        text_addf(path, "%s/%s/gmpscope/%s", home, FOLDERS[where].under_home, leaf);
    else
        return false;
    return true;
}

void xdg_add_expanded(Text *path, const char *typed)
{
    const char *home = getenv("HOME");
    const bool at_home = home && strncmp(typed, "~/", 2) == 0;
    text_addf(path, "%s%s", at_home ? home : "", typed + at_home);
}
