#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#include "app/source/history.h"
#include "engine/base/random.h"
#include "engine/record/reader.h"
#include "tests/support/driver.h"
#include "tests/support/folder.h"
#include "tests/support/model_digest.h"

#define WORKERS                                                                                    \
    "set dice on\nset roll-cost 1ms\n"                                                             \
    "func worker\n cpu 4ms..9ms\nend\nfunc main\n go worker x20\n wait\nend\n"

static const char PLAIN[] = WORKERS;
static const char LESSON[] = WORKERS "part easy\n"
                                     "at 0 say One.\n"
                                     "before roll 1 point dice\n"
                                     "before roll 1 ask Two?\n"
                                     "when roll 1 say Three.\n"
                                     "at 12ms view timeline\n"
                                     "at 12ms theme light\n"
                                     "at 12ms say Four.\n"
                                     "at 15ms set dc 3\n"
                                     "at 20ms view overview\n"
                                     "at 20ms panes procs dice\n"
                                     "at 20ms point P2\n"
                                     "at 20ms say Five.\n"
                                     "part hard dc=18\n"
                                     "at 5ms say Six.\n"
                                     "when end say Seven.\n";

#define MODEL screen_source(driver->player)->model
#define VIEW (&driver->player->state->view)

static void assert_has(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("no '%s' in:\n%s", part, text);
}

static const char *refusal(Driver *driver, const char *line)
{
    static Problem problem;
    assert_false(screen_do(driver->player, line, &problem));
    return problem.message;
}

static void play_to_the_end(Driver *driver)
{
    for (int32_t presses = 0; presses < 400 && !screen_status(driver->player).finished; presses++) {
        if (VIEW->play == PLAY_ASKING || VIEW->play == PLAY_PAUSED)
            driver_do(driver, "resume");
        driver_wait(driver, 2 * SECOND);
    }
    assert_true(screen_status(driver->player).finished);
}

static Driver *driver_for_recording(const char *path, bool explore)
{
    Problem problem;
    Source *source = history_open(path, &problem);
    assert_non_null(source);
    return driver_for_source(source, (ScreenOptions){.explore = explore, .paused = explore});
}

static char *save(Driver *driver, void **state)
{
    static char line[1024];
    static int32_t count;
    snprintf(line, sizeof line, "save %s/%d.gmprec", (char *)*state, count++);
    driver_do(driver, line);
    return line + strlen("save ");
}

static void back_undoes_step_and_step_redoes_it(void **state)
{
    (void)state;
    enum { STEPS = 60 };
    uint64_t portraits[STEPS];
    Driver *driver = driver_for_text(PLAIN, true);
    for (size_t i = 0; i < STEPS; i++, driver_press(driver, "n"))
        portraits[i] = model_digest(MODEL);
    for (size_t i = STEPS; i-- > 0;) {
        driver_press(driver, "p");
        assert_int_equal(model_digest(MODEL), portraits[i]);
    }
    driver_press(driver, "p");
    assert_has(driver_screen(driver), "This is the start");
    for (size_t i = 0; i < STEPS; i++) {
        driver_press(driver, "n");
        assert_int_equal(model_digest(MODEL), portraits[i]);
    }
    driver_press(driver, "n");
    driver_press(driver, "n");
    assert_false(VIEW->scrub.in_past);
    driver_free(driver);
}

static void a_live_run_goes_back_and_plays_on_to_the_present(void **state)
{
    (void)state;
    Driver *driver = driver_for_source(driver_source(PLAIN, "clock=live"), (ScreenOptions){0});
    driver_do(driver, "set pace off");
    driver_do(driver, "speed 1");
    while (!MODEL->ended)
        driver_wait(driver, MILLISECOND);
    const uint64_t end = model_digest(MODEL);
    driver_do(driver, "back spawn");
    assert_true(VIEW->scrub.in_past && MODEL->totals.created == 21 && !MODEL->ended);
    assert_has(refusal(driver, "fork"), "--lockstep");
    play_to_the_end(driver);
    assert_false(VIEW->scrub.in_past);
    assert_int_equal(model_digest(MODEL), end);
    driver_free(driver);
}

