#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "app/cli/options.h"
#include "tests/support/refusal.h"

static const Syntax RUN = {FLAGS_SCENARIO | FLAGS_SCREEN | FLAGS_OUTPUT,
                           1 << FORMAT_TEXT | 1 << FORMAT_JSON};

static void flags_and_operands_mix_in_either_spelling(void **state)
{
    (void)state;
    static const char *const arguments[] = {"a",          "--procs",       "2",    "--lockstep",
                                            "--set=dc=3", "--speed=0.25",  "-",    "--do",
                                            "at 0 hog",   "--for",         "1.5s", "--format",
                                            "JSON",       "--theme=light", "--",   "--paused"};
    static const char *const sets[] = {"procs=2", "clock=lockstep", "dc=3", "speed=1/4"};
    Options options;
    Problem problem;
    assert_true(options_parse(&options, RUN, arguments, COUNT_OF(arguments), &problem));
    assert_int_equal(options.operands.count, 3);
    assert_string_equal(options.operands.items[1], "-");
    assert_string_equal(options.operands.items[2], "--paused");
    assert_int_equal(options.sets.count, COUNT_OF(sets));
    for (size_t i = 0; i < COUNT_OF(sets); i++)
        assert_string_equal(options.sets.items[i], sets[i]);
    assert_string_equal(options.lines.items[0], "at 0 hog");
    assert_string_equal(options.theme, "light");
    assert_int_equal(options.duration, 1500 * MILLISECOND);
    assert_int_equal(options.format, FORMAT_JSON);
    assert_true(options.headless);
    assert_false(options.paused);
    options_free(&options);
}

static void a_bad_flag_is_told_what_to_write(void **state)
{
    (void)state;
    static const struct {
        const char *arguments[2], *blamed, *phrase;
    } cases[] = {
        {{"--prcos", "2"}, "", "did you mean '--procs'"},
        {{"-procs", "2"}, "", "did you mean '--procs'"},
        {{"--dc", "2"}, "", "--set dc=VALUE"},
        {{"-z", "2"}, "", "--help lists them"},
        {{"a", "--seed"}, "", "write: --seed N|WORD"},
        {{"--part", "--live"}, "", "needs a value"},
        {{"--ascii=no", "a"}, "", "takes no value"},
        {{"--procs", "257"}, "--procs", "limit of 256"},
        {{"--seed", "-1"}, "--seed", "from 0"},
        {{"--for", "0"}, "--for", "longer than 0"},
        {{"--format", "csv"}, "--format", "try text or json"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Options options;
        Problem problem;
        assert_refused(cases[i].arguments[0],
                       options_parse(&options, RUN, cases[i].arguments, 2, &problem), &problem,
                       cases[i].phrase);
        assert_string_equal(problem.file, cases[i].blamed);
        options_free(&options);
    }
}

static void a_subcommand_takes_only_its_own_groups(void **state)
{
    (void)state;
    static const char *const arguments[] = {"-h", "--ascii"};
    Options options;
    Problem problem;
    assert_refused("--ascii", options_parse(&options, (Syntax){0}, arguments, 2, &problem),
                   &problem, "does not take --ascii");
    assert_true(options.help);
    options_free(&options);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(flags_and_operands_mix_in_either_spelling),
        cmocka_unit_test(a_bad_flag_is_told_what_to_write),
        cmocka_unit_test(a_subcommand_takes_only_its_own_groups),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
