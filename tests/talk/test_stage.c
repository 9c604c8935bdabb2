/* Giving a talk: the clicker, questions, cards and notes. */
#include "tests/support/test.h"

#include "tests/talk/talk.h"

static void click(Driver *driver, const char *key)
{
    driver_press(driver, key);
    driver_wait(driver, 60 * SECOND);
    assert_int_equal(VIEW->script, SCRIPT_FOLLOWED);
    assert_int_not_equal(VIEW->play, PLAY_RUNNING);
}

TALK_TEST(each_click_plays_on_to_the_next_cue_and_holds_even_under_a_recorded_panel)
{
    talk_record();
    Driver *driver = talk_replay("talk.gmprec", true);
    driver_wait(driver, 60 * SECOND);
    assert_string_equal(VIEW->caption, "");
    click(driver, "PageDown");
    assert_string_equal(VIEW->caption, "One qeueu.");

    driver_press(driver, "PageDown");
    driver_wait(driver, SECOND);
    assert_in_range(VIEW->now, MILLISECOND, 20 * MILLISECOND); /* it plays, with no wait first */
    driver_wait(driver, 60 * SECOND);
    assert_string_equal(VIEW->caption, "A thief.");
    assert_string_equal(VIEW->notice, "");

    click(driver, "PageDown");
    assert_int_equal(VIEW->overlay, OVERLAY_HELP);
    click(driver, "Escape");
    click(driver, "PageUp");
    assert_true(VIEW->overlay == OVERLAY_NONE && strcmp(VIEW->caption, "A thief.") == 0);
    click(driver, "PageDown");
    click(driver, "PageDown");
    assert_string_equal(VIEW->caption, "Last words.");
    click(driver, "PageDown");
    click(driver, "PageDown");
    assert_int_equal(VIEW->view, VIEW_STATS);
    click(driver, "PageUp");
    assert_int_equal(VIEW->view, VIEW_OVERVIEW);
    driver_free(driver);
}

TALK_TEST(a_second_click_hurries_to_the_cue_and_skips_none)
{
    talk_record();
    Driver *driver = talk_replay("talk.gmprec", true);
    click(driver, "PageDown");
    driver_press(driver, "PageDown");
    driver_press(driver, "PageDown");
    assert_string_equal(VIEW->caption, "A thief.");
    assert_int_equal(VIEW->play, PLAY_PAUSED);
    driver_free(driver);
}

TALK_TEST(one_key_rejoins_the_script_after_any_question)
{
    static const char *const questions[] = {"3pp", "n ", "e2", "wg ", ":open steal\n", "pwr"};
    talk_record();
    Driver *driver = talk_replay("talk.gmprec", true);
    click(driver, "PageDown");
    click(driver, "PageDown");
    char *left = strdup(driver_screen(driver));
    for (size_t i = 0; i < COUNT_OF(questions); i++) {
        driver_type(driver, questions[i]);
        driver_wait(driver, 8 * SECOND);
        assert_holds(driver_screen(driver), "u rejoin");
        click(driver, "u");
        assert_string_equal(driver_screen(driver), left);
    }
    click(driver, "PageDown");
    assert_int_equal(VIEW->overlay, OVERLAY_HELP);
    free(left);
    driver_free(driver);
}

TALK_TEST(after_any_keys_the_clicker_still_takes_the_talk_to_its_end)
{
    static const char *const keys[] = {"PageDown", "PageUp", "Escape", "u", "u", "Space", "r", "p",
                                       "n",        "w",      "e",      "g", "?", "3",     "t"};
    static const char *const lines[] = {"say New.",  "ask Why?", "card Next",  "note Hm.",
                                        "mark here", "say",      "open steal", "seek here"};
    talk_record();
    for (uint64_t seed = 1; seed <= 12; seed++) {
        uint64_t random = seed;
        Driver *driver = talk_replay("talk.gmprec", true);
        for (int32_t i = 0; i < 40; i++) {
            random = random * 6364136223846793005U + 1442695040888963407U;
            const size_t choice = (random >> 33) % (COUNT_OF(keys) + COUNT_OF(lines));
            if (choice < COUNT_OF(keys))
                driver_press(driver, keys[choice]);
            else
                (void)screen_do(driver->player, lines[choice - COUNT_OF(keys)], &(Problem){0});
            driver_wait(driver, (Nanos)(random >> 62) * 400 * MILLISECOND);
            assert_true(driver_screen(driver)[0]);
        }
        driver_press(driver, "u");
        for (int32_t clicks = 0; clicks < 80; clicks++)
            driver_press(driver, "PageDown");
        assert_int_equal(VIEW->script, SCRIPT_FOLLOWED);
        assert_int_equal(VIEW->view, VIEW_STATS);
        driver_free(driver);
    }
}