static void a_seek_sets_the_screen_as_the_cues_had_left_it(void **state)
{
    (void)state;
    Driver *driver = driver_for_text(LESSON, false);
    play_to_the_end(driver);
    driver_do(driver, "seek 6ms");
    assert_true(VIEW->run == 2 && MODEL->settings.dc == 18 && VIEW->panes == ALL_PANES);
    assert_string_equal(VIEW->caption, "Six.");

    driver_do(driver, "seek start");
    assert_true(VIEW->run == 1 && MODEL->settings.dc == 11 && MODEL->p_count == 4);
    assert_string_equal(driver->player->state->theme.name, "dark");
    driver_do(driver, "seek 21ms");
    assert_string_equal(VIEW->caption, "Five.");
    assert_string_equal(driver->player->state->theme.name, "light");
    assert_true(VIEW->view == VIEW_OVERVIEW && VIEW->panes == (1 << PANE_PROCS | 1 << PANE_DICE));
    assert_true(VIEW->pointed.kind == TARGET_P && VIEW->pointed.id == 2 && MODEL->settings.dc == 3);
    driver_do(driver, "seek 13ms");
    assert_string_equal(VIEW->caption, "Four.");
    assert_true(VIEW->view == VIEW_TIMELINE && VIEW->panes == ALL_PANES);
    assert_true(VIEW->pointed.kind == TARGET_PANE && MODEL->settings.dc == 11);

    driver_do(driver, "view stats");
    driver_do(driver, "seek 14ms");
    assert_int_equal(VIEW->view, VIEW_STATS); /* no cue lay between */
    driver_free(driver);
}

static void a_clicker_goes_back_through_every_caption_and_on_again(void **state)
{
    (void)state;
    static const char *const captions[] = {"One.",  "Two?", "Three.", "Four.",
                                           "Five.", "Six.", "Seven."};
    Driver *driver = driver_for_text(LESSON, false);
    play_to_the_end(driver);
    for (size_t i = COUNT_OF(captions) - 1; i-- > 0;) {
        driver_press(driver, "PageUp");
        driver_wait(driver, 60 * SECOND);
        assert_string_equal(VIEW->caption, captions[i]);
    }
    for (size_t i = 1; i < COUNT_OF(captions); i++) {
        for (int32_t presses = 0; presses < 3 && strcmp(VIEW->caption, captions[i]) != 0; presses++)
            driver_press(driver, "PageDown");
        assert_string_equal(VIEW->caption, captions[i]);
    }
    driver_free(driver);
}

static void marks_and_the_scrub_bar_lead_back_and_a_command_returns(void **state)
{
    (void)state;
    Driver *driver = driver_for_text(PLAIN, true);
    driver_do(driver, "seek 10ms");
    assert_int_equal(VIEW->now, 10 * MILLISECOND);
    driver_do(driver, "mark Early");
    const uint64_t marked = model_digest(MODEL);
    driver_do(driver, "seek 30ms");
    assert_has(refusal(driver, "seek erly"), "Early");
    driver_do(driver, "seek early");
    assert_int_equal(model_digest(MODEL), marked);
    assert_has(driver_screen(driver), "20ms ago");

    screen_click(driver->player, grid_action_at(&driver->grid, 45, 22));
    assert_in_range(VIEW->now, 19 * MILLISECOND, 22 * MILLISECOND);
    driver_press(driver, "g");
    assert_true(VIEW->now == 30 * MILLISECOND && MODEL->totals.created == 121);
    assert_has(VIEW->notice, "Back in the present");
    assert_has(VIEW->notice, "fork");
    driver_free(driver);
}

