/* `show` and `edit`. */
#include "tests/support/test.h"

#include "tests/talk/talk.h"

static const char RECORDED[] = "at 2.0s say One qeueu.\n"
                               "at 9.0s say A thief.\n"
                               "at 9.0s note Point left.\n"
                               "at 15.0s mark helped\n"
                               "at 30.0s say Last words.\n"
                               "at 30.0s note Slow down.\n";

static void edit(void **state, const char *script)
{
    workdir_write("script", script);
    GMPSCOPE(0, "", "edit", "talk.gmprec", "script", "-o", "fixed.gmprec", "--force");
}

static const char *printed(void **state, const char *path, const char *format)
{
    GMPSCOPE(0, "", "replay", path, "--format", format);
    return workdir_read(*state, ".out");
}

TALK_TEST(show_prints_the_captions_notes_and_marks_by_playing_time)
{
    talk_record();
    assert_string_equal(talk_script(state, "talk.gmprec"), RECORDED);
    assert_holds(workdir_read(*state, ".out"), "plays for 40.0s");
}

TALK_TEST(an_edit_mends_a_typo_everywhere_and_leaves_the_events_and_the_original)
{
    Workdir *workdir = *state;
    talk_record();
    const char *before = workdir_read(workdir, "talk.gmprec");
    const size_t size = workdir->size;
    edit(state, "at 2.0s say One queue.\nat 2s note Smile. # all of it\nat 9.0s say A thief.\n"
                "at 11s mark renamed\nat 30.0s say Last words.\ncut 12s..29s\n");
    assert_string_equal(talk_script(state, "fixed.gmprec"),
                        "at 2.0s say One queue.\nat 2.0s note Smile. # all of it\n"
                        "at 9.0s say A thief.\nat 11.0s mark renamed\nat 13.0s say Last words.\n");
    assert_holds(workdir_read(workdir, ".out"), "plays for 23.0s");
    assert_memory_equal(workdir_read(workdir, "talk.gmprec"), before, size);
    assert_string_equal(printed(state, "fixed.gmprec", "events"),
                        printed(state, "talk.gmprec", "events"));
    assert_holds(printed(state, "fixed.gmprec", "log"), "[say] One queue.");

    Driver *driver = talk_replay("fixed.gmprec", false);
    for (int32_t frame = 0; frame < 220; frame++) {
        driver_wait(driver, SECOND / 10);
        const char *screen = driver_screen(driver);
        assert_true(!strstr(screen, "qeu") && !strstr(screen, "Smile") &&
                    !strstr(screen, "helped"));
    }
    driver_do(driver, "seek renamed");
    assert_false(screen_do(driver->player, "seek helped", &(Problem){0}));
    driver_do(driver, "seek 1ms");
    assert_string_equal(VIEW->caption, "One queue.");
    driver_free(driver);
}

/* All but the key line, which no longer echoes the typing of captions. */
static void assert_same_picture(Driver *one, Driver *other)
{
    const char *screen = driver_screen(one);
    const char *end = screen;
    for (int32_t row = 0; row < 22; row++)
        end = strchr(end, '\n') + 1;
    if (strncmp(screen, driver_screen(other), (size_t)(end - screen)) != 0)
        fail_msg("%s\nis not\n%s", driver_screen(other), screen);
}

TALK_TEST(an_unchanged_script_changes_no_picture_and_a_cut_only_the_time)
{
    talk_record();
    for (Nanos cut = 0; cut <= 10 * SECOND; cut += 10 * SECOND) {
        char script[MAX_TEXT];
        snprintf(script, sizeof script, "%s%s", RECORDED, cut ? "cut 6..11s\ncut 10s..16s" : "");
        edit(state, script);
        Driver *recorded = talk_replay("talk.gmprec", false);
        Driver *edited = talk_replay("fixed.gmprec", false);
        for (Nanos t = 0; t < 39 * SECOND - cut; t += SECOND / 4) {
            driver_wait(recorded, t == 6 * SECOND ? cut : 0);
            assert_same_picture(recorded, edited);
            driver_wait(recorded, SECOND / 4);
            driver_wait(edited, SECOND / 4);
        }
        driver_free(recorded);
        driver_free(edited);
    }
}

