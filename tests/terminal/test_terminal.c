/* The terminal layer in a pty, under a small program that shows each input that it gets. */
#include <fcntl.h>
#include <locale.h>
#include <poll.h>
#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>
#include <wchar.h>

#include <cmocka.h>

#include "app/terminal/terminal.h"
#include "app/terminal/tty.h"
#include "engine/base/fatal.h"
#include "engine/host/platform/live.h"
#include "tests/support/pty.h"
#include "views/canvas/draw.h"

enum { INPUT_ROW = 1, ROLES_ROW = 2, WIDE_ROW = 3 };

typedef struct {
    Terminal *terminal;
    Grid grid;
    Theme theme;
    char said[2 * MAX_TEXT];
    int32_t shift; /* of the wide characters */
    bool typing, interrupts_itself;
} Echo;

static void echo_draw(Echo *echo)
{
    Rect all = {0};
    terminal_size(echo->terminal, &all.width, &all.height);
    Grid *grid = &echo->grid;
    grid->ascii = !terminal_has_unicode(echo->terminal);
    grid_resize(grid, all.width, all.height);
    Pen pen = pen_at(grid, all, 0);
    pen_format(&pen, ROLE_TEXT, "%dx%d ─ width %d, %.1f", all.width, all.height, wcwidth(0x4e16),
               0.5);
    pen = pen_at(grid, all, INPUT_ROW);
    pen_text(&pen, ROLE_TEXT, echo->said);
    for (Role role = 0; role < ROLE_COUNT; role++)
        grid_put(grid, (int32_t)role, ROLES_ROW, 'x', (Ink)role);
    pen = pen_at(grid, all, WIDE_ROW);
    pen_repeat(&pen, ROLE_TEXT, '.', echo->shift);
    pen_text(&pen, ROLE_TEXT, "世界e\u0301|");
    pen = pen_at(grid, all, all.height - 1);
    pen_right(&pen, ROLE_BAR, "ready");
    grid->cursor_x = grid->cursor_y = echo->typing ? 5 : -1;
    terminal_show(echo->terminal, grid, &echo->theme);
}

static int32_t overflow_the_stack(const volatile int32_t *depth)
{
    const volatile int32_t frame[256] = {*depth + 1};
    return *depth < 0 ? 0 : overflow_the_stack(frame) + frame[1];
}

static void *fail_fatally(void *unused)
{
    (void)unused;
    fatal("out of luck");
}

static void overflow_on_this_thread(void *unused)
{
    (void)unused;
    overflow_the_stack(&(int32_t){0});
}

static void trap_on_this_thread(void *unused)
{
    (void)unused;
    __builtin_trap();
}

static void start_an_engine_thread(void (*body)(void *))
{
    static Clock *clock;
    Thread *thread = NULL;
    clock = live_new(0);
    REQUIRE(clock_start(clock, &(ThreadSpec){.body = body, .name = "M0"}, &thread));
}

static long context_switches(void)
{
    struct rusage usage;
    getrusage(RUSAGE_THREAD, &usage);
    return usage.ru_nvcsw;
}

static void say_how_a_wait_ends(Echo *echo, Nanos timeout, int32_t extra_fd)
{
    Input input;
    const Nanos start = nanos_wall();
    const long before = context_switches();
    terminal_wait(echo->terminal, timeout, extra_fd, &input);
    const long wakes = context_switches() - before;
    (void)snprintf(echo->said, sizeof echo->said, "kind %d, %s, %s", input.kind,
                   nanos_wall() - start >= timeout ? "timed out" : "woken",
                   wakes <= 2 ? "quiet" : "busy");
}

static int frames_shown[2]; /* a pipe to the test */

static void show_many_frames(Echo *echo)
{
    for (int32_t frame = 1; frame <= 200; frame++) {
        (void)snprintf(echo->said, sizeof echo->said, "frame %d", frame);
        echo_draw(echo);
    }
    dprintf(frames_shown[1], "done");
}