static void the_edge_of_a_full_history_is_explained_and_so_is_what_save_kept(void **state)
{
    static const char spinning[] = "set pace off\nset procs 1\n"
                                   "func main\n repeat forever\n cpu 1us\n yield\n end\nend\n";
    Driver *driver = driver_for_source(driver_source(spinning, NULL),
                                       (ScreenOptions){.paused = true, .history_bytes = 2 << 20});
    driver_do(driver, "seek 200ms");
    driver_do(driver, "seek 1ms");
    assert_true(VIEW->now > 10 * MILLISECOND);
    assert_has(VIEW->notice, "History starts here");
    const uint64_t oldest = model_digest(MODEL);
    assert_has(refusal(driver, "fork"), "left the history");
    const char *path = save(driver, state);
    assert_has(VIEW->notice, "Saved the last");
    driver_free(driver);

    driver = driver_for_recording(path, true);
    driver_do(driver, "seek start");
    assert_int_equal(model_digest(MODEL), oldest);
    driver_free(driver);
}

static void any_roll_can_be_tried_again_with_another_dc(void **state)
{
    (void)state;
    for (int32_t nth = 1; nth <= 10; nth++) {
        Driver *driver = driver_for_text(PLAIN, true);
        for (int32_t i = 0; i < nth; i++)
            driver_do(driver, "step roll");
        const Event first = MODEL->last.event;
        driver_do(driver, "step end");
        while (MODEL->totals.dice.rolls > (uint64_t)nth || MODEL->last.event.kind != EV_ROLL)
            driver_do(driver, "back roll");
        driver_do(driver, "back");
        driver_do(driver, "fork");
        driver_do(driver, first.how == ROLL_FAILED ? "set dc 1" : "set dc 21");
        do
            driver_do(driver, "step roll");
        while (MODEL->last.event.p != first.p);
        const Event again = MODEL->last.event;
        assert_true(again.other == first.other && roll_face(&again) == roll_face(&first));
        assert_true((again.how == ROLL_FAILED) != (first.how == ROLL_FAILED));
        driver_free(driver);
    }
}

static void a_fork_that_changes_nothing_has_the_same_future_and_the_same_cues(void **state)
{
    (void)state;
    Random random = random_stream(2, 2);
    Driver *driver = driver_for_text(LESSON, false);
    play_to_the_end(driver);
    const Totals end = MODEL->totals;
    const Nanos elapsed = model_elapsed(MODEL, MODEL->now);
    for (int32_t round = 0; round < 10; round++) {
        driver_do(driver, "seek start");
        char line[32];
        snprintf(line, sizeof line, "seek %uus", 100 + random_below(&random, 19000));
        driver_do(driver, line);
        for (int32_t i = 0; i < round % 3; i++)
            driver_do(driver, "back");
        const Nanos shown = VIEW->now;
        driver_do(driver, "fork");
        assert_true(VIEW->now <= shown && !VIEW->scrub.in_past);
        for (int32_t i = 0; i < 2000 && strcmp(VIEW->caption, "Five.") != 0; i++) {
            if (VIEW->play != PLAY_RUNNING)
                driver_do(driver, "resume");
            driver_wait(driver, 100 * MILLISECOND);
        }
        assert_string_equal(VIEW->caption, "Five.");
        play_to_the_end(driver);
        assert_int_equal(MODEL->earlier_count, 1);
        assert_int_equal(MODEL->totals.dice.rolls, end.dice.rolls);
        assert_int_equal(model_elapsed(MODEL, MODEL->now), elapsed);
    }
    driver_free(driver);
}

