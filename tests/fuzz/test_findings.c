/* Runs each fuzz target on its seeds, and on every input that once made it fail. */
#include <glob.h>
#include <locale.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/decode.h"
#include "tests/fuzz/target.h"

#include <cmocka.h>

#define FINDINGS "tests/fuzz/findings/"

typedef struct {
    Sower sower;
    const FuzzTarget *target;
    size_t accepted;
} Tally;

static void try_seed(Sower *sower, const void *bytes, size_t size)
{
    Tally *tally = (Tally *)sower;
    tally->accepted += tally->target->run(bytes, size);
}

static void every_target_has_seeds_that_get_past_its_parser(void **state)
{
    (void)state;
    for (size_t i = 0; fuzz_target_at(i); i++) {
        Tally tally = {{try_seed}, fuzz_target_at(i), 0};
        tally.target->sow(&tally.sower);
        if (tally.accepted == 0)
            fail_msg("%s refuses all its seeds", tally.target->name);
    }
}

static const FuzzTarget *target_of(const char *path)
{
    const char *file = path + strlen(FINDINGS);
    for (size_t i = 0; fuzz_target_at(i); i++) {
        const char *name = fuzz_target_at(i)->name;
        if (strncmp(file, name, strlen(name)) == 0 && file[strlen(name)] == '.')
            return fuzz_target_at(i);
    }
    fail_msg("%s is not named TARGET.WHAT", path);
    return NULL;
}

static void no_finding_fails_again(void **state)
{
    (void)state;
    glob_t found;
    assert_int_equal(glob(FINDINGS "*", 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++) {
        const char *path = found.gl_pathv[i];
        print_message("%s\n", path);
        Problem problem;
        size_t size = 0;
        char *bytes = decode_read_file(path, 1 << 20, &size, &problem);
        assert_non_null(bytes);
        target_of(path)->run((const uint8_t *)bytes, size);
        free(bytes);
    }
    globfree(&found);
}

int main(void)
{
    (void)setlocale(LC_CTYPE, "C.UTF-8");
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_target_has_seeds_that_get_past_its_parser),
        cmocka_unit_test(no_finding_fails_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
