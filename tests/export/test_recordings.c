/* Marks, and exports of what was recorded. */
#include "tests/export/workdir.h"

#include <signal.h>

#include "tests/support/driver.h"
#include "tests/support/go_output.h"

#define MARKED POOL "when steal 1 mark loot\nat 7ms mark Half Way\nevery 4ms until 12ms mark tick\n"

static void a_mark_is_its_exact_moment_at_any_speed(void **state)
{
    Workdir *workdir = *state;
    workdir_write("a.gmp", MARKED);
    EXPORT(workdir, "a.gmp", "-o", "a.txt", "--at", "half way", "--speed", "1", "--set",
           "pace=off");
    assert_holds(workdir_read(workdir, "a.txt"), " 7.0ms\n");
    EXPORT(workdir, "a.gmp", "-o", "b.cast", "--from", "tick", "--to", "half way");
    const char *cast = workdir_read(workdir, "b.cast");
    assert_holds(cast, "4.0ms");
    assert_holds(cast, "[0.000, \"m\", \"tick\"]");
    assert_holds(cast, "\"m\", \"Half Way\"]");
    assert_null(strstr(cast, "\"m\", \"loot\""));
    EXPORT_SAYS(workdir, 2, "only 'loot', ", "a.gmp", "-o", "c.txt", "--at", "lot");
    EXPORT_SAYS(workdir, 2, "after --to", "a.gmp", "-o", "c.gif", "--from", "half way", "--to",
                "loot");
    EXPORT(workdir, "a.gmp", "-o", "d.txt", "--at", "end");
    assert_holds(workdir_read(workdir, "d.txt"), "ENDED");
}

static void later_catches_a_steal_in_flight(void **state)
{
    Workdir *workdir = *state;
    workdir_write("a.gmp", MARKED);
    EXPORT(workdir, "a.gmp", "-o", "a.txt", "--at", "loot", "--later", "130ms");
    EXPORT(workdir, "a.gmp", "-o", "b.txt", "--at", "loot", "--later", "330ms");
    EXPORT(workdir, "a.gmp", "-o", "c.txt", "--at", "loot");
    assert_string_not_equal(workdir_read(workdir, "a.txt"), workdir_read(workdir, "b.txt"));
    assert_string_not_equal(workdir_read(workdir, "b.txt"), workdir_read(workdir, "c.txt"));
    assert_holds(workdir_read(workdir, "b.txt"), "━█G2██━█G3██━█G4██━█G5██━");
    EXPORT(workdir, "a.gmp", "-o", "d.txt", "--at", "loot", "--later", "900ms");
    assert_holds(workdir_read(workdir, "d.txt"), " stole ");
}

static void record(Workdir *workdir, const char *scenario)
{
    workdir_write("a.gmp", scenario);
    workdir_expect(workdir, 0, "",
                   WORDS("gmpscope", "a.gmp", "--lockstep", "--seed", "1", "--format", "json",
                         "--record", "a.gmprec"));
}

static void a_recording_gives_the_trace_of_its_run(void **state)
{
    Workdir *workdir = *state;
    record(workdir, POOL);
    EXPORT(workdir, "a.gmp", "-o", "a.json");
    EXPORT(workdir, "a.gmprec", "-o", "b.json");
    json_t *run = json_load_file("a.json", 0, NULL);
    json_t *recorded = json_load_file("b.json", 0, NULL);
    const size_t size = json_array_size(json_object_get(run, "traceEvents"));
    assert_true(size > 50);
    assert_int_equal(json_array_size(json_object_get(recorded, "traceEvents")), size);
    assert_holds(workdir_read(workdir, "b.json"), "One thief.");
    json_decref(run);
    json_decref(recorded);
}

