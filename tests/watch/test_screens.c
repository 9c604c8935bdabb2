#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include <fcntl.h>
#include <limits.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/folder.h"
#include "tests/support/go_output.h"
#include "tests/support/imported.h"
#include "tests/support/pty.h"
#include "views/view.h"

/* Valid until the next call. */
static const char *drawn_at(const Imported *imported, ViewKind view, int32_t width, int32_t height)
{
    static char screen[1 << 16];
    Text text = TEXT_IN(screen);
    ViewState state = view_initial();
    state.view = view;
    Grid grid = {0};
    grid_resize(&grid, width, height);
    view_draw(&grid, imported->model, &state);
    for (int32_t y = 0; y < grid.height; y++) {
        grid_row_text(&grid, y, &text);
        text_add(&text, "\n");
    }
    grid_free(&grid);
    return screen;
}

static const char *drawn(const Imported *imported, ViewKind view)
{
    return drawn_at(imported, view, 80, 24);
}

/* From `text` to the end of its line, or with `all` to its end. */
static int32_t occurrences(const char *text, const char *glyph, bool all)
{
    int32_t count = 0;
    for (; *text && (all || *text != '\n'); text++)
        count += strncmp(text, glyph, strlen(glyph)) == 0;
    return count;
}

static void sampled_queues_share_one_scale_with_the_global_one(void **state)
{
    (void)state;
    Imported imported = imported_text("SCHED 0ms: gomaxprocs=2 idleprocs=0 threads=5 "
                                      "spinningthreads=0 idlethreads=0 runqueue=120 [60 240]\n");
    const char *screen = drawn_at(&imported, VIEW_OVERVIEW, 80, 24);
    assert_holds(screen, "▊ = 4 Gs");
    static const char *const lengths[] = {" 60 ", " 120 ", " 240 "};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        const char *row = strstr(screen, lengths[i]);
        assert_int_equal(occurrences(row, "█", false) + occurrences(row, "▓", false), 15 << i);
    }
    assert_null(strstr(screen, "lines")); /* nothing was printed */
    imported_free(&imported);
}

static void samples_show_real_ids_reasons_and_output_and_say_what_they_are(void **state)
{
    (void)state;
    Imported imported = imported_text(DETAILED_SAMPLES);
    const char *screen = drawn(&imported, VIEW_OVERVIEW);
    static const char *const parts[] = {"M12  G42 in a syscall",
                                        "5 ███ ███ ███ ███ ███ ░░░",
                                        "IO wait",
                                        "G41",
                                        "runnable: 1",
                                        "all done",
                                        "Sampled: steals"};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        assert_holds(screen, parts[i]);
    assert_holds(screen, "1 overview");
    assert_holds(drawn(&imported, VIEW_SOURCE), "6 output");
    assert_null(strstr(screen, "burst"));
    assert_null(strstr(screen, "preemptions"));
    assert_holds(drawn(&imported, VIEW_SOURCE), " halfway");
    assert_holds(drawn(&imported, VIEW_GOROUTINES), "chan receive (nil");
    assert_null(strchr(drawn(&imported, VIEW_STATS), '%'));
    imported_free(&imported);
}

static void the_output_view_wraps_long_lines_and_marks_a_cut(void **state)
{
    (void)state;
    char text[4 * MAX_TEXT];
    snprintf(text, sizeof text, "%s%070d panic: no such file\n%0300d\n", DETAILED_SAMPLES, 0, 0);
    Imported imported = imported_text(text);
    const char *screen = drawn(&imported, VIEW_SOURCE);
    assert_holds(screen, "0      │\n│  panic: no such file ");
    assert_holds(screen, "\n│  00000000000000… ");
    imported_free(&imported);
}

/* Two samples, `apart` milliseconds from each other, in which all the goroutines wait. */
static Imported crowd(int32_t procs, int32_t goroutines, int32_t apart)
{
    static char buffer[1 << 19];
    Text text = TEXT_IN(buffer);
    for (int32_t ms = 0; ms <= apart; ms += apart) {
        text_addf(&text, "SCHED %dms: gomaxprocs=%d threads=3 runqueue=0 sysmonwait=0\n", ms,
                  procs);
        for (int32_t p = 0; p < procs; p++)
            text_addf(&text, "  P%d: status=0 schedtick=1 m=nil runqsize=0 gfreecnt=0\n", p);
        for (int32_t g = 1; g <= goroutines; g++)
            text_addf(&text, "  G%d: status=4(select) m=nil lockedm=nil\n", g);
    }
    return imported_text(buffer);
}

