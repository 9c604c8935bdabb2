#include "tests/fuzz/target.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "engine/base/fatal.h"
#include "engine/base/text.h"
#include "tests/support/folder.h"

const FuzzTarget *fuzz_target_at(size_t index)
{
    static const FuzzTarget *const targets[] = {
        &FUZZ_SCENARIO, &FUZZ_COMMAND,   &FUZZ_THEME,     &FUZZ_CONFIG,   &FUZZ_VARY,
        &FUZZ_KEYBOARD, &FUZZ_CONTAINER, &FUZZ_RECORDING, &FUZZ_KEYFRAME, &FUZZ_GO_TEXT,
        &FUZZ_GO_TRACE, &FUZZ_PLAIN,     &FUZZ_SCRIPT};
    return index < COUNT_OF(targets) ? targets[index] : NULL;
}

void sow_text(Sower *sower, const char *text)
{
    sower->take(sower, text, strlen(text));
}

static char *scratch;

static void remove_scratch(void)
{
    folder_remove(scratch);
}

const char *fuzz_file(const void *bytes, size_t size)
{
    static char path[1024];
    if (!scratch) {
        scratch = folder_make();
        REQUIRE(atexit(remove_scratch) == 0);
        (void)snprintf(path, sizeof path, "%s/input.ini", scratch);
    }
    unlink(path);
    FILE *file = fopen(path, "wb");
    REQUIRE(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
    return path;
}