TALK_TEST(a_lesson_that_was_recorded_with_no_screen_holds_at_its_marks_too)
{
    workdir_write("a.gmp", POOL "at 7ms mark half\n");
    GMPSCOPE(0, "", "a.gmp", "--lockstep", "--record", "a.gmprec");
    Driver *driver = talk_replay("a.gmprec", true);
    for (int32_t clicks = 0; clicks < 2 && strcmp(VIEW->caption, "One thief.") != 0; clicks++)
        click(driver, "PageDown");
    assert_true(VIEW->spotlight.on && VIEW->spotlight.note.event.kind == EV_STEAL);
    assert_int_equal(VIEW->spotlight.progress, SPOTLIGHT_DONE);
    click(driver, "PageDown");
    assert_int_equal(VIEW->now, 7 * MILLISECOND);
    assert_string_equal(VIEW->caption, "One thief.");
    driver_free(driver);
}

TALK_TEST(what_is_typed_in_a_replay_is_saved_or_said_to_be_missing)
{
    talk_record();
    Driver *driver = talk_replay("talk.gmprec", true);
    click(driver, "PageDown");
    driver_type(driver, ":say One queue.\n:note Breathe.\n");
    assert_holds(driver_screen(driver), "One queue.");
    driver_type(driver, ":save mended\n");
    assert_holds(driver_screen(driver), "Saved mended.gmprec.");
    assert_int_equal(VIEW->script, SCRIPT_FOLLOWED);
    driver_type(driver, "p:say Aside.\n:mark aside\n:save other\n");
    assert_holds(VIEW->notice, "It lacks what you typed while exploring");
    driver_free(driver);
    assert_holds(talk_script(state, "mended.gmprec"),
                 "at 2.0s say One queue.\nat 2.0s note Breathe.\nat 9.0s say A thief.\n");
    driver = talk_replay("other.gmprec", false);
    driver_do(driver, "seek aside");
    driver_do(driver, "seek helped");
    driver_free(driver);
}

TALK_TEST(a_typed_caption_is_not_replaced_before_it_can_be_read)
{
    Driver *driver =
        driver_for_text("at 0 ask Why?\nat 0 say Because.\nfunc main\ncpu 1s\nend\n", false);
    talk_type(driver, SECOND, ":say Hands up.\n");
    driver_wait(driver, SECOND);
    assert_string_equal(VIEW->caption, "Hands up.");
    driver_wait(driver, SECOND);
    assert_string_equal(VIEW->caption, "Because.");
    driver_do(driver, "save a");
    driver_free(driver);
    EXPORT(*state, "a.gmprec", "-o", "a.cast");
    assert_holds(workdir_read(*state, "a.cast"), "\"m\", \"Hands up.\"]");
}

TEST(a_card_fills_the_screen_until_the_next_click_and_a_step_back_finds_it)
{
    Driver *driver = driver_for_text(
        "at 0 card Hi: part #1\nat 0 note Welcome.\n" POOL "at 5ms card 調度\n", false);
    for (int32_t visit = 0; visit < 2; visit++) {
        driver_wait(driver, 20 * SECOND);
        assert_holds(driver_screen(driver), "████████████████████    ");
        assert_holds(driver_screen(driver), "  part #1\n");
        assert_null(strstr(driver_screen(driver), "Pool"));
        assert_string_equal(VIEW->note, "Welcome.");
        driver_press(driver, "PageDown");
        assert_holds(driver_screen(driver), "Eight start.");
        driver_press(driver, "PageUp");
    }
    driver_press(driver, "PageDown");
    driver_wait(driver, 20 * SECOND);
    assert_holds(driver_screen(driver), "  調度\n");
    driver_press(driver, "Enter");
    assert_null(strstr(driver_screen(driver), "調度"));
    driver_free(driver);
}

TEST(in_a_live_lesson_the_speaker_s_next_caption_is_the_first_still_to_come)
{
    char buffer[MAX_TEXT];
    Text next = TEXT_IN(buffer);
    Driver *driver = driver_for_text(POOL, false);
    assert_string_equal(VIEW->caption, "Eight start.");
    driver->player->calls->next_cue(driver->player, &next);
    assert_string_equal(buffer, "say One thief.");
    driver_free(driver);
}

