/* libFuzzer's entry points. $FUZZ_TARGET names the target; without it, the names are listed. The
 * target's seeds are written to the folder $FUZZ_SEEDS, if that is set. */
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/fatal.h"
#include "tests/fuzz/target.h"

static const FuzzTarget *target;

static void write_seed(Sower *sower, const void *bytes, size_t size)
{
    static uint32_t count;
    char path[1024];
    (void)sower;
    (void)snprintf(path, sizeof path, "%s/seed-%u", getenv("FUZZ_SEEDS"), count++);
    FILE *file = fopen(path, "wb");
    REQUIRE(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    (void)setlocale(LC_CTYPE, "C.UTF-8");
    const char *name = getenv("FUZZ_TARGET");
    for (size_t i = 0; (target = fuzz_target_at(i)) && !(name && strcmp(name, target->name) == 0);
         i++)
        puts(target->name);
    if (!target)
        exit(name ? 2 : 0);
    if (getenv("FUZZ_SEEDS"))
        target->sow(&(Sower){write_seed});
    fatal_add_cleanup(abort); /* libFuzzer would not notice fatal()'s _exit */
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    target->run(bytes, size);
    return 0;
}