static void thirty_two_ps_fit_a_small_screen(void **state)
{
    (void)state;
    Imported imported = crowd(32, 1, 100);
    const char *screen = drawn(&imported, VIEW_OVERVIEW);
    for (int32_t p = 0; p < 32; p++) {
        char row[MAX_NAME];
        snprintf(row, sizeof row, "P%-2d  idle", p);
        assert_holds(screen, row);
    }
    imported_free(&imported);
}

static void it_says_when_the_samples_themselves_slow_the_program(void **state)
{
    (void)state;
    static const struct {
        int32_t goroutines, apart;
        bool slows;
    } cases[] = {{4000, 100, true}, {4000, 1000, false}, {400, 100, false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Imported imported = crowd(2, cases[i].goroutines, cases[i].apart);
        assert_int_equal(strstr(drawn(&imported, VIEW_OVERVIEW), "slows the program") != NULL,
                         cases[i].slows);
        imported_free(&imported);
    }
}

static void a_trace_shows_the_collector_and_functions_but_no_queues(void **state)
{
    (void)state;
    static TraceWriter trace;
    trace_write_story(&trace, 26);
    Imported imported = imported_bytes(trace.bytes, trace.size, trace.size, FOLLOW_NEWEST);
    assert_holds(drawn(&imported, VIEW_TIMELINE), " GC    ▆‖▆▆");
    assert_holds(drawn(&imported, VIEW_TIMELINE), " M7002 ");
    assert_holds(drawn(&imported, VIEW_GOROUTINES), "main.main");
    for (ViewKind view = 0; view < VIEW_COUNT; view++) {
        const char *screen = drawn(&imported, view);
        assert_holds(screen, "no queues and no steals");
        assert_true(!strstr(screen, "global") && !strstr(screen, "queue lengths"));
    }
    imported_free(&imported);
}

static void every_pane_is_a_closed_box_at_every_size(void **state)
{
    (void)state;
    static const int32_t sizes[][2] = {{64, 18}, {80, 24}, {100, 30}, {120, 36}, {200, 50}};
    static TraceWriter trace;
    trace_write_story(&trace, 26);
    Imported sources[] = {imported_text(DETAILED_SAMPLES), crowd(1, 1, 100), crowd(16, 400, 100),
                          crowd(256, 1, 100),
                          imported_bytes(trace.bytes, trace.size, trace.size, FOLLOW_NEWEST)};
    for (size_t i = 0; i < COUNT_OF(sources); i++) {
        for (size_t k = 0; k < COUNT_OF(sizes); k++) {
            const char *screen = drawn_at(&sources[i], VIEW_OVERVIEW, sizes[k][0], sizes[k][1]);
            assert_holds(screen, "╭─ processors ");
            assert_holds(screen, "runnable: ");
            assert_int_equal(occurrences(screen, "╭", true), occurrences(screen, "╯", true));
            assert_null(strstr(screen, "\n─"));
            assert_null(strstr(screen, "─\n"));
        }
        for (int32_t width = 30; width < 130; width += 11) {
            for (int32_t height = 8; height < 30; height += 3) {
                const char *screen = drawn_at(&sources[i], VIEW_OVERVIEW, width, height);
                assert_int_equal(occurrences(screen, "╭", true), occurrences(screen, "╯", true));
            }
        }
        imported_free(&sources[i]);
    }
}

static void a_log_of_rolls_opens_on_the_dice_and_counts_torn_lines(void **state)
{
    (void)state;
    Imported imported = imported_text(LOGGED_ROLLS);
    const char *screen = drawn(&imported, VIEW_OVERVIEW);
    assert_holds(screen, "P2 tries P1: no steal");
    assert_holds(screen, " 1 torn\n");
    assert_true(!strstr(screen, "0ns") && !strchr(screen, '%'));
    imported_free(&imported);
}

static void a_pipe_plays_while_keys_come_from_the_terminal(void **state)
{
    Pty *pty = *state =
        pty_start((PtyOptions){.args = WORDS("watch", "-"), .input = DETAILED_SAMPLES});
    pty_wait_for(pty, "Watched to the end after 100ms.");
    assert_holds(pty_screen(pty), " 1x ");
    pty_type(pty, "q");
    assert_int_equal(pty_wait_exit(pty), 0);
    assert_restored(pty);
}

/* The program writes far more than a pipe holds, and only then opens the named one. */
static void a_paused_screen_does_not_stall_the_program(void **state)
{
    char program[PATH_MAX], named[PATH_MAX];
    char *folder = folder_make();
    assert_non_null(realpath("tests/watch/pretend-go", program));
    snprintf(named, sizeof named, "%s/done", folder);
    assert_int_equal(mkfifo(named, 0600), 0);
    Pty *pty = *state = pty_start(
        (PtyOptions){.args = WORDS("watch", "--paused", "--", program,
                                   "printf '%09000000d\\n\\033]0;owned\\007last\\n' 1; true >",
                                   named, "; exit 3")});
    pty_wait_for(pty, "PAUSED");
    close(open(named, O_RDONLY));
    pty_key(pty, "Space");
    pty_wait_for(pty, "the program exited with status 3");
    pty_wait_for(pty, " last ");
    pty_type(pty, "q");
    assert_int_equal(pty_wait_exit(pty), 3);
    size_t size = 0;
    assert_null(strstr(pty_output(pty, &size), "]0;owned"));
    folder_remove(folder);
}

static void the_output_scrolls_and_keys_and_help_suit_a_go_program(void **state)
{
    char program[PATH_MAX];
    assert_non_null(realpath("tests/watch/pretend-go", program));
    Pty *pty = *state = pty_start(
        (PtyOptions){.args = WORDS("watch", "--", program, "seq -f 'no. %g.' 40; exit 3")});
    pty_wait_for(pty, "■ Watched to the end");
    pty_type(pty, "6");
    pty_wait_for(pty, "no. 25.");
    assert_null(strstr(pty_screen(pty), "no. 1."));
    for (int32_t page = 0; page < 5; page++)
        pty_key(pty, "Left");
    pty_wait_for(pty, "no. 1.");
    pty_type(pty, "g");
    pty_wait_for(pty, "a Go program can only be watched");
    pty_type(pty, "?");
    pty_wait_for(pty, "between two goroutines");
}

static void quitting_stops_the_program_and_is_no_failure(void **state)
{
    char program[PATH_MAX];
    assert_non_null(realpath("tests/watch/pretend-go", program));
    Pty *pty = *state =
        pty_start((PtyOptions){.args = WORDS("watch", "--", program, "exec sleep 600")});
    pty_wait_for(pty, "local queue");
    pty_type(pty, "q");
    assert_int_equal(pty_wait_exit(pty), 0);
    assert_restored(pty);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_teardown(samples_show_real_ids_reasons_and_output_and_say_what_they_are,
                                  pty_teardown),
        cmocka_unit_test_teardown(the_output_view_wraps_long_lines_and_marks_a_cut, pty_teardown),
        cmocka_unit_test(sampled_queues_share_one_scale_with_the_global_one),
        cmocka_unit_test(every_pane_is_a_closed_box_at_every_size),
        cmocka_unit_test_teardown(thirty_two_ps_fit_a_small_screen, pty_teardown),
        cmocka_unit_test_teardown(it_says_when_the_samples_themselves_slow_the_program,
                                  pty_teardown),
        cmocka_unit_test_teardown(a_trace_shows_the_collector_and_functions_but_no_queues,
                                  pty_teardown),
        cmocka_unit_test_teardown(a_log_of_rolls_opens_on_the_dice_and_counts_torn_lines,
                                  pty_teardown),
        cmocka_unit_test_teardown(a_pipe_plays_while_keys_come_from_the_terminal, pty_teardown),
        cmocka_unit_test_teardown(a_paused_screen_does_not_stall_the_program, pty_teardown),
        cmocka_unit_test_teardown(the_output_scrolls_and_keys_and_help_suit_a_go_program,
                                  pty_teardown),
        cmocka_unit_test_teardown(quitting_stops_the_program_and_is_no_failure, pty_teardown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
