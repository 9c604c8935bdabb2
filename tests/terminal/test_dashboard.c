/* The real binary on a terminal, with the endless demo's threads running underneath. */
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#include "engine/base/limits.h"
#include "tests/support/pty.h"

/* On the last line, so the first frame is whole once it shows. */
static const char key_line[] = "? help";

static Pty *launch(void **state, PtyOptions options)
{
    pty_teardown(state);
    return *state = pty_start(options);
}

static Pty *start(void **state, PtyOptions options)
{
    Pty *pty = launch(state, options);
    pty_wait_for(pty, key_line);
    assert_string_not_equal(pty_damage(pty), "");
    return pty;
}

static void pause_with_a_key(Pty *pty)
{
    pty_key(pty, "Space");
    pty_wait_for(pty, "PAUSED");
}

static void assert_ends_restored(Pty *pty, int32_t status)
{
    assert_int_equal(pty_wait_exit(pty), status);
    assert_restored(pty);
}

static void quit(Pty *pty)
{
    pty_type(pty, "q");
    assert_ends_restored(pty, 0);
}

static void keys_and_the_mouse_work_on_every_common_terminal(void **state)
{
    static const char *const terms[] = {"xterm-256color", "tmux-256color", "screen", "linux",
                                        "vt100"};
    for (size_t i = 0; i < COUNT_OF(terms); i++) {
        Pty *pty = start(state, (PtyOptions){.term = terms[i]});
        pause_with_a_key(pty);
        int32_t x = 0;
        int32_t y = 0;
        assert_true(pty_find(pty, "PAUSED", &x, &y));
        pty_click(pty, x, y);
        pty_wait_until_gone(pty, "PAUSED");
        quit(pty);
    }
}

static void ctrl_c_restores_the_terminal(void **state)
{
    Pty *pty = start(state, (PtyOptions){0});
    pty_key(pty, "C-c");
    assert_ends_restored(pty, 0);
}

static void sigterm_restores_the_terminal_running_or_paused(void **state)
{
    for (int32_t paused = 0; paused < 2; paused++) {
        Pty *pty = start(state, (PtyOptions){0});
        if (paused)
            pause_with_a_key(pty);
        pty_signal(pty, SIGTERM);
        assert_ends_restored(pty, 0);
    }
}

static void sigterm_works_on_a_stalled_terminal(void **state)
{
    Pty *pty = start(state, (PtyOptions){0});
    pty_stall(pty);
    pty_signal(pty, SIGTERM);
    assert_ends_restored(pty, 0);
}

static void ctrl_z_restores_the_terminal_and_the_run_goes_on_afterwards(void **state)
{
    Pty *pty = start(state, (PtyOptions){0});
    pty_key(pty, "C-z");
    pty_wait_stopped(pty);
    assert_restored(pty);
    assert_null(strstr(pty_screen(pty), key_line));
    pty_signal(pty, SIGCONT);
    pty_wait_for(pty, key_line);
    assert_null(strstr(pty_screen(pty), "PAUSED"));
    pause_with_a_key(pty);
    quit(pty);
}

static void a_crash_restores_the_terminal(void **state)
{
    static const int signals[] = {SIGSEGV, SIGABRT};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        /* A sanitiser would report the fault and exit with a status of its own. */
        Pty *pty = start(state, (PtyOptions){.env = WORDS("ASAN_OPTIONS=handle_segv=0",
                                                          "TSAN_OPTIONS=handle_segv=0")});
        pty_signal(pty, signals[i]);
        assert_ends_restored(pty, 128 + signals[i]);
    }
}

static void closing_the_terminal_ends_the_run(void **state)
{
    Pty *pty = start(state, (PtyOptions){0});
    pty_hang_up(pty);
    assert_int_equal(pty_wait_exit(pty), 0);
}

static void a_pasted_q_does_not_quit(void **state)
{
    Pty *pty = start(state, (PtyOptions){0});
    pty_paste(pty, "q\rquit\r");
    pause_with_a_key(pty);
    quit(pty);
}

static bool has_keys_on_row(Pty *pty, const void *row)
{
    int32_t x = 0;
    int32_t y = 0;
    return pty_find(pty, key_line, &x, &y) && y == *(const int32_t *)row;
}

static void the_layout_follows_a_resize_also_through_a_tiny_window(void **state)
{
    static const int32_t sizes[][2] = {{120, 36}, {64, 18}, {200, 50}};
    Pty *pty = start(state, (PtyOptions){0});
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const int32_t last_row = sizes[i][1] - 1;
        pty_resize(pty, sizes[i][0], sizes[i][1]);
        pty_wait_until(pty, has_keys_on_row, &last_row, "the keys on the last row");
        pty_resize(pty, 30, 5);
        pty_wait_for(pty, "small");
    }
    quit(pty);
}

static void lang_c_gets_only_ascii(void **state)
{
    Pty *pty = start(state, (PtyOptions){.env = WORDS("LANG=C")});
    pause_with_a_key(pty);
    assert_non_null(strstr(pty_screen(pty), "-----"));
    quit(pty);
    for (const char *byte = pty_output(pty, NULL); *byte; byte++)
        assert_in_range((uint8_t)*byte, 1, 127);
}

static void a_dumb_or_missing_term_is_refused_with_advice(void **state)
{
    static const char *const settings[] = {"TERM", "TERM=dumb", "TERM=no-such"};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        Pty *pty = launch(state, (PtyOptions){.width = 200, .env = WORDS(settings[i])});
        assert_int_not_equal(pty_wait_exit(pty), 0);
        assert_non_null(strstr(pty_screen(pty), "gmpscope: TERM is "));
        assert_non_null(strstr(pty_screen(pty), "--headless"));
        assert_restored(pty);
    }
}

static void a_scenario_can_come_down_a_pipe_while_keys_come_from_the_terminal(void **state)
{
    Pty *pty = start(state, (PtyOptions){.args = WORDS("run", "/dev/stdin"),
                                         .input = "title Piped\nfunc main\nsleep 1h\nend\n"});
    pty_wait_for(pty, "Piped");
    pause_with_a_key(pty);
    quit(pty);
}

static void the_theme_option_sets_the_background(void **state)
{
    Pty *pty = start(state, (PtyOptions){.args = WORDS("--theme", "light", "--paused")});
    assert_int_equal(pty_cell(pty, 0, 12).bg, 231);
    quit(pty);
}

#define TEST(name) cmocka_unit_test_teardown(name, pty_teardown)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(keys_and_the_mouse_work_on_every_common_terminal),
        TEST(ctrl_c_restores_the_terminal),
        TEST(sigterm_restores_the_terminal_running_or_paused),
        TEST(sigterm_works_on_a_stalled_terminal),
        TEST(ctrl_z_restores_the_terminal_and_the_run_goes_on_afterwards),
        TEST(a_crash_restores_the_terminal),
        TEST(closing_the_terminal_ends_the_run),
        TEST(a_pasted_q_does_not_quit),
        TEST(the_layout_follows_a_resize_also_through_a_tiny_window),
        TEST(lang_c_gets_only_ascii),
        TEST(a_dumb_or_missing_term_is_refused_with_advice),
        TEST(a_scenario_can_come_down_a_pipe_while_keys_come_from_the_terminal),
        TEST(the_theme_option_sets_the_background),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
