#include "tests/support/folder.h"

#include <errno.h>
#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/fatal.h"
#include "engine/base/memory.h"

char *folder_make(void)
{
    const char *parent = getenv("TMPDIR");
    char path[MAX_TEXT];
    (void)snprintf(path, sizeof path, "%s/gmpscope-XXXXXX",
                   parent && parent[0] == '/' ? parent : "/tmp");
    REQUIRE(mkdtemp(path) != NULL);
    return memory_copy_text(path);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    if (remove(path) != 0)
        fatal("cannot remove %s: %s", path, strerror(errno));
    return 0;
}

void folder_remove(char *path)
{
    enum { OPEN_FOLDERS = 8 };
    if (nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) != 0)
        fatal("cannot walk %s: %s", path, strerror(errno));
    free(path);
}

int folder_setup(void **state)
{
    *state = folder_make();
    return 0;
}

int folder_teardown(void **state)
{
    folder_remove(*state);
    return 0;
}