static void a_fork_keeps_the_commands_before_it_and_drops_those_after(void **state)
{
    Driver *driver = driver_for_text(PLAIN, true);
    driver_do(driver, "seek 5ms");
    driver_do(driver, "burst 7");
    refusal(driver, "unblock M0");
    driver_do(driver, "seek 9ms");
    driver_do(driver, "burst 100");
    driver_do(driver, "back spawn"); /* into the middle of the turn that made the burst */
    driver_do(driver, "fork");
    assert_int_equal(MODEL->totals.created, 28);
    driver_do(driver, "step end");
    assert_int_equal(MODEL->totals.finished, 28);
    const uint64_t end = model_digest(MODEL);
    const char *path = save(driver, state);
    driver_free(driver);

    driver = driver_for_recording(path, true);
    assert_has(refusal(driver, "burst 1"), "this is a replay");
    driver_do(driver, "seek 12ms");
    driver_do(driver, "fork");
    assert_string_equal(VIEW->source_kind, "lockstep");
    driver_do(driver, "step end");
    assert_int_equal(model_digest(MODEL), end);
    driver_do(driver, "seek 7ms");
    driver_do(driver, "fork");
    driver_free(driver);
}

static void a_recording_with_no_chan_or_mutex_events_forks(void **state)
{
    (void)state;
    Driver *driver = driver_for_recording("tests/record/release-1/sync.gmprec", true);
    driver_do(driver, "seek end");
    const Nanos blocked = MODEL->funcs[0].blocked.total;
    assert_true(blocked > 0 && !MODEL->chans.items[0].measured);
    for (size_t i = 0; i < 2; i++) { /* the second time, its history has some of those events */
        driver_do(driver, i == 0 ? "seek 3ms" : "seek 11ms");
        driver_do(driver, "fork");
        driver_do(driver, "step end");
        assert_string_equal(MODEL->violation, "");
        assert_int_equal(MODEL->funcs[0].blocked.total, blocked);
        assert_int_equal(MODEL->chans.items[0].capacity, 2);
    }
    driver_free(driver);
}

/* A recording of PLAIN's first 5ms, with cues added at its first roll and later events delayed. */
static Driver *driver_for_forgery(void **state, const char *const *cues, Nanos delay)
{
    Driver *driver = driver_for_text(PLAIN, true);
    driver_do(driver, "seek 5ms");
    Problem problem;
    char *path = save(driver, state);
    driver_free(driver);
    Tape *tape = tape_open(path, &problem);
    Recorder *recorder = recorder_open(path, (RecorderOptions){.replace = true}, &problem);
    Reader reader = {0};
    reader_start(&reader, tape, tape_tip(tape, NO_POSITION).position, 0);
    for (const Event *entry; (entry = reader_peek(&reader)); reader_pop(&reader)) {
        Event changed = *entry;
        changed.t += entry->t > MILLISECOND ? delay : 0;
        recorder_add(recorder, &changed);
        for (; entry->kind == EV_ROLL && *cues; cues++)
            recorder_add(recorder, &(Event){.kind = ENTRY_CUE, .t = changed.t, .text = *cues});
    }
    reader_free(&reader);
    tape_free(tape);
    assert_true(recorder_close(recorder, &problem));
    return driver_for_recording(path, true);
}

static void a_fork_is_refused_if_the_run_would_go_another_way(void **state)
{
    Driver *driver = driver_for_forgery(state, (const char *[]){NULL}, 1);
    driver_do(driver, "seek 4ms");
    assert_has(refusal(driver, "fork"), "scheduled it another way");
    assert_string_equal(VIEW->source_kind, "replay");
    driver_free(driver);
}

/* The past has a scenario's text of its own, which goes with it. */
static void a_cue_finds_the_source_view_just_after_a_return_to_the_present(void **state)
{
    (void)state;
    Driver *driver = driver_for_text(WORKERS "when burst point P1\n", false);
    driver_wait(driver, 3 * SECOND);
    driver_do(driver, "view source");
    driver_do(driver, "back");
    driver_do(driver, "burst 1");
    assert_int_equal(VIEW->pointed.id, 1);
    assert_has(driver_screen(driver), "go worker x20");
    driver_free(driver);
}

