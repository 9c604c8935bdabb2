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

static void a_locale_or_a_terminal_without_our_glyphs_gets_only_ascii(void **state)
{
    static const char *const settings[] = {"LANG=C",       "LANG",       "LANG=xx_YY.UTF-8",
                                           "LC_ALL=POSIX", "TERM=linux", "TERM=vt100"};
    for (size_t i = 0; i < COUNT_OF(settings); i++) {
        Pty *pty = start(state, (PtyOptions){.env = WORDS(settings[i])});
        pause_with_a_key(pty);
        assert_non_null(strstr(pty_screen(pty), "-----"));
        pty_type(pty, "2?");
        pty_wait_for(pty, "close");
        quit(pty);
        for (const char *byte = pty_output(pty, NULL); *byte; byte++)
            assert_in_range((uint8_t)*byte, 1, 127);
    }
}

static void xterm_tmux_and_screen_get_lines_and_blocks(void **state)
{
    static const char *const terms[] = {"xterm-256color", "tmux-256color", "screen"};
    for (size_t i = 0; i < COUNT_OF(terms); i++) {
        Pty *pty = start(state, (PtyOptions){.term = terms[i]});
        pty_wait_for(pty, "─────");
        quit(pty);
    }
}

static void a_projectors_64_by_18_keeps_the_caption_and_the_keys_with_any_number_of_ps(void **state)
{
    static const char *const procs[] = {"1", "4", "16", "256"};
    for (size_t i = 0; i < COUNT_OF(procs); i++) {
        Pty *pty = start(
            state, (PtyOptions){.args = WORDS("/dev/stdin", "--lockstep", "--procs", procs[i]),
                                .input = "func main\nsleep 1h\nend\nat 0 say Look here\n",
                                .width = 64,
                                .height = 18});
        pty_wait_for(pty, "Look here");
        assert_non_null(strstr(pty_screen(pty), key_line));
        quit(pty);
    }
}

static void arrow_keys_are_harmless_in_every_view_when_no_goroutine_is_left(void **state)
{
    static const char *const keys[] = {"Down",  "Down", "Up",  "Left",
                                       "Right", "Home", "End", "Enter"};
    Pty *pty = start(state, (PtyOptions){.args = WORDS("/dev/stdin", "--lockstep"),
                                         .input = "func main\nend\nwhen end say All over\n"});
    pty_wait_for(pty, "All over");
    pty_type(pty, ":filter nothing\r");
    for (char view[] = "1"; view[0] <= '6'; view[0]++) {
        pty_type(pty, view);
        for (size_t i = 0; i < COUNT_OF(keys); i++)
            pty_key(pty, keys[i]);
    }
    pty_type(pty, ":say Still here\r");
    pty_wait_for(pty, "▌ Still here");
    quit(pty);
}

static void a_seed_that_decides_nothing_is_explained(void **state)
{
    Pty *pty = start(
        state, (PtyOptions){.args = WORDS("/dev/stdin", "--lockstep", "--seed=7", "--procs=1"),
                            .width = 120,
                            .input = "func main\ncpu 1ms\nend\n"});
    pty_wait_for(pty, "seed 7 (no effect)");
    quit(pty);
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
        TEST(a_locale_or_a_terminal_without_our_glyphs_gets_only_ascii),
        TEST(xterm_tmux_and_screen_get_lines_and_blocks),
        TEST(a_projectors_64_by_18_keeps_the_caption_and_the_keys_with_any_number_of_ps),
        TEST(arrow_keys_are_harmless_in_every_view_when_no_goroutine_is_left),
        TEST(a_seed_that_decides_nothing_is_explained),
        TEST(a_dumb_or_missing_term_is_refused_with_advice),
        TEST(a_scenario_can_come_down_a_pipe_while_keys_come_from_the_terminal),
        TEST(the_theme_option_sets_the_background),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
