/* The real binary. */
#include <jansson.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

#include "tests/support/pty.h"

#include <cmocka.h>

#define BINARY "\"${GMPSCOPE:-build/gmpscope}\" "

static FILE *start(const char *command)
{
    FILE *output = popen(command, "r"); // NOLINT(cert-env33-c): the commands are the test's own
    assert_non_null(output);
    return output;
}

static json_t *json_of(const char *command, int status)
{
    FILE *output = start(command);
    json_t *object = json_loadf(output, 0, NULL);
    const int result = pclose(output);
    assert_int_equal(WEXITSTATUS(result), status);
    assert_non_null(object);
    return object;
}

static const json_t *summary_of_side(const json_t *object, size_t side)
{
    return json_object_get(json_array_get(json_object_get(object, "sides"), side), "summary");
}

static void each_side_is_the_run_that_run_gives(void **state)
{
    (void)state;
    json_t *both = json_of(BINARY "compare dice --vary dc=20,1 --seed 4 --format json", 0);
    json_t *slow = json_of(BINARY "run dice --set dc=20 --lockstep --seed 4 --format json", 0);
    json_t *quick = json_of(BINARY "run dice --set dc=1 --lockstep --seed 4 --format json", 0);
    assert_true(json_equal(summary_of_side(both, 0), slow));
    assert_true(json_equal(summary_of_side(both, 1), quick));
    assert_string_equal(json_string_value(json_object_get(both, "winner")), "B");
    assert_int_equal(json_integer_value(json_object_get(both, "margin_ns")),
                     json_integer_value(json_object_get(slow, "elapsed_ns")) -
                         json_integer_value(json_object_get(quick, "elapsed_ns")));
    json_decref(both);
    json_decref(slow);
    json_decref(quick);
}

static void a_side_that_deadlocks_fails_the_command_but_has_its_verdict(void **state)
{
    (void)state;
    json_t *both =
        json_of("printf 'param room 0\\nchan c {room}\\nfunc main\\nsend c\\nend' | " BINARY
                "compare - --vary room=0,1 --format json 2>/dev/null",
                1);
    assert_string_equal(json_string_value(json_object_get(both, "outcome")), "walkover");
    assert_true(json_is_null(json_object_get(both, "margin_ns")));
    json_decref(both);
}

static void events_and_the_log_name_their_side(void **state)
{
    (void)state;
    char line[4096];
    int32_t exits[2] = {0};
    FILE *output = start(BINARY "compare dice --vary dc=1,20 --format events");
    while (fgets(line, sizeof line, output)) {
        json_t *event = json_loads(line, 0, NULL);
        const char *side = json_string_value(json_object_get(event, "side"));
        assert_non_null(side);
        exits[*side == 'B'] += !strcmp(json_string_value(json_object_get(event, "ev")), "exit");
        json_decref(event);
    }
    assert_int_equal(pclose(output), 0);
    output = start(BINARY "compare dice --vary dc=1,20 --format log");
    int32_t prints[2] = {0};
    while (fgets(line, sizeof line, output))
        prints[line[0] == 'B'] += strstr(line, "  Goroutine ") != NULL;
    assert_int_equal(pclose(output), 0);
    for (size_t side = 0; side < 2; side++) {
        assert_int_equal(exits[side], 21);
        assert_int_equal(prints[side], 20);
    }
}

static void a_race_is_run_from_the_keyboard_and_the_mouse(void **state)
{
    Pty *pty = *state =
        pty_start((PtyOptions){.args = WORDS("compare", "dice", "--vary", "dc=1,20", "--paused")});
    pty_wait_for(pty, "PAUSED");
    pty_type(pty, "g");
    pty_wait_for(pty, " of 10");
    int32_t x = 0;
    int32_t y = 0;
    assert_true(pty_find(pty, "e end", &x, &y));
    pty_click(pty, x, y);
    pty_wait_for(pty, "No winner");
    pty_type(pty, "r+++++++");
    pty_wait_for(pty, "dc=1 wins by");
    pty_type(pty, "q");
    assert_int_equal(pty_wait_exit(pty), 0);
    assert_restored(pty);
}

static void an_interrupted_race_still_has_its_verdict(void **state)
{
    Pty *pty = *state = pty_start((PtyOptions){
        .args = WORDS("compare", "demo", "--vary", "dc=1,20", "--for", "100h", "--format", "log")});
    pty_wait_for(pty, "ms  ");
    pty_signal(pty, SIGINT);
    pty_wait_for(pty, "No winner");
    assert_int_equal(pty_wait_exit(pty), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_side_is_the_run_that_run_gives),
        cmocka_unit_test(a_side_that_deadlocks_fails_the_command_but_has_its_verdict),
        cmocka_unit_test(events_and_the_log_name_their_side),
        cmocka_unit_test_teardown(a_race_is_run_from_the_keyboard_and_the_mouse, pty_teardown),
        cmocka_unit_test_teardown(an_interrupted_race_still_has_its_verdict, pty_teardown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