static void echo_act_on(Echo *echo, const char *key)
{
    Problem problem;
    pthread_t thread;
    int ends[2];
    if (strcmp(key, "L") == 0)
        theme_load(&echo->theme, "light", &problem);
    if (strcmp(key, "P") == 0)
        show_many_frames(echo);
    if (strcmp(key, "S") == 0)
        echo->shift++;
    if (strcmp(key, "T") == 0)
        say_how_a_wait_ends(echo, 100 * MILLISECOND, -1);
    if (strcmp(key, "X") == 0 && pipe(ends) == 0 && write(ends[1], "", 1) == 1)
        say_how_a_wait_ends(echo, NEVER, ends[0]);
    if (strcmp(key, "O") == 0) {
        setrlimit(RLIMIT_STACK, &(struct rlimit){1 << 20, 1 << 20});
        overflow_the_stack(&echo->shift);
    }
    if (strcmp(key, "F") == 0)
        pthread_create(&thread, NULL, fail_fatally, NULL);
    if (strcmp(key, "M") == 0)
        start_an_engine_thread(overflow_on_this_thread);
    if (strcmp(key, "I") == 0)
        start_an_engine_thread(trap_on_this_thread);
    if (strcmp(key, "R") == 0 && tty_read_keys((char[1]){0}, 1) < 0 &&
        !(fcntl(STDIN_FILENO, F_GETFL) & O_NONBLOCK))
        text_copy(echo->said, sizeof echo->said, "nothing to take");
    if (strcmp(key, "V") == 0) /* as ncurses does when it scrolls */
        dprintf(STDOUT_FILENO, "\0337");
    echo->interrupts_itself |= strcmp(key, "C") == 0;
    echo->typing = strcmp(key, ":") == 0;
}

static int echo_main(void)
{
    static const char *const kinds[] = {"none",  "key",    "paste",   "click", "drag",
                                        "wheel", "resize", "suspend", "quit"};
    Problem problem;
    Echo echo = {0};
    if (theme_load(&echo.theme, "dark", &problem))
        echo.terminal = terminal_open(&problem);
    if (!echo.terminal) {
        problem_print(&problem, stderr);
        return 2;
    }
    Input input = {0};
    while (input.kind != INPUT_QUIT && (input.kind != INPUT_KEY || strcmp(input.text, "q") != 0)) {
        echo_draw(&echo);
        terminal_wait(echo.terminal, NEVER, -1, &input);
        (void)snprintf(echo.said, sizeof echo.said, "%s <%s> %d,%d,%d", kinds[input.kind],
                       input.text, input.x, input.y, input.direction);
        if (input.kind == INPUT_KEY)
            echo_act_on(&echo, input.text);
        if (input.kind == INPUT_SUSPEND)
            terminal_suspend(echo.terminal);
    }
    terminal_close(echo.terminal);
    if (echo.interrupts_itself)
        (void)raise(SIGINT);
    return 0;
}

static Pty *launch(void **state, PtyOptions options)
{
    pty_teardown(state);
    options.stand_in = echo_main;
    return *state = pty_start(options);
}

static Pty *start(void **state, PtyOptions options)
{
    Pty *pty = launch(state, options);
    pty_wait_for(pty, "read"); /* some terminals cannot write their last cell */
    return pty;
}

static void press(Pty *pty, const char *key)
{
    char expected[MAX_NAME];
    (void)snprintf(expected, sizeof expected, "key <%s>", key);
    if (key[1])
        pty_key(pty, key);
    else
        pty_type(pty, key);
    pty_wait_for(pty, expected);
}

static const char *const terms[] = {"xterm-256color", "tmux-256color", "screen", "linux", "vt100"};