static void a_recording_is_exported_at_its_times_and_marks(void **state)
{
    Workdir *workdir = *state;
    record(workdir, "func main\nrepeat 50\ncpu 100ms\nend\nend\nat 4s mark far\nat 3s say Late.\n");
    EXPORT(workdir, "a.gmprec", "-o", "a.txt", "--at", "far");
    assert_holds(workdir_read(workdir, "a.txt"), "4000.0ms");
    assert_holds(workdir_read(workdir, "a.txt"), "Late.");
    EXPORT(workdir, "a.gmprec", "-o", "b.txt", "--at", "2500ms", "--view", "source");
    assert_holds(workdir_read(workdir, "b.txt"), "2500.0ms");
    assert_holds(workdir_read(workdir, "b.txt"), "repeat 50");
    EXPORT(workdir, "a.gmprec", "-o", "c.txt");
    assert_holds(workdir_read(workdir, "c.txt"), "ENDED");
    EXPORT_SAYS(workdir, 2, "after the run's end", "a.gmprec", "-o", "d.txt", "--at", "6s");
    EXPORT_SAYS(workdir, 2, "has already run", "a.gmprec", "-o", "d.txt", "--seed", "2");
    workdir_write("b.gmprec", "not one");
    EXPORT_SAYS(workdir, 2, "b.gmprec: ", "b.gmprec", "-o", "d.txt");

    workdir_read(workdir, "a.gmprec");
    assert_int_equal(truncate("a.gmprec", (off_t)workdir->size - 3), 0);
    EXPORT_SAYS(workdir, 0, "warning: a.gmprec", "a.gmprec", "-o", "d.txt");
}

static void a_presentation_is_exported_with_the_presenter_s_keys(void **state)
{
    Workdir *workdir = *state;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/a.gmprec", workdir->folder);
    assert_int_equal(fchdir(workdir->home), 0);
    Pty *pty = pty_start((PtyOptions){.args = WORDS("run", "-", "--record", path),
                                      .input = "func main\ncpu 1h\nend\n"});
    pty_wait_for(pty, "main");
    pty_key(pty, "Space");
    pty_wait_for(pty, "PAUSED");
    pty_type(pty, "g");
    pty_wait_for(pty, " 100 ▊▊▊");
    pty_signal(pty, SIGTERM);
    pty_wait_exit(pty);
    pty_free(pty);
    assert_int_equal(chdir(workdir->folder), 0);

    EXPORT(workdir, "a.gmprec", "-o", "a.txt");
    assert_holds(workdir_read(workdir, "a.txt"), "PAUSED");
    assert_holds(workdir_read(workdir, "a.txt"), "pressed  g burst");
    EXPORT(workdir, "a.gmprec", "-o", "b.txt", "--view", "stats");
    assert_holds(workdir_read(workdir, "b.txt"), "PAUSED");
    EXPORT(workdir, "a.gmprec", "-o", "c.txt", "--explore");
    assert_null(strstr(workdir_read(workdir, "c.txt"), "PAUSED"));
}

/* All three marks are at one engine time, and the presenter then hurries to the end. */
static void present(void)
{
    Driver *driver = driver_for_text(POOL, true);
    driver_do(driver, "seek 5ms");
    static const char *const lines[] = {"say First.", "mark one",   "view timeline", "mark two",
                                        "say Last.",  "mark three", "step end",      "mark lost",
                                        "seek 15ms",  "fork",       "step end",      "save a"};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        driver_wait(driver, SECOND);
        driver_do(driver, lines[i]);
    }
    driver_free(driver);
}