TALK_TEST(no_view_and_no_output_shows_a_note)
{
    static const char scenario[] = "at 0 note Secret.\nat 0 say Please note this.\n" POOL;
    Driver *driver = driver_for_text(scenario, false);
    assert_string_equal(VIEW->note, "Secret.");
    for (ViewKind view = 0; view < VIEW_COUNT; view++) {
        VIEW->view = view;
        assert_null(strstr(driver_screen(driver), "Secret"));
    }
    VIEW->view = VIEW_SOURCE;
    assert_holds(driver_screen(driver), "at 0 say Please note");
    talk_type(driver, 0, ":note Secret too.\n");
    talk_type(driver, SECOND, "1");
    driver_do(driver, "save a");
    driver_free(driver);
    EXPORT(*state, "a.gmprec", "-o", "a.cast");
    EXPORT(*state, "a.gmprec", "-o", "a.json");
    GMPSCOPE(0, "", "replay", "a.gmprec", "--format", "log");
    assert_null(strstr(workdir_read(*state, ".out"), "Secret"));
    assert_null(strstr(workdir_read(*state, "a.cast"), "Secret"));
    assert_null(strstr(workdir_read(*state, "a.json"), "Secret"));
}

/* Reads the speaker's terminal until it has been sent that text. */
static void wait_for_speaker(Pty *pty, int fd, Text *seen, const char *wanted)
{
    char bytes[4096];
    for (const Nanos end = nanos_wall() + 30 * SECOND; !strstr(seen->data, wanted);) {
        if (nanos_wall() > end)
            fail_msg("the speaker never saw '%s'", wanted);
        pty_linger(pty, 20 * MILLISECOND);
        for (ssize_t size; (size = read(fd, bytes, sizeof bytes)) > 0;)
            text_add_bytes(seen, bytes, (size_t)size);
    }
}

TALK_TEST(a_second_terminal_has_the_note_the_next_caption_and_a_clock)
{
    static char buffer[1 << 18];
    Workdir *workdir = *state;
    char path[PATH_MAX];
    talk_record();
    GMPSCOPE(2, "--notes goes with the dashboard", "replay", "talk.gmprec", "--notes", "/dev/null");
    assert_true(realpath("talk.gmprec", path) && fchdir(workdir->home) == 0);
    const int fd = posix_openpt(O_RDWR | O_NOCTTY);
    assert_true(fd >= 0 && grantpt(fd) == 0 && unlockpt(fd) == 0);
    assert_true(fcntl(fd, F_SETFL, O_NONBLOCK) == 0 && fcntl(fd, F_SETFD, FD_CLOEXEC) == 0);
    char name[MAX_NAME];
    text_copy(name, sizeof name, ptsname(fd));
    Text seen = TEXT_IN(buffer);
    Pty *pty = pty_start((PtyOptions){.args = WORDS("replay", path, "--paused", "--notes", name)});
    wait_for_speaker(pty, fd, &seen, "One qeueu.");
    assert_holds(buffer, "0:00");
    assert_null(strstr(pty_screen(pty), "qeueu"));
    pty_key(pty, "PageDown");
    pty_wait_for(pty, "One qeueu.");
    pty_key(pty, "PageDown");
    pty_key(pty, "PageDown");
    wait_for_speaker(pty, fd, &seen, "Point left.");
    wait_for_speaker(pty, fd, &seen, "Last words.");
    wait_for_speaker(pty, fd, &seen, "0:01");
    close(fd);
    pty_key(pty, "PageUp");
    pty_wait_for(pty, "One qeueu.");
    pty_type(pty, "q");
    assert_int_equal(pty_wait_exit(pty), 0);
    assert_null(strstr(pty_output(pty, &(size_t){0}), "Point left"));
    pty_free(pty);

    static const char *const refused[][2] = {{"/dev/tty", "the audience's"},
                                             {"/dev/null", "no terminal"}};
    for (size_t i = 0; i < COUNT_OF(refused); i++) {
        pty = pty_start((PtyOptions){.args = WORDS("replay", path, "--notes", refused[i][0])});
        assert_int_equal(pty_wait_exit(pty), 2);
        assert_holds(pty_screen(pty), refused[i][1]);
        pty_free(pty);
    }
}