static void every_common_terminal_gets_its_keys_and_is_restored(void **state)
{
    static const char *const keys[] = {"Up",    "Left", "PageDown",  "PageUp", "Escape", "Enter",
                                       "Space", "Tab",  "Backspace", "Home",   "F5",     "C-s"};
    for (size_t i = 0; i < COUNT_OF(terms); i++) {
        Pty *pty = start(state, (PtyOptions){.term = terms[i]});
        assert_string_not_equal(pty_damage(pty), "");
        for (size_t k = 0; k < COUNT_OF(keys); k++)
            press(pty, keys[k]);
        pty_click(pty, 34, 4);
        pty_wait_for(pty, "click <> 34,4,0");
        pty_type(pty, "q");
        assert_int_equal(pty_wait_exit(pty), 0);
        assert_restored(pty);
    }
}

static void a_cursor_that_was_saved_while_hidden_comes_back(void **state)
{
    static const int signals[] = {SIGTERM, SIGABRT};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        Pty *pty = start(state, (PtyOptions){0});
        press(pty, "a");
        press(pty, "V");
        pty_signal(pty, signals[i]);
        pty_wait_exit(pty);
        assert_restored(pty);
    }
}

static void a_second_ctrl_c_lets_the_program_finish_its_work(void **state)
{
    Pty *pty = start(state, (PtyOptions){0});
    press(pty, "C");
    pty_key(pty, "C-c");
    assert_int_equal(pty_wait_exit(pty), 0);
}

static void a_key_typed_as_the_program_is_continued_is_not_lost(void **state)
{
    Pty *pty = start(state, (PtyOptions){0});
    pty_signal(pty, SIGSTOP);
    pty_wait_stopped(pty);
    pty_type(pty, "q");
    pty_signal(pty, SIGCONT);
    assert_int_equal(pty_wait_exit(pty), 0);
}

static void the_mouse_reaches_past_column_223(void **state)
{
    Pty *pty = start(state, (PtyOptions){.width = 300});
    pty_drag(pty, 1, 1, 290, 20);
    pty_wait_for(pty, "drag <> 290,20,0");
    pty_wheel(pty, 3, 4, -1);
    pty_wait_for(pty, "wheel <> 3,4,-1");
    pty_wheel(pty, 3, 4, 1);
    pty_wait_for(pty, "wheel <> 3,4,1");
}

static void a_pasted_q_is_text(void **state)
{
    Pty *pty = start(state, (PtyOptions){0});
    pty_paste(pty, "q\rq\r");
    pty_wait_for(pty, "paste <q q>");
    press(pty, "a");
}

static void requests_to_quit_end_in_good_order(void **state)
{
    static const int signals[] = {0, SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        Pty *pty = start(state, (PtyOptions){0});
        if (signals[i])
            pty_signal(pty, signals[i]);
        else
            pty_key(pty, "C-c");
        assert_int_equal(pty_wait_exit(pty), 0);
        assert_restored(pty);
    }
}

static void a_deadly_signal_restores_the_terminal_and_still_kills(void **state)
{
    static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGQUIT, SIGPIPE};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        Pty *pty = start(state, (PtyOptions){.term = terms[i % COUNT_OF(terms)]});
        pty_signal(pty, signals[i]);
        assert_int_equal(pty_wait_exit(pty), 128 + signals[i]);
        assert_restored(pty);
    }
}

static void a_stack_overflow_restores_the_terminal(void **state)
{
    Pty *pty = start(state, (PtyOptions){0});
    pty_type(pty, "O");
    assert_int_equal(pty_wait_exit(pty), 128 + SIGSEGV);
    assert_restored(pty);
}

static void a_stack_overflow_on_an_engine_thread_restores_the_terminal(void **state)
{
    Pty *pty = start(state, (PtyOptions){0});
    pty_type(pty, "M");
    assert_int_equal(pty_wait_exit(pty), 128 + SIGSEGV);
    assert_restored(pty);
}

