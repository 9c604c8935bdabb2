/* The real binary, on the live clock, through a terminal. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "tests/support/pty.h"

#include <cmocka.h>

static void click_on(Pty *pty, const char *text)
{
    int32_t x = 0;
    int32_t y = 0;
    pty_wait_for(pty, text);
    assert_true(pty_find(pty, text, &x, &y));
    pty_click(pty, x, y);
}

/* One long task on P0, so that nothing happens unless the test makes it. */
static Pty *start_quiet(const char *procs)
{
    Pty *pty =
        pty_start((PtyOptions){.args = WORDS("run", "-", "--procs", procs, "--set", "preempt=off"),
                               .input = "func main\ncpu 1h\nend\n"});
    pty_wait_for(pty, "main");
    return pty;
}

static void a_burst_lands_on_one_p_while_paused_and_is_stolen_apart(void **state)
{
    Pty *pty = *state = start_quiet("4");
    pty_key(pty, "Space");
    pty_wait_for(pty, "PAUSED");
    pty_type(pty, "g");
    pty_wait_for(pty, " 100 ▊▊▊");
    pty_type(pty, ":step steal\r");
    pty_wait_for(pty, "stole 50");
}

static void a_blocked_thread_loses_its_p_and_comes_back(void **state)
{
    Pty *pty = *state = start_quiet("1");
    pty_type(pty, ":burst 3 hog\r");
    pty_type(pty, "m");
    pty_wait_for(pty, "without a P: M0");
    pty_type(pty, "m");
    pty_wait_until_gone(pty, "without a P: M0");
}

static void the_mouse_selects_a_p_and_presses_keys(void **state)
{
    Pty *pty = *state = start_quiet("4");
    click_on(pty, "P3 ");
    pty_wait_for(pty, "›P3");
    click_on(pty, "pause");
    pty_wait_for(pty, "PAUSED");
    click_on(pty, "quit");
    assert_int_equal(pty_wait_exit(pty), 0);
    assert_restored(pty);
}

static void a_mistyped_command_stays_at_the_prompt_with_the_nearest_word(void **state)
{
    Pty *pty = *state = start_quiet("2");
    pty_type(pty, ":set dicee on\r");
    pty_wait_for(pty, "did you mean 'dice'?");
    pty_wait_for(pty, ":set dicee on");
}

static void a_window_that_is_far_too_small_says_so_and_the_run_goes_on(void **state)
{
    Pty *pty = *state = start_quiet("4");
    pty_resize(pty, 20, 5);
    pty_wait_for(pty, "small");
    pty_resize(pty, 64, 18);
    pty_wait_for(pty, "P3");
    pty_wait_for(pty, "help");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(a_burst_lands_on_one_p_while_paused_and_is_stolen_apart,
                                  pty_teardown),
        cmocka_unit_test_teardown(a_blocked_thread_loses_its_p_and_comes_back, pty_teardown),
        cmocka_unit_test_teardown(the_mouse_selects_a_p_and_presses_keys, pty_teardown),
        cmocka_unit_test_teardown(a_mistyped_command_stays_at_the_prompt_with_the_nearest_word,
                                  pty_teardown),
        cmocka_unit_test_teardown(a_window_that_is_far_too_small_says_so_and_the_run_goes_on,
                                  pty_teardown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
