#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "app/watch/launch.h"

#define COMMAND(...)                                                                               \
    (&(Words){(const char *[]){__VA_ARGS__}, COUNT_OF(((const char *[]){__VA_ARGS__}))})

static void assert_godebug(const char *own, Nanos every, const char *expected)
{
    Launch launch = launch_plan(COMMAND("./server"), own, every);
    assert_string_equal(launch.variable, "GODEBUG");
    assert_string_equal(launch.value, expected);
    launch_free(&launch);
}

static void godebug_is_added_to_the_users_own(void **state)
{
    (void)state;
    assert_godebug(NULL, 0, "schedtrace=100,scheddetail=1");
    assert_godebug("gctrace=1", 20 * MILLISECOND, "gctrace=1,schedtrace=20,scheddetail=1");
    assert_godebug("schedtrace=500,scheddetail=0", 0, "schedtrace=500,scheddetail=0");
    assert_godebug("schedtrace=0", 0, "schedtrace=0,schedtrace=100,scheddetail=1");
}

/* Our wrapper's script is shortened to W. */
static void assert_runs(const Words *command, const char *expected)
{
    Launch launch = launch_plan(command, NULL, 0);
    char buffer[MAX_TEXT];
    Text text = TEXT_IN(buffer);
    for (char **argument = launch.arguments; *argument; argument++) {
        const char *wrapper = strstr(*argument, "/bin/sh -c");
        if (wrapper)
            text_addf(&text, "%.*sW%s|", (int)(wrapper - *argument), *argument,
                      strstr(wrapper, "' sh") + 4);
        else
            text_addf(&text, "%s|", *argument);
    }
    assert_string_equal(buffer, expected);
    assert_int_equal(strcmp(launch.variable, "GODEBUG") != 0, strchr(expected, 'W') != NULL);
    launch_free(&launch);
}

static void go_run_and_go_test_give_godebug_to_the_program_alone(void **state)
{
    (void)state;
    assert_runs(COMMAND("go", "run", "."), "go|run|-exec=W|.|");
    assert_runs(COMMAND("/opt/go", "-C", "a", "test", "./..."),
                "/opt/go|-C|a|test|-exec=W|-count=1|-p=1|./...|");
    assert_runs(COMMAND("go", "run", "-C", "a", "."), "go|run|-C|a|-exec=W|.|");
    assert_runs(COMMAND("go", "build"), "go|build|");
    assert_runs(COMMAND("cargo", "run"), "cargo|run|");
}

static void the_users_own_exec_still_runs(void **state)
{
    (void)state;
    assert_runs(COMMAND("go", "run", "-exec", "nice", "."), "go|run|-exec=W|-exec|W nice|.|");
    assert_runs(COMMAND("go", "test", ".", "-exec=nice"),
                "go|test|-exec=W|-count=1|-p=1|.|-exec=W nice|");
    assert_runs(COMMAND("go", "run", ".", "-exec=mine"), "go|run|-exec=W|.|-exec=mine|");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(godebug_is_added_to_the_users_own),
        cmocka_unit_test(go_run_and_go_test_give_godebug_to_the_program_alone),
        cmocka_unit_test(the_users_own_exec_still_runs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