static void a_recording_cannot_write_open_or_load_a_file(void **state)
{
    char save_line[1024];
    char shot_line[1024];
    snprintf(save_line, sizeof save_line, "save %s/unasked.gmprec", (char *)*state);
    snprintf(shot_line, sizeof shot_line, "shot %s/unasked.txt", (char *)*state);
    const char *cues[] = {save_line, shot_line,   "open steal", "theme themes/light.ini",
                          "quit",    "say Seen.", NULL};
    Driver *driver = driver_for_forgery(state, cues, 0);
    play_to_the_end(driver);
    assert_string_equal(VIEW->caption, "Seen.");
    driver_do(driver, "seek start");
    driver_do(driver, "seek end");
    assert_string_equal(VIEW->source_kind, "replay");
    assert_string_equal(driver->player->state->theme.name, "dark");
    assert_false(driver->player->state->quit);
    assert_true(access(save_line + 5, F_OK) != 0 && access(shot_line + 5, F_OK) != 0);
    driver_free(driver);
}

/* All but the first line, which names the source, and the last two, for the bar and the keys. */
static char *middle_of(const char *screen)
{
    const char *first = strchr(screen, '\n');
    const char *end = first;
    for (int32_t row = 1; row < 22; row++)
        end = strchr(end + 1, '\n');
    return strndup(first, (size_t)(end - first));
}

static void a_replay_shows_what_the_presenter_showed_when_she_did(void **state)
{
    static const char *const keys[] = {"PageDown", "PageDown", "3", "Space", "p",     "p",
                                       "t",        "1",        "w", "g",     "Space", "+",
                                       "PageUp",   "e",        "2", "r"};
    enum { COUNT = COUNT_OF(keys) };
    char *screens[COUNT];
    char themes[COUNT][MAX_NAME];
    Driver *driver = driver_for_text(LESSON, false);
    for (size_t i = 0; i < COUNT; i++) {
        driver_wait(driver, 2 * SECOND);
        driver_press(driver, keys[i]);
        driver_wait(driver, 700 * MILLISECOND);
        driver_do(driver, "select P1"); /* a change that is written at once */
        driver_do(driver, "select P0");
        screens[i] = middle_of(driver_screen(driver));
        text_copy(themes[i], MAX_NAME, driver->player->state->theme.name);
    }
    driver_wait(driver, 5 * SECOND);
    driver_press(driver, "1");
    const char *path = save(driver, state);
    driver_free(driver);

    driver = driver_for_recording(path, false);
    for (size_t i = 0; i < COUNT; i++) {
        driver_wait(driver, 2700 * MILLISECOND);
        char *screen = middle_of(driver_screen(driver));
        assert_string_equal(screen, screens[i]);
        assert_string_equal(driver->player->state->theme.name, themes[i]);
        assert_memory_equal(VIEW->pressed, keys[i], strlen(keys[i]));
        free(screen);
        free(screens[i]);
    }
    driver_press(driver, "Space");
    const Nanos halted = VIEW->now;
    driver_wait(driver, 60 * SECOND);
    assert_int_equal(VIEW->now, halted);
    driver_press(driver, "4");
    assert_has(VIEW->notice, "Exploring");
    driver_free(driver);
}

static void a_clicker_moves_about_a_presentation_without_ending_it(void **state)
{
    static const char *const lines[] = {"say A",     "view stats", "say B",      "view dice",
                                        "mark here", "say C",      "view source"};
    Driver *driver = driver_for_text(PLAIN, true);
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        driver_wait(driver, 10 * SECOND);
        driver_do(driver, lines[i]);
    }
    const char *path = save(driver, state);
    driver_free(driver);

    static const struct {
        const char *key, *caption;
        ViewKind view;
    } presses[] = {{"PageDown", "A", VIEW_OVERVIEW}, {"PageDown", "B", VIEW_STATS},
                   {"PageDown", "B", VIEW_DICE},     {"PageDown", "C", VIEW_DICE},
                   {"PageDown", "C", VIEW_DICE},     {"PageUp", "B", VIEW_DICE},
                   {"PageUp", "B", VIEW_STATS},      {"PageUp", "A", VIEW_OVERVIEW},
                   {"PageUp", "", VIEW_OVERVIEW},    {"PageUp", "", VIEW_OVERVIEW},
                   {"Space", "", VIEW_OVERVIEW},     {"PageDown", "", VIEW_OVERVIEW}};
    driver = driver_for_recording(path, false);
    for (size_t i = 0; i < COUNT_OF(presses); i++) {
        driver_press(driver, presses[i].key);
        driver_wait(driver, SECOND);
        assert_string_equal(VIEW->caption, presses[i].caption);
        assert_int_equal(VIEW->view, presses[i].view);
    }
    driver_wait(driver, 20 * SECOND);
    assert_int_equal(VIEW->view, VIEW_STATS);
    driver_free(driver);
}

