#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "app/cli/vary.h"
#include "tests/support/refusal.h"

static void assert_values(const char *argument, const char *expected)
{
    Vary vary;
    Problem problem;
    if (!vary_parse(argument, &(Symbols){0}, &vary, &problem))
        fail_msg("%s: %s", argument, problem.message);
    char buffer[MAX_TEXT];
    Text text = TEXT_IN(buffer);
    text_addf(&text, "%s:", vary.key);
    for (size_t i = 0; i < vary.count; i++)
        text_addf(&text, " %s", vary.values[i]);
    vary_free(&vary);
    assert_string_equal(buffer, expected);
}

static void a_list_keeps_its_order_and_a_setting_its_usual_spelling(void **state)
{
    (void)state;
    assert_values("Steal = none, HALF", "steal: none half");
    assert_values("slice=1000us,0.5ms", "slice: 1ms 500us");
    assert_values("Who=b,a", "Who: b a");
    assert_values("dc=20,1..3", "dc: 20 1 2 3");
}

static void a_range_has_both_ends_and_round_values_between(void **state)
{
    (void)state;
    assert_values("procs=1..4", "procs: 1 2 3 4");
    assert_values("dc=7..7", "dc: 7");
    assert_values("n=1..215", "n: 1 20 40 60 80 100 120 140 160 180 200 215");
    assert_values("slice=1..12ms", "slice: 1ms 2ms 3ms 4ms 5ms 6ms 7ms 8ms 9ms 10ms 11ms 12ms");
    assert_values("ring=4..64", "ring: 4 8 16 32 64");
}

static void a_step_adds_or_multiplies(void **state)
{
    (void)state;
    assert_values("dc=1..20:6", "dc: 1 7 13 19");
    assert_values("procs=1..20:x2", "procs: 1 2 4 8 16");
    assert_values("roll-cost=0..1ms:500us", "roll-cost: 0 500us 1ms");
    assert_values("task=1us..1ms:x10", "task: 1us 10us 100us 1ms");
    assert_values("n=9007199254740991..9007199254740992:x1000", "n: 9007199254740991");
}

static void quotes_keep_a_value_whole(void **state)
{
    (void)state;
    assert_values("task=\"1ms..3ms\",'a,b',2ms", "task: 1ms..3ms a,b 2ms");
}

static void mistakes_are_told_what_to_write(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"dc", "KEY=A..B"},        {"=1", "KEY=A..B"},
        {"dc=", "missing"},        {"dc=1,,2", "missing"},
        {"dc=1,", "missing"},      {"dc=1..", "both ends"},
        {"dc=..4", "both ends"},   {"dc=20..1", "backwards"},
        {"dc=1..22", "21"},        {"dc=1..5:0", "more than 0"},
        {"dc=1,1..3", "twice"},    {"n=0..8:x2", "above 0"},
        {"n=1..8:x1", "factor"},   {"n=0..5000:1", "limit is 1000"},
        {"steal=hlaf", "'half'"},  {"steal=half..none", "list its values"},
        {"clock=live", "virtual"}, {"speed=1,2", "virtual"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Vary vary;
        Problem problem;
        assert_refused(cases[i][0], vary_parse(cases[i][0], &(Symbols){0}, &vary, &problem),
                       &problem, cases[i][1]);
        assert_string_equal(problem.file, "--vary");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_list_keeps_its_order_and_a_setting_its_usual_spelling),
        cmocka_unit_test(a_range_has_both_ends_and_round_values_between),
        cmocka_unit_test(a_step_adds_or_multiplies),
        cmocka_unit_test(quotes_keep_a_value_whole),
        cmocka_unit_test(mistakes_are_told_what_to_write),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