static void a_crash_on_an_engine_thread_restores_the_terminal(void **state)
{
    Pty *pty = start(state, (PtyOptions){0});
    pty_type(pty, "I");
    const int32_t status = pty_wait_exit(pty);
    assert_true(status == 128 + SIGILL || status == 128 + SIGTRAP);
    assert_restored(pty);
}

static void a_fatal_error_on_another_thread_is_left_readable(void **state)
{
    Pty *pty = start(state, (PtyOptions){0});
    pty_type(pty, "F");
    assert_int_equal(pty_wait_exit(pty), 1);
    assert_restored(pty);
    assert_non_null(strstr(pty_screen(pty), "gmpscope: out of luck\n"));
    assert_null(strstr(pty_screen(pty), "key <"));
}

static void suspending_gives_the_terminal_back_until_continued(void **state)
{
    Pty *pty = start(state, (PtyOptions){0});
    for (int32_t round = 0; round < 2; round++) {
        if (round == 0)
            pty_key(pty, "C-z");
        else
            pty_signal(pty, SIGTSTP);
        pty_wait_stopped(pty);
        assert_restored(pty);
        assert_null(strstr(pty_screen(pty), "ready"));

        pty_resize(pty, 90 + round, 30);
        pty_signal(pty, SIGCONT);
        pty_wait_for(pty, round == 0 ? "90x30" : "91x30");
        pty_wait_for(pty, "ready");
        press(pty, "Up");
        pty_click(pty, 7, 8);
        pty_wait_for(pty, "click <> 7,8,0");
    }
    pty_type(pty, "q");
    assert_int_equal(pty_wait_exit(pty), 0);
    assert_restored(pty);
}

static void a_suspended_program_can_be_terminated(void **state)
{
    Pty *pty = start(state, (PtyOptions){0});
    pty_key(pty, "C-z");
    pty_wait_stopped(pty);
    pty_signal(pty, SIGTERM);
    pty_signal(pty, SIGCONT);
    assert_int_equal(pty_wait_exit(pty), 0);
    assert_restored(pty);
}

static void the_screen_is_drawn_again_after_sigstop(void **state)
{
    Pty *pty = start(state, (PtyOptions){0});
    pty_signal(pty, SIGSTOP);
    pty_wait_stopped(pty);
    pty_signal(pty, SIGCONT);
    pty_wait_for(pty, "resize <>");
    press(pty, "Up");
    pty_type(pty, "q");
    assert_int_equal(pty_wait_exit(pty), 0);
    assert_restored(pty);
}

static void sigterm_ends_the_program_though_nobody_reads_the_terminal(void **state)
{
    Pty *pty = start(state, (PtyOptions){0});
    pty_stall(pty);
    pty_type(pty, "LSS");
    pty_signal(pty, SIGTERM);
    assert_int_equal(pty_wait_exit(pty), 0);
    assert_restored(pty);
}

static void a_terminal_that_is_not_read_holds_up_no_frame_and_then_gets_the_latest(void **state)
{
    assert_int_equal(pipe(frames_shown), 0);
    Pty *pty = start(state, (PtyOptions){0});
    pty_stall(pty);
    pty_type(pty, "P");
    assert_int_equal(poll(&(struct pollfd){frames_shown[0], POLLIN, 0}, 1, 60 * 1000), 1);
    pty_unstall(pty);
    pty_wait_for(pty, "frame 200");
    pty_stall(pty);
    pty_type(pty, "L");
    pty_linger(pty, 200 * MILLISECOND); /* mostly long enough for that frame's write to block */
    pty_signal(pty, SIGABRT);
    assert_int_equal(pty_wait_exit(pty), 128 + SIGABRT);
    assert_restored(pty);
}

static void a_closed_terminal_ends_the_program(void **state)
{
    Pty *pty = start(state, (PtyOptions){0});
    pty_hang_up(pty);
    assert_int_equal(pty_wait_exit(pty), 0);
}