static void a_presenter_s_mark_is_what_the_audience_saw_when_she_set_it(void **state)
{
    Workdir *workdir = *state;
    present();
    EXPORT(workdir, "a.gmprec", "-o", "a.txt", "--at", "one");
    const char *text = workdir_read(workdir, "a.txt");
    assert_true(strstr(text, "First.") && strstr(text, "who ran when") && !strstr(text, "Marked"));
    EXPORT(workdir, "a.gmprec", "-o", "b.txt", "--at", "two");
    text = workdir_read(workdir, "b.txt");
    assert_true(strstr(text, "First.") && !strstr(text, "who ran when"));
    EXPORT(workdir, "a.gmprec", "-o", "c.txt", "--at", "three");
    assert_holds(workdir_read(workdir, "c.txt"), "Last.");
    EXPORT(workdir, "a.gmprec", "-o", "a.cast", "--from", "one", "--to", "three");
    text = workdir_read(workdir, "a.cast");
    assert_holds(text, "[0.000, \"m\", \"one\"]");
    assert_holds(text, "[2.000, \"m\", \"two\"]");
    assert_holds(text, "[4.000, \"m\", \"three\"]");

    EXPORT(workdir, "a.gmprec", "-o", "d.txt", "--at", "lost");
    assert_holds(workdir_read(workdir, "d.txt"), "ENDED");
    EXPORT_SAYS(workdir, 2, "was dropped", "a.gmprec", "-o", "e.txt", "--at", "lost", "--explore");
    EXPORT_SAYS(workdir, 2, "was dropped", "a.gmprec", "-o", "e.json", "--to", "lost");
}

static void a_still_is_exact_at_a_time_that_the_presenter_hurried_past(void **state)
{
    Workdir *workdir = *state;
    present();
    assert_int_equal(rename("a.gmprec", "unnamed"), 0);
    EXPORT(workdir, "unnamed", "-o", "a.txt", "--at", "12ms");
    const char *text = workdir_read(workdir, "a.txt");
    assert_holds(text, " 12.0ms\n");
    assert_holds(text, "Last.");
    assert_true(!strstr(text, "who ran when") && !strstr(text, "Exploring"));
    EXPORT_SAYS(workdir, 0, "runs in lockstep", "steal", "-o", "b.txt", "--live");
}

static void a_watched_run_keeps_its_speed_after_a_jump_and_has_panes(void **state)
{
    Workdir *workdir = *state;
    workdir_write("go.log", DETAILED_SAMPLES);
    workdir_expect(workdir, 0, "", WORDS("gmpscope", "watch", "go.log", "--record", "a.gmprec"));
    EXPORT(workdir, "a.gmprec", "-o", "a.txt", "--at", "50ms");
    assert_holds(workdir_read(workdir, "a.txt"), " 1x ");
    EXPORT(workdir, "a.gmprec", "-o", "b.txt", "--pane", "waiting");
    assert_holds(workdir_read(workdir, "b.txt"), "waiting: ");
    assert_null(strstr(workdir_read(workdir, "b.txt"), "totals"));
    EXPORT_SAYS(workdir, 2, "with --at", "a.gmprec", "-o", "c.txt", "--cues");
    workdir_expect(workdir, 0, "", WORDS("gmpscope", "replay", "a"));
}

static void a_go_trace_is_not_taken_for_a_scenario_or_a_recording(void **state)
{
    static const char header[] = "go 1.26 trace\0\0\0\1";
    Workdir *workdir = *state;
    FILE *file = fopen("trace.out", "wb");
    assert_true(file && fwrite(header, sizeof header, 1, file) == 1 && fclose(file) == 0);
    EXPORT_SAYS(workdir, 2, "the trace is cut off", "trace.out", "-o", "a.txt");
    workdir_expect(workdir, 2, "gmpscope watch", WORDS("gmpscope", "replay", "trace.out"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORKDIR_TEST(a_mark_is_its_exact_moment_at_any_speed),
        WORKDIR_TEST(later_catches_a_steal_in_flight),
        WORKDIR_TEST(a_recording_gives_the_trace_of_its_run),
        WORKDIR_TEST(a_recording_is_exported_at_its_times_and_marks),
        WORKDIR_TEST(a_presentation_is_exported_with_the_presenter_s_keys),
        WORKDIR_TEST(a_presenter_s_mark_is_what_the_audience_saw_when_she_set_it),
        WORKDIR_TEST(a_still_is_exact_at_a_time_that_the_presenter_hurried_past),
        WORKDIR_TEST(a_watched_run_keeps_its_speed_after_a_jump_and_has_panes),
        WORKDIR_TEST(a_go_trace_is_not_taken_for_a_scenario_or_a_recording),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
