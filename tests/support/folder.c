#include "tests/support/folder.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>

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
    return remove(path);
}

void folder_remove(char *path)
{
    enum { OPEN_FOLDERS = 8 };
    REQUIRE(nftw(path, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS) == 0);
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