static void the_size_follows_the_window_and_not_the_environment(void **state)
{
    Pty *pty = start(state, (PtyOptions){.env = WORDS("LINES=10", "COLUMNS=40")});
    pty_wait_for(pty, "80x24");
    pty_resize(pty, 120, 36);
    pty_wait_for(pty, "120x36");
    press(pty, "a");
    int32_t x = 0;
    int32_t y = 0;
    assert_true(pty_find(pty, "ready", &x, &y));
    assert_int_equal(x, 115);
    assert_int_equal(y, 35);
}

static void keys_come_from_the_terminal_when_stdin_is_a_pipe(void **state)
{
    Pty *pty = start(state, (PtyOptions){.input = "qqq"});
    press(pty, "Up");
}

static void a_useless_term_is_refused_with_advice(void **state)
{
    static const char *const cases[][2] = {
        {"TERM", "TERM is not set"},
        {"TERM=", "TERM is not set"},
        {"TERM=dumb", "'dumb', which cannot move its cursor"},
        {"TERM=no-such", "'no-such', which is no screen"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Pty *pty = launch(state, (PtyOptions){.width = 200, .env = WORDS(cases[i][0])});
        assert_int_equal(pty_wait_exit(pty), 2);
        assert_non_null(strstr(pty_screen(pty), cases[i][1]));
        assert_non_null(strstr(pty_screen(pty), "--headless"));
        assert_null(strchr(pty_output(pty, NULL), '\033'));
    }
}

static void a_locale_without_utf8_gets_ascii_and_true_widths(void **state)
{
    static const char *const locales[] = {"LANG=C", "LANG", "LANG=xx_YY.UTF-8", "LC_ALL=POSIX"};
    for (size_t i = 0; i < COUNT_OF(locales); i++) {
        Pty *pty = start(state, (PtyOptions){.env = WORDS(locales[i])});
        pty_wait_for(pty, "80x24 - width 2, 0.5");
        for (const char *byte = pty_output(pty, NULL); *byte; byte++)
            assert_in_range((uint8_t)*byte, 1, 127);
    }
}

static void wide_characters_move_by_one_column_cleanly(void **state)
{
    Pty *pty = start(state, (PtyOptions){0});
    pty_wait_for(pty, "\n世界e\u0301|\n");
    pty_type(pty, "S");
    pty_wait_for(pty, "\n.世界e\u0301|\n");
    pty_type(pty, "S");
    pty_wait_for(pty, "\n..世界e\u0301|\n");
}

static void assert_painted_in(const Pty *pty, const char *name)
{
    Theme theme;
    Problem problem;
    assert_true(theme_load(&theme, name, &problem));
    for (Role role = 0; role < ROLE_COUNT; role++) {
        const PtyCell cell = pty_cell(pty, (int32_t)role, ROLES_ROW);
        assert_int_equal(cell.fg, theme.styles[role].fg);
        assert_int_equal(cell.bg, theme.styles[role].bg);
        assert_int_equal(cell.bold, (theme.styles[role].attributes & LOOK_BOLD) != 0);
    }
    assert_int_equal(pty_cell(pty, 70, 10).bg, theme.styles[ROLE_TEXT].bg);
}

static void a_theme_paints_every_cell_and_can_be_changed(void **state)
{
    for (size_t i = 0; i < 2; i++) {
        Pty *pty = start(state, (PtyOptions){.term = terms[i]});
        assert_painted_in(pty, "dark");
        press(pty, "L");
        press(pty, "a");
        assert_painted_in(pty, "light");
    }
}

static void no_color_leaves_only_attributes(void **state)
{
    Pty *pty = start(state, (PtyOptions){.env = WORDS("NO_COLOR=1")});
    for (Role role = 0; role < ROLE_COUNT; role++) {
        assert_int_equal(pty_cell(pty, (int32_t)role, ROLES_ROW).fg, PTY_DEFAULT_COLOUR);
        assert_int_equal(pty_cell(pty, (int32_t)role, ROLES_ROW).bg, PTY_DEFAULT_COLOUR);
    }
    assert_true(pty_cell(pty, ROLE_SELECTED, ROLES_ROW).reverse);
    assert_false(pty_cell(pty, ROLE_TEXT, ROLES_ROW).reverse);
}

static void one_changed_cell_costs_a_few_bytes(void **state)
{
    Pty *pty = start(state, (PtyOptions){.width = 120, .height = 36});
    press(pty, "a");
    press(pty, "b");
    size_t before = 0;
    size_t after = 0;
    pty_output(pty, &before);
    press(pty, "c");
    pty_output(pty, &after);
    assert_in_range(after - before, 1, 100);
}

static bool shows_cursor(Pty *pty, const void *unused)
{
    (void)unused;
    return strstr(pty_output(pty, NULL), "\033[?25h") != NULL;
}

static void the_cursor_shows_only_for_typing(void **state)
{
    Pty *pty = start(state, (PtyOptions){0});
    press(pty, "a");
    assert_non_null(strstr(pty_output(pty, NULL), "\033[?25l"));
    assert_false(shows_cursor(pty, NULL));
    pty_type(pty, ":");
    pty_wait_until(pty, shows_cursor, NULL, "the cursor");
}

static void a_wait_sleeps_until_its_time_or_its_descriptor(void **state)
{
    Pty *pty = start(state, (PtyOptions){0});
    pty_type(pty, "T");
    pty_wait_for(pty, "kind 0, timed out, quiet");
    pty_type(pty, "X");
    pty_wait_for(pty, "kind 0, woken");
}

#define TEST(name) cmocka_unit_test_teardown(name, pty_teardown)

static void keys_that_have_gone_are_not_waited_for(void **state)
{
    Pty *pty = start(state, (PtyOptions){0});
    pty_type(pty, "R");
    pty_wait_for(pty, "nothing to take");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(every_common_terminal_gets_its_keys_and_is_restored),
        TEST(a_cursor_that_was_saved_while_hidden_comes_back),
        TEST(keys_that_have_gone_are_not_waited_for),
        TEST(a_second_ctrl_c_lets_the_program_finish_its_work),
        TEST(a_key_typed_as_the_program_is_continued_is_not_lost),
        TEST(the_mouse_reaches_past_column_223),
        TEST(a_pasted_q_is_text),
        TEST(requests_to_quit_end_in_good_order),
        TEST(a_deadly_signal_restores_the_terminal_and_still_kills),
        TEST(a_stack_overflow_restores_the_terminal),
        TEST(a_stack_overflow_on_an_engine_thread_restores_the_terminal),
        TEST(a_crash_on_an_engine_thread_restores_the_terminal),
        TEST(a_fatal_error_on_another_thread_is_left_readable),
        TEST(suspending_gives_the_terminal_back_until_continued),
        TEST(a_suspended_program_can_be_terminated),
        TEST(the_screen_is_drawn_again_after_sigstop),
        TEST(sigterm_ends_the_program_though_nobody_reads_the_terminal),
        TEST(a_terminal_that_is_not_read_holds_up_no_frame_and_then_gets_the_latest),
        TEST(a_closed_terminal_ends_the_program),
        TEST(the_size_follows_the_window_and_not_the_environment),
        TEST(keys_come_from_the_terminal_when_stdin_is_a_pipe),
        TEST(a_useless_term_is_refused_with_advice),
        TEST(a_locale_without_utf8_gets_ascii_and_true_widths),
        TEST(wide_characters_move_by_one_column_cleanly),
        TEST(a_theme_paints_every_cell_and_can_be_changed),
        TEST(no_color_leaves_only_attributes),
        TEST(one_changed_cell_costs_a_few_bytes),
        TEST(the_cursor_shows_only_for_typing),
        TEST(a_wait_sleeps_until_its_time_or_its_descriptor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