TALK_TEST(an_added_card_or_question_holds_the_picture_and_hides_nothing)
{
    talk_record();
    edit(state, "at 0 card Stealing\nat 0 say Hello.\nat 5s ask Who?\ncut 20s..end\n");
    static const char script[] = "at 0.0s card Stealing\nat 3.2s say Hello.\nat 8.2s ask Who?\n";
    assert_string_equal(talk_script(state, "fixed.gmprec"), script);
    assert_holds(workdir_read(*state, ".out"), "plays for 26.5s");
    assert_int_equal(rename("fixed.gmprec", "talk.gmprec"), 0);
    edit(state, script);
    assert_string_equal(talk_script(state, "fixed.gmprec"), script);
    edit(state, "cut 0s..5s\nat 1s card Part two\nat 2s say Hello.\n");
    assert_string_equal(talk_script(state, "fixed.gmprec"),
                        "at 0.0s card Part two\nat 3.2s say Hello.\n");
    edit(state, "at 8.2s say Nobody.\n");
    assert_string_equal(talk_script(state, "fixed.gmprec"), "at 8.2s say Nobody.\n");
}

TALK_TEST(a_card_comes_before_the_other_captions_of_its_time_wherever_it_is_written)
{
    talk_record();
    edit(state, "at 0 say Hello.\nat 0 note Smile.\nat 0 ask Who?\nat 9s say Later.\n"
                "at 0s card Stealing\nat 0s note Wait.\n");
    assert_string_equal(talk_script(state, "fixed.gmprec"),
                        "at 0.0s card Stealing\nat 0.0s note Wait.\nat 3.2s ask Who?\n"
                        "at 6.4s say Hello.\nat 6.4s note Smile.\nat 15.4s say Later.\n");
}

TALK_TEST(a_card_at_the_start_is_the_opening_screen)
{
    talk_record();
    edit(state, "at 0.02s card Stealing\nat 2s say Hello.\n");
    Driver *driver = talk_replay("fixed.gmprec", true);
    static const char *const ways_back[] = {"PageUp", "r"};
    for (size_t i = 0; i < COUNT_OF(ways_back); i++) {
        assert_true(VIEW->caption_is_card);
        driver_press(driver, "PageDown");
        driver_wait(driver, 20 * SECOND);
        assert_string_equal(VIEW->caption, "Hello.");
        driver_press(driver, ways_back[i]);
        driver_press(driver, "PageUp");
    }
    assert_true(VIEW->caption_is_card);
    driver_free(driver);
}

TALK_TEST(a_cut_that_starts_after_a_caption_leaves_its_still_as_it_was)
{
    GMPSCOPE(0, "", "steal", "--lockstep", "--seed", "1", "--record", "talk.gmprec");
    const char *line = strstr(talk_script(state, "talk.gmprec"), "s say 8 of 16");
    while (line[-1] != ' ')
        line--;
    const double said = strtod(line, NULL);
    static const double delays[] = {20, 0.11, 0.5, 0.9, 2.5};
    const char *whole = NULL;
    for (size_t i = 0; i < COUNT_OF(delays); i++) {
        char script[MAX_TEXT];
        snprintf(script, sizeof script, "at %.1fs say Loot.\ncut %.2fs..31s\n", said,
                 said + delays[i]);
        edit(state, script);
        EXPORT(*state, "fixed.gmprec", "-o", "a.txt", "--cues", "--force");
        const char *still = workdir_read(*state, "a-01.txt");
        whole = whole ? whole : still;
        assert_holds(still, "Loot.");
        assert_string_equal(still, whole);
    }
}

TALK_TEST(lines_within_a_tenth_of_a_second_keep_their_own_times)
{
    talk_record();
    static const char script[] = "at 1.0s say a\nat 1.05s say b\nat 1.051s say\n";
    edit(state, script);
    assert_string_equal(talk_script(state, "fixed.gmprec"), script);
}

TALK_TEST(a_script_is_read_as_an_editor_may_save_it)
{
    talk_record();
    edit(state, "\xef\xbb\xbf# Take two\r\n\r\n\tAT 2,0 s  Say\xc2\xa0Un caf\xc3\xa9. \r\n"
                "Cut 12 s .. 29 s # dull\r\nat 0m30s say Bye.");
    assert_string_equal(talk_script(state, "fixed.gmprec"),
                        "at 2.0s say Un caf\xc3\xa9.\nat 13.0s say Bye.\n");
}

