/* Writing a lesson: narrowed cues, figures of channels, and reloading. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "app/source/engine_source.h"
#include "engine/report/fields.h"
#include "tests/support/capture.h"
#include "tests/support/driver.h"
#include "tests/support/folder.h"

#include <cmocka.h>

/* On one P, the producer fills `jobs` and parks at 0ms; each 5ms after that it parks again. */
#define PROGRAM                                                                                    \
    "set procs 1\nset seed 1\nset op-cost 1ns\nchan jobs 2\nchan done\nmutex book\n"               \
    "func producer\nrepeat 6\nsend jobs\nend\nclose jobs\nend\n"                                   \
    "func consumer\nsleep 5ms\nrange jobs\nsleep 5ms\nend\nsend done\nend\n"                       \
    "func main\ngo producer\ngo consumer\nlock book\nrecv done\nend\n"

static const Result *run_with(const char *cues, const char *options)
{
    char command[4096];
    (void)snprintf(command, sizeof command,
                   "cat >c.gmp <<'EOF'\n%s%s\nEOF\ngmpscope c.gmp --lockstep %s", PROGRAM, cues,
                   options);
    return shell(command);
}

static void assert_says(const char *cues, const char *expected)
{
    static const char *const outputs[] = {
        "--format text | grep -o '<.*>'", "--format log | grep -o '<.*>'",
        "--record r.gmprec >/dev/null; gmpscope replay r.gmprec | grep -o '<.*>'"};
    for (size_t i = 0; i < COUNT_OF(outputs); i++)
        assert_string_equal(run_with(cues, outputs[i])->out, expected);
}

static void where_narrows_a_cue_and_its_number_counts_what_is_left(void **state)
{
    (void)state;
    assert_says("when park where func=main say <G{g} {chan}>", "<G1 done>\n");
    assert_says("when park 2 where func=producer chan=jobs say <G{g} {t}>", "<G2 5ms>\n");
    assert_says("before park 3 where reason = SLEEP and g=G3 say <{t}>", "<10ms>\n");
    assert_says("when exit where func=producer say <G{g}>", "<G2>\n");
    assert_says("when park where chan=done func=producer say <never>", "");
}

static void where_narrows_a_command_on_the_engine(void **state)
{
    (void)state;
    assert_says("when park 2 where chan=jobs reason=send burst 1\nwhen burst say <{t}>", "<5ms>\n");
}

static void captions_reach_channels_and_mutexes(void **state)
{
    (void)state;
    assert_says("at 1ms say <{jobs.len} of {jobs.cap}, {jobs.senders} {jobs.receivers} "
                "{done.receivers} {jobs.closed} G{book.holder} {book.waiters}>",
                "<2 of 2, 1 0 1 no G1 0>\n");
}

static void point_reaches_a_channel_and_a_mutex(void **state)
{
    (void)state;
    Driver *driver = driver_for_text(PROGRAM "at 0 panes procs\nat 1ms point done\n", true);
    driver_do(driver, "seek 2ms");
    assert_non_null(strstr(driver_screen(driver), "►done"));
    driver_do(driver, "point BOOK");
    assert_non_null(strstr(driver_screen(driver), "►book"));
    assert_null(strstr(driver_screen(driver), "►done"));
    driver_free(driver);
}

static void the_program_is_shown_with_its_parameters_filled_in(void **state)
{
    (void)state;
    Driver *driver = driver_for_text("param turn 7ms\n\nfunc main\n  cpu {turn}\nend\n", true);
    driver_do(driver, "view source");
    assert_non_null(strstr(driver_screen(driver), "4   cpu 7ms"));
    driver_free(driver);
}

static void the_picker_groups_the_lessons_into_chapters(void **state)
{
    (void)state;
    Driver *driver = driver_for_text(PROGRAM, true);
    driver_press(driver, "l");
    const char *screen = driver_screen(driver);
    const char *chapter = strstr(screen, "Sharing out the work");
    assert_true(chapter && strstr(screen, "Start here") < strstr(screen, "tour"));
    assert_true(strstr(screen, "tour") < chapter && strstr(chapter, "textbook"));
    driver_free(driver);
}

static void a_go_programs_names_answer_to_their_plain_forms(void **state)
{
    (void)state;
    assert_true(name_answers_to("main.worker", "worker"));
    assert_true(name_answers_to("main.worker", "main.worker"));
    assert_true(name_answers_to("jobs#2@pool.go:12", "jobs"));
    assert_false(name_answers_to("jobs@pool.go:12", "go:12"));
    assert_false(name_answers_to("jobs@12", "job"));
    assert_string_equal(
        output_of("printf '%s\\n' '//gmp: when park where chan=jobs func=worker say {jobs.len}' "
                  "'//gmp: at 1ms point jobs' '//gmp: at 1ms follow worker#2' 'package main' >m.go;"
                  "gmpscope check m.go >/dev/null; echo $?"),
        "0\n");
}

