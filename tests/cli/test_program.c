#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include <stdio.h>
#include <string.h>

#include "app/commands/subcommand.h"
#include "engine/base/version.h"
#include "tests/support/capture.h"

static void the_version_is_one_line(void **state)
{
    (void)state;
    assert_string_equal(output_of("gmpscope --version"), "gmpscope " GMPSCOPE_VERSION "\n");
}

static void assert_fits_80_columns(const char *text)
{
    for (; *text; text += strcspn(text, "\n") + 1)
        if (strcspn(text, "\n") > 80)
            fail_msg("too wide: %.100s", text);
}

static void help_names_each_subcommand_and_its_flags_in_80_columns(void **state)
{
    (void)state;
    for (size_t i = 0; subcommand_at(i); i++) {
        const Subcommand *subcommand = subcommand_at(i);
        char command[MAX_TEXT];
        (void)snprintf(command, sizeof command, "gmpscope %s --help", subcommand->name);
        const char *help = output_of(command);
        assert_fits_80_columns(help);
        for (size_t j = 0; flag_at(j); j++)
            if (syntax_lists(subcommand->syntax, flag_at(j)))
                assert_non_null(strstr(help, flag_at(j)->help));
        assert_non_null(strstr(output_of("gmpscope -h"), subcommand->help));
    }
    assert_fits_80_columns(output_of("gmpscope help"));
}

static void a_subcommand_that_repeats_offers_no_clock_and_warns_of_the_live_one(void **state)
{
    (void)state;
    static const char *const commands[] = {
        "sweep steal --runs 2", "compare steal --vary procs=1,2 --headless", "quiz quiz-steal"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        char command[MAX_TEXT];
        (void)snprintf(command, sizeof command, "gmpscope %s --help", commands[i]);
        assert_null(strstr(output_of(command), "--live"));
        (void)snprintf(command, sizeof command, "gmpscope %s --live 2>&1 >/dev/null", commands[i]);
        assert_non_null(strstr(output_of(command), "runs in lockstep"));
        (void)snprintf(command, sizeof command, "gmpscope %s --lockstep 2>&1 >/dev/null",
                       commands[i]);
        assert_string_equal(output_of(command), "");
    }
    assert_null(strstr(output_of("gmpscope go --help"), "--lockstep"));
    assert_non_null(strstr(output_of("gmpscope run --help"), "--lockstep"));
}

static void check_prints_one_line_for_a_good_file(void **state)
{
    (void)state;
    assert_string_equal(
        output_of("printf 'func main\\nend\\nat 0 hog' >a.gmp; gmpscope check a.gmp"),
        "a.gmp: ok, 1 function, 1 cue\n");
}

static void bad_usage_and_bad_input_end_with_status_two_on_stderr(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"printf 'func main\\nslep 1ms\\nend' >a.gmp; gmpscope check a.gmp",
         "a.gmp:2: unknown statement 'slep'; did you mean 'sleep'?\n"},
        {"gmpscope chekc a.gmp", "gmpscope: unknown subcommand 'chekc'; did you mean 'check'?\n"},
        {"gmpscope check", "gmpscope: check needs more; write: gmpscope check FILE...\n"},
        {"gmpscope show a b", "gmpscope: unexpected 'b'; write: gmpscope show LESSON|RECORDING\n"},
        {"echo | gmpscope run - --set prcos=1",
         "--set: unknown setting or parameter 'prcos'; did you mean 'procs'?\n"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Result *result = shell(cases[i][0]);
        assert_string_equal(result->err, cases[i][1]);
        assert_string_equal(result->out, "");
        assert_int_equal(result->status, STATUS_USAGE);
    }
}

static void output_that_cannot_be_written_ends_with_status_one(void **state)
{
    (void)state;
    const Result *result = shell("gmpscope --help >&-");
    assert_non_null(strstr(result->err, "cannot write"));
    assert_int_equal(result->status, STATUS_FAILED);
}

static void a_file_runs_headless_when_the_output_is_no_terminal(void **state)
{
    (void)state;
    const char *log =
        output_of("printf 'param who you\\nfunc main\\nprint Hello {who}\\nend' >a.gmp; "
                  "gmpscope a.gmp --lockstep --set who=class --format log");
    assert_non_null(strstr(log, "Hello class"));
    const Result *seeded = shell("echo 'at 0 hog' | gmpscope - --lockstep --seed 4711");
    assert_int_equal(seeded->status, 0);
    assert_non_null(strstr(seeded->out, "4711"));
    assert_non_null(strstr(seeded->err, "the seed only orders victims"));
}

static void captions_and_commands_of_one_instant_keep_the_order_of_the_file(void **state)
{
    (void)state;
    const char *said = output_of("printf 'at 1ms say A{goroutines.created}\\nat 1ms burst 3\\n"
                                 "at 1ms say B{goroutines.created}\\nat 1ms burst 2\\n"
                                 "at 1ms say C{goroutines.created}' | gmpscope - --lockstep");
    assert_non_null(strstr(said, "[say] A0\n[say] B3\n[say] C5\n"));
}

static void cues_count_crits_and_fumbles_apart_from_other_rolls(void **state)
{
    (void)state;
    const char *log =
        output_of("gmpscope dice-crit --lockstep --seed 1 --format log --do 'roll 2 1 3 20 1 4 20' "
                  "--do 'before fumble 2 say fumble after {dice.rolls}.' "
                  "--do 'when crit 2 say crit on {dice.rolls}.' --do 'when crit 2 set dc {face}'");
    assert_non_null(strstr(log, "fumble after 4."));
    const char *crit = strstr(log, "crit on 7.");
    assert_non_null(crit);
    assert_non_null(strstr(crit, "dc"));
}

static void every_lesson_shown_is_a_good_file_to_start_from(void **state)
{
    (void)state;
    const char *verdicts =
        output_of("gmpscope lessons | while read -r name title; do "
                  "gmpscope show $name >my-$name.gmp; done; gmpscope check *.gmp");
    assert_non_null(strstr(verdicts, "my-demo.gmp: ok"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_version_is_one_line),
        cmocka_unit_test(help_names_each_subcommand_and_its_flags_in_80_columns),
        cmocka_unit_test(a_subcommand_that_repeats_offers_no_clock_and_warns_of_the_live_one),
        cmocka_unit_test(check_prints_one_line_for_a_good_file),
        cmocka_unit_test(bad_usage_and_bad_input_end_with_status_two_on_stderr),
        cmocka_unit_test(output_that_cannot_be_written_ends_with_status_one),
        cmocka_unit_test(a_file_runs_headless_when_the_output_is_no_terminal),
        cmocka_unit_test(captions_and_commands_of_one_instant_keep_the_order_of_the_file),
        cmocka_unit_test(cues_count_crits_and_fumbles_apart_from_other_rolls),
        cmocka_unit_test(every_lesson_shown_is_a_good_file_to_start_from),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