TALK_TEST(a_bad_script_gets_its_line_and_cause_and_nothing_is_written)
{
    static const char *const cases[][2] = {
        {"at 1s say a\nat 41s say b", "script:2: 41.0s is after the recording's end at 40.0s"},
        {"at 1s sya a", "script:1: unknown command 'sya'; did you mean 'say'?"},
        {"at 1s burst 10", "script:1: after the time comes say, ask, card, note or mark"},
        {"at 12 say a", "script:1: '12' has no unit; write 12s,"},
        {"cut 20..30", "script:1: '20' has no unit; write 20s,"},
        {"at 1s say a\nat 1s card b\nat 1s say c", "script:3: an earlier line has a `say`"},
        {"at 1s say a\nand more", "script:2: a line starts with at or cut, not 'and'"},
        {"at 1s say a\nat 1s say b", "script:2: an earlier line has a `say` at 1.0s too"},
        {"at 1s card", "script:1: card needs more"},
        {"\ncut 30s..20s", "script:2: the range runs backwards"},
        {"cut 20s", "script:1: a cut needs two different times"},
        {"cut 0s..20s\ncut 20s..end", "script:2: this would cut the whole recording"},
        {"\n", "script: the script is empty"},
    };
    talk_record();
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        workdir_write("script", cases[i][0]);
        GMPSCOPE(2, cases[i][1], "edit", "talk.gmprec", "script", "-o", "fixed.gmprec");
    }
    workdir_write("script", RECORDED);
    GMPSCOPE(2, "talk.gmprec: ", "edit", "talk.gmprec", "script", "-o", "talk.gmprec", "--force");
    GMPSCOPE(2, "script: ", "edit", "talk.gmprec", "script", "-o", "script", "--force");
    GMPSCOPE(2, "gmpscope export", "edit", "talk.gmprec", "script", "-o", "talk.gif");
    GMPSCOPE(2, "add -o", "edit", "talk.gmprec", "script");
    assert_int_equal(workdir_count_files(), 2);
}

TALK_TEST(an_edit_that_cannot_be_written_leaves_an_older_file_and_nothing_else)
{
    Workdir *workdir = *state;
    talk_record();
    workdir_write("script", RECORDED);
    workdir_write("old.gmprec", "older");
    workdir->largest_file = 300;
    GMPSCOPE(1, "new.gmprec: cannot write it", "edit", "talk.gmprec", "script", "-o", "new.gmprec");
    GMPSCOPE(1, "old.gmprec: cannot", "edit", "talk.gmprec", "script", "-o", "old.gmprec",
             "--force");
    assert_string_equal(workdir_read(workdir, "old.gmprec"), "older");
    assert_int_equal(workdir_count_files(), 3);
}

TALK_TEST(a_caption_is_mended_in_the_keyframes_of_a_long_recording)
{
    workdir_write("a.gmp", "set speed 1\nset pace off\nset procs 1\nat 0 say Lnog.\n"
                           "func main\nrepeat 70000\ncpu 10us\nyield\nend\nend\n");
    GMPSCOPE(0, "", "a.gmp", "--lockstep", "--record", "talk.gmprec");
    edit(state, "at 0 say Long.\n");
    Driver *driver = talk_replay("fixed.gmprec", false);
    driver_do(driver, "seek end");
    assert_true(screen_source(driver->player)->model->events > 140000);
    assert_string_equal(VIEW->caption, "Long.");
    driver_free(driver);
}

TALK_TEST(a_recording_that_had_no_screen_is_edited_as_its_lesson_plays)
{
    workdir_write("a.gmp", POOL "at 7ms mark half\n");
    GMPSCOPE(0, "", "a.gmp", "--lockstep", "--record", "talk.gmprec");
    const char *script = talk_script(state, "talk.gmprec");
    assert_holds(script, "at 0.0s say Eight start.\n");
    assert_holds(script, "s mark half\n");
    edit(state, script);
    assert_string_equal(talk_script(state, "fixed.gmprec"), script);
    EXPORT(*state, "fixed.gmprec", "-o", "a.txt", "--at", "half");
    assert_holds(workdir_read(*state, "a.txt"), " 7.0ms\n");
}

TALK_TEST(the_recordings_of_the_first_release_are_edited_whole)
{
    static const char *const names[] = {"release-1/presented", "trimmed/parts-1"};
    Workdir *workdir = *state;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char name[MAX_TEXT];
        char path[PATH_MAX];
        snprintf(name, sizeof name, "tests/record/%s.gmprec", names[i]);
        assert_true(fchdir(workdir->home) == 0 && realpath(name, path));
        assert_int_equal(chdir(workdir->folder), 0);
        workdir_write("script", "at 0 say New.\n");
        GMPSCOPE(0, "", "edit", path, "script", "-o", "fixed.gmprec", "--force");
        assert_string_equal(talk_script(state, "fixed.gmprec"), "at 0.0s say New.\n");
        assert_string_equal(printed(state, "fixed.gmprec", "events"),
                            printed(state, path, "events"));
    }
}