static void save_finds_the_home_adds_its_ending_and_makes_no_picture(void **state)
{
    char path[1024];
    assert_int_equal(setenv("HOME", *state, 1), 0);
    Driver *driver = driver_for_text(PLAIN, true);
    driver_do(driver, "save ~/go-1.26");
    snprintf(path, sizeof path, "%s/go-1.26.gmprec", (char *)*state);
    assert_int_equal(access(path, F_OK), 0);
    assert_has(refusal(driver, "save ~/talk.gif"), "gmpscope export");
    driver_do(driver, "shot ~/still.txt");
    snprintf(path, sizeof path, "%s/still.txt", (char *)*state);
    assert_int_equal(access(path, F_OK), 0);
    driver_free(driver);
}

static void the_scrub_bar_stands_clear_of_the_panes_and_a_click_ends_a_notice(void **state)
{
    (void)state;
    Driver *driver = driver_for_text(PLAIN, true);
    driver_do(driver, "seek 30ms");
    driver_do(driver, "mark noted");
    screen_click(driver->player, SCRUB_ACTION "1000000");
    assert_string_equal(VIEW->notice, "");
    grid_resize(&driver->grid, 120, 36);
    screen_paint(driver->player, &driver->grid);
    assert_int_equal(grid_at(&driver->grid, 1, 34)->character, L'├');
    for (int32_t x = 0; x < 120; x++)
        assert_int_not_equal(grid_at(&driver->grid, x, 34)->character, L'┴');
    driver_free(driver);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(back_undoes_step_and_step_redoes_it),
        cmocka_unit_test(a_live_run_goes_back_and_plays_on_to_the_present),
        cmocka_unit_test(a_seek_sets_the_screen_as_the_cues_had_left_it),
        cmocka_unit_test(a_clicker_goes_back_through_every_caption_and_on_again),
        cmocka_unit_test(marks_and_the_scrub_bar_lead_back_and_a_command_returns),
        cmocka_unit_test(the_edge_of_a_full_history_is_explained_and_so_is_what_save_kept),
        cmocka_unit_test(any_roll_can_be_tried_again_with_another_dc),
        cmocka_unit_test(a_fork_that_changes_nothing_has_the_same_future_and_the_same_cues),
        cmocka_unit_test(a_fork_keeps_the_commands_before_it_and_drops_those_after),
        cmocka_unit_test(a_recording_with_no_chan_or_mutex_events_forks),
        cmocka_unit_test(a_fork_is_refused_if_the_run_would_go_another_way),
        cmocka_unit_test(a_cue_finds_the_source_view_just_after_a_return_to_the_present),
        cmocka_unit_test(a_recording_cannot_write_open_or_load_a_file),
        cmocka_unit_test(a_replay_shows_what_the_presenter_showed_when_she_did),
        cmocka_unit_test(a_clicker_moves_about_a_presentation_without_ending_it),
        cmocka_unit_test(save_finds_the_home_adds_its_ending_and_makes_no_picture),
        cmocka_unit_test(the_scrub_bar_stands_clear_of_the_panes_and_a_click_ends_a_notice),
    };
    return cmocka_run_group_tests(tests, folder_setup, folder_teardown);
}