static void a_bad_condition_gets_its_line_and_cause(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"when park where", "'where' needs a field"},
        {"when park where chen=jobs say x", "did you mean 'chan'?"},
        {"when park where chan=job say x", "did you mean 'jobs'?"},
        {"when park where func=producr say x", "did you mean 'producer'?"},
        {"when park where reason=sent say x", "did you mean 'send'?"},
        {"when park where p=two say x", "p must be a whole number"},
        {"when park where chan say x", "write chan=VALUE"},
        {"when steal where gs=1 say x", "gs is a list"},
        {"when park where func=main burst 1", "only the event's own fields"},
        {"when park say {jobs.lenn}", "did you mean 'jobs.len'?"},
        {"when park burst {jobs.len}", "cannot use {jobs.len}"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Result *result = run_with(cases[i][0], "");
        if (result->status != 2 || !strstr(result->err, "c.gmp:26: ") ||
            !strstr(result->err, cases[i][1]))
            fail_msg("%s: %s", cases[i][0], result->err);
    }
}

static void a_fork_goes_on_counting_where_it_stood(void **state)
{
    (void)state;
    Driver *driver = driver_for_text(PROGRAM "when park 3 where func=producer say When {t}\n"
                                             "before park 4 where func=producer say Before {t}\n",
                                     true);
    const char *caption = driver->player->state->view.caption;
    driver_do(driver, "seek 17ms");
    driver_do(driver, "seek 7ms");
    driver_do(driver, "fork");
    driver_do(driver, "seek 12ms");
    assert_string_equal(caption, "When 10ms");
    driver_do(driver, "seek 17ms");
    assert_string_equal(caption, "Before 15ms");
    driver_free(driver);
}

static void save(const char *path, const char *last_line)
{
    FILE *file = fopen(path, "w");
    assert_true(file && fprintf(file, "set clock lockstep\n%s%s\n", PROGRAM, last_line) > 0);
    assert_int_equal(fclose(file), 0);
}

static void saving_reloads_in_place_and_a_mistake_stands_until_it_is_mended(void **state)
{
    char path[MAX_TEXT];
    (void)snprintf(path, sizeof path, "%s/mine.gmp", (const char *)*state);
    const char *name = path;
    const Options options = {.operands = {&name, 1}};
    Playlist playlist;
    Problem problem;
    save(path, "at 2ms say Old words");
    assert_true(playlist_load(&playlist, &name, 1, &options, &problem));
    Driver *driver = driver_for_source(engine_source_start(playlist, 0, false),
                                       (ScreenOptions){.paused = true, .reload = &options});
    const ViewState *view = &driver->player->state->view;
    driver_do(driver, "seek 7ms");
    driver_do(driver, "view timeline");
    driver_wait(driver, SECOND);
    assert_string_equal(view->notice, "");

    save(path, "at 2ms sey Newer words");
    driver_wait(driver, 60 * SECOND);
    assert_non_null(strstr(driver_screen(driver), "mine.gmp:27: unknown command 'sey'"));
    assert_non_null(strstr(driver_screen(driver), "27 │ at 2ms sey Newer words"));
    assert_string_equal(view->caption, "Old words");

    save(path, "at 1ms ask A question?\nat 2ms say The newest words");
    driver_wait(driver, SECOND);
    assert_string_equal(view->mistake, "");
    assert_string_equal(view->caption, "The newest words");
    assert_int_equal(view->view, VIEW_TIMELINE);
    assert_int_equal(view->play, PLAY_PAUSED);
    assert_int_equal(model_elapsed(screen_source(driver->player)->model, view->now),
                     7 * MILLISECOND);
    driver_free(driver);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(where_narrows_a_cue_and_its_number_counts_what_is_left),
        cmocka_unit_test(where_narrows_a_command_on_the_engine),
        cmocka_unit_test(captions_reach_channels_and_mutexes),
        cmocka_unit_test(point_reaches_a_channel_and_a_mutex),
        cmocka_unit_test(the_program_is_shown_with_its_parameters_filled_in),
        cmocka_unit_test(the_picker_groups_the_lessons_into_chapters),
        cmocka_unit_test(a_go_programs_names_answer_to_their_plain_forms),
        cmocka_unit_test(a_bad_condition_gets_its_line_and_cause),
        cmocka_unit_test(a_fork_goes_on_counting_where_it_stood),
        cmocka_unit_test_setup_teardown(
            saving_reloads_in_place_and_a_mistake_stands_until_it_is_mended, folder_setup,
            folder_teardown),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
