#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "app/player/pacing.h"
#include "tests/support/driver.h"

#include <cmocka.h>

#define WORKERS "func w\ncpu 10ms\nend\nfunc main\ngo w x20\nwait\nend\n"
#define ONE_TASK "set procs 1\nset preempt off\nfunc main\ncpu 100ms\nend\n"

static const Model *model(const Driver *driver)
{
    return screen_source(driver->player)->model;
}

static const ViewState *view(const Driver *driver)
{
    return &driver->player->state->view;
}

static int leave(void **state)
{
    driver_free(*state);
    return 0;
}

static void engine_time_is_wall_time_times_the_speed(void **state)
{
    Driver *driver = *state = driver_for_text(ONE_TASK, false);
    driver_wait(driver, SECOND);
    assert_int_equal(view(driver)->now, 20 * MILLISECOND);
    driver_press(driver, "+");
    driver_wait(driver, SECOND);
    assert_int_equal(view(driver)->now, 70 * MILLISECOND);
}

static void pause_freezes_the_whole_screen_and_needs_no_update(void **state)
{
    Driver *driver = *state = driver_for_text("set dice on\n" WORKERS, false);
    driver_wait(driver, 300 * MILLISECOND);
    driver_press(driver, "Space");
    char *frozen = strdup(driver_screen(driver));
    assert_int_equal(screen_update(driver->player, driver->wall), NEVER);
    driver_wait(driver, 10 * SECOND);
    assert_string_equal(driver_screen(driver), frozen);
    free(frozen);
}

static void a_step_shows_one_more_event(void **state)
{
    Driver *driver = *state = driver_for_text("set dice on\n" WORKERS, true);
    for (uint64_t shown = 1; !model(driver)->ended; shown++) {
        assert_int_equal(model(driver)->steps.count, shown);
        assert_int_equal(view(driver)->spotlight.note.number, model(driver)->events);
        driver_press(driver, "n");
    }
    assert_int_equal(model(driver)->totals.finished, 21);
}

static void step_with_a_kind_stops_on_the_next_of_it(void **state)
{
    Driver *driver = *state = driver_for_text(WORKERS, true);
    driver_do(driver, "step steal");
    driver_do(driver, "step steal");
    assert_int_equal(model(driver)->totals.steals, 2);
    assert_int_equal(model(driver)->last.event.kind, EV_STEAL);
    assert_int_equal(view(driver)->play, PLAY_PAUSED);
}

static void a_huge_burst_gives_the_keys_back_before_it_has_all_arrived(void **state)
{
    Driver *driver = *state = driver_for_text(ONE_TASK, true);
    Problem problem;
    assert_true(screen_do(driver->player, "burst 100000", &problem));
    assert_in_range(model(driver)->totals.created, 1000, 25000);
    driver_wait(driver, SECOND);
    assert_int_equal(model(driver)->totals.created, 100001);
}

static void a_step_towards_what_never_comes_gives_up(void **state)
{
    Driver *driver = *state =
        driver_for_text("func main\nrepeat forever\nsleep 1s\nend\nend\n", true);
    driver_do(driver, "step roll");
    assert_non_null(strstr(driver_screen(driver), "Nothing like that"));
}

static void a_burst_shows_at_once_while_paused_and_is_then_stolen_apart(void **state)
{
    Driver *driver = *state = driver_for_text(ONE_TASK "at 0 set procs 4\n", false);
    driver_wait(driver, 2 * SECOND);
    driver_press(driver, "Space");
    const Nanos paused_at = view(driver)->now;
    driver_press(driver, "g");
    assert_int_equal(model(driver)->ps[0].local.length, 100);
    assert_int_equal(view(driver)->now, paused_at);
    driver_press(driver, "Space");
    driver_wait(driver, 8 * SECOND);
    for (int32_t p = 1; p < 4; p++)
        assert_true(model(driver)->ps[p].loot > 0);
}

static void a_steal_is_dwelt_on_while_its_goroutines_travel(void **state)
{
    Driver *driver = *state = driver_for_text(WORKERS, false);
    while (model(driver)->totals.steals == 0)
        driver_wait(driver, 10 * MILLISECOND);
    const Nanos stolen_at = view(driver)->now;
    driver_wait(driver, 500 * MILLISECOND);
    assert_int_equal(view(driver)->spotlight.note.event.kind, EV_STEAL);
    assert_in_range(view(driver)->spotlight.progress, 300, 700);
    assert_int_equal(view(driver)->now, stolen_at);
    assert_int_equal(model(driver)->totals.steals, 1);
}

static void a_die_that_never_passes_is_hurried_over(void **state)
{
    Driver *driver = *state =
        driver_for_text("set dice on\nset dc 21\nset preempt off\n" WORKERS, false);
    driver_wait(driver, 20 * SECOND);
    assert_true(model(driver)->ended);
    assert_true(model(driver)->totals.dice.failed > 100);
}

static void pace_off_never_dwells(void **state)
{
    Driver *driver = *state =
        driver_for_text("set pace off\nset dice on\nat 0 say Hello\n" WORKERS, false);
    driver_wait(driver, SECOND);
    assert_int_equal(view(driver)->now, 20 * MILLISECOND);
}

static void a_wake_up_is_dwelt_on_only_where_channels_were_asked_for(void **state)
{
    (void)state;
    static const char *const cues[] = {"panes all", "view sync", "panes procs sync"};
    for (size_t i = 0; i < COUNT_OF(cues); i++) {
        char text[MAX_TEXT];
        (void)snprintf(text, sizeof text,
                       "set procs 1\nchan c\nfunc w\n cpu 2ms\n send c\n cpu 5ms\nend\n"
                       "func main\n go w\n recv c\nend\nat 0 %s\n",
                       cues[i]);
        Driver *driver = driver_for_text(text, false);
        driver_wait(driver, 300 * MILLISECOND);
        assert_int_equal(view(driver)->now<3 * MILLISECOND, i> 0);
        assert_true(i == 0 || view(driver)->spotlight.note.event.kind == EV_READY);
        driver_free(driver);
    }
}

static void before_holds_the_screen_just_ahead_of_its_event(void **state)
{
    Driver *driver = *state = driver_for_text(
        WORKERS "before steal 1 ask Will P{p} steal?\nwhen steal 1 say It took {count}.\n", false);
    driver_wait(driver, 60 * SECOND);
    assert_string_equal(view(driver)->caption, "Will P1 steal?");
    assert_int_equal(model(driver)->totals.steals, 0);
    driver_press(driver, "PageDown");
    assert_string_equal(view(driver)->caption, "It took 10.");
    assert_int_equal(model(driver)->totals.steals, 1);
}

static void captions_that_fire_together_are_each_read_in_turn(void **state)
{
    Driver *driver = *state = driver_for_text(ONE_TASK "at 0 say One\nat 0 say Two\n", false);
    assert_string_equal(view(driver)->caption, "One");
    driver_wait(driver, 1200 * MILLISECOND);
    assert_string_equal(view(driver)->caption, "Two");
}

static void a_caption_after_a_burst_sees_the_burst(void **state)
{
    Driver *driver = *state =
        driver_for_text("at 1ms say Before: {goroutines.created}\nat 1ms burst 7\n"
                        "at 1ms ask After: {goroutines.created}\n",
                        false);
    driver_wait(driver, 100 * MILLISECOND);
    assert_string_equal(view(driver)->caption, "Before: 0");
    driver_wait(driver, 10 * SECOND);
    assert_string_equal(view(driver)->caption, "After: 7");
}

static void parts_follow_each_other_and_restart_goes_back_to_the_first(void **state)
{
    Driver *driver = *state =
        driver_for_text(ONE_TASK "part a\npart b\nwhen end say {a.elapsed}\n", false);
    driver_wait(driver, 30 * SECOND);
    assert_string_equal(model(driver)->part, "b");
    assert_string_equal(view(driver)->caption, "100ms");
    assert_true(screen_status(driver->player).finished);
    driver_press(driver, "r");
    assert_string_equal(model(driver)->part, "a");
    assert_string_equal(view(driver)->caption, "");
}

static void a_restart_keeps_what_the_user_set(void **state)
{
    Driver *driver = *state = driver_for_text(WORKERS, false);
    driver_do(driver, "set dc 17");
    driver_do(driver, "speed 1/7");
    driver_press(driver, "r");
    assert_int_equal(model(driver)->settings.dc, 17);
    assert_int_equal(view(driver)->speed, SECOND / 7);
}

static void a_burst_starts_an_ended_run_again(void **state)
{
    Driver *driver = *state = driver_for_text(ONE_TASK, false);
    driver_wait(driver, 10 * SECOND);
    assert_int_equal(view(driver)->play, PLAY_ENDED);
    assert_int_equal(screen_update(driver->player, driver->wall), NEVER);
    driver_do(driver, "burst 3");
    assert_int_equal(view(driver)->play, PLAY_RUNNING);
    driver_wait(driver, 10 * SECOND);
    assert_int_equal(view(driver)->play, PLAY_ENDED);
    assert_int_equal(model(driver)->totals.finished, 4);
}

static void manual_dice_wait_for_the_typed_number(void **state)
{
    Driver *driver = *state = driver_for_text("set dice manual\n" WORKERS, false);
    driver_wait(driver, 10 * SECOND);
    assert_true(model(driver)->awaiting_roll);
    assert_true(view(driver)->now < MILLISECOND);
    driver_type(driver, "17\n");
    driver_wait(driver, 10 * SECOND);
    assert_int_equal(model(driver)->totals.dice.faces[16], 1);
    assert_int_equal(model(driver)->totals.steals, 1);
}

static void one_of_two_throws_leaves_the_other_wanted(void **state)
{
    Driver *driver = *state = driver_for_text("set dice manual\nset advantage on\n" WORKERS, false);
    driver_wait(driver, 10 * SECOND);
    driver_type(driver, "7\n");
    driver_wait(driver, SECOND);
    assert_non_null(strstr(driver_screen(driver), "Throw the second d20!"));
}

static void while_paused_each_click_brings_the_next_caption_across_parts(void **state)
{
    static const char *const captions[] = {"One.", "Why?", "Two.", "Over."};
    Driver *driver = *state =
        driver_for_text(ONE_TASK "part a\nat 5ms say One.\nwhen end ask Why?\n"
                                 "part b\nat 5ms say Two.\nwhen end say Over.\n",
                        true);
    for (size_t i = 0; i < COUNT_OF(captions); i++) {
        driver_press(driver, "PageDown");
        driver_wait(driver, 10 * SECOND);
        assert_string_equal(view(driver)->caption, captions[i]);
    }
    assert_non_null(strstr(driver_screen(driver), " b 2/2"));
}

static void a_cue_leaves_a_view_to_whoever_has_just_chosen_it(void **state)
{
    Driver *driver = *state =
        driver_for_text("set procs 1\nset preempt off\nfunc main\ncpu 2s\nend\n"
                        "at 50ms ask So?\nat 100ms view stats\nat 600ms view timeline\n",
                        false);
    driver_press(driver, "2");
    driver_wait(driver, 5 * SECOND);
    driver_press(driver, "Enter");
    driver_wait(driver, 5 * SECOND);
    assert_int_equal(view(driver)->view, VIEW_DICE);
    driver_wait(driver, 30 * SECOND);
    assert_int_equal(view(driver)->view, VIEW_TIMELINE);
}

static void floods_are_summed_up(void **state)
{
    Driver *driver = *state =
        driver_for_text("set procs 1\nset pace off\nfunc w\ncpu 1ms\nend\n"
                        "func main\ngo w x2000\nwait\nend\nat 0 panes story\n",
                        false);
    driver_wait(driver, 100 * MILLISECOND);
    assert_int_equal(model(driver)->totals.spills, 14);
    assert_non_null(strstr(driver_screen(driver), "spilled 14 times: 1,806 Gs went"));
    driver_wait(driver, 30 * SECOND);
    assert_non_null(strstr(driver_screen(driver), "routine steps since"));
    driver_free(driver);

    driver = *state =
        driver_for_text("set procs 1\nset pace off\nfunc main\nrepeat 30\nprint x\nend\n"
                        "cpu 1s\nend\nat 0 panes story\n",
                        false);
    driver_wait(driver, 100 * MILLISECOND);
    assert_non_null(strstr(driver_screen(driver), "ms: 30 prints."));
}

static void the_prompt_completes_remembers_and_shows_errors_in_place(void **state)
{
    Driver *driver = *state = driver_for_text(WORKERS, true);
    driver_type(driver, ":bur");
    driver_press(driver, "Tab");
    driver_type(driver, "5\n");
    assert_false(view(driver)->prompt.open);
    assert_int_equal(model(driver)->fired[EV_BURST], 1);

    driver_type(driver, ":brust 5\n");
    assert_string_equal(view(driver)->prompt.line, "brust 5");
    assert_non_null(strstr(driver_screen(driver), "did you mean 'burst'?"));
    driver_press(driver, "C-u");
    driver_type(driver, "block M99\n");
    assert_non_null(strstr(view(driver)->prompt.error, "no M99"));

    for (int32_t i = 0; i < 3; i++)
        driver_press(driver, "Up");
    assert_string_equal(view(driver)->prompt.line, "burst 5");
}

static void the_prompt_edits_by_character_and_never_overflows(void **state)
{
    Driver *driver = *state = driver_for_text(WORKERS, true);
    driver_type(driver, ":say ");
    screen_paste(driver->player, "αβγ");
    driver_press(driver, "Left");
    driver_press(driver, "Backspace");
    assert_string_equal(view(driver)->prompt.line, "say αγ");
    for (int32_t i = 0; i < MAX_TEXT; i++)
        driver_press(driver, "é");
    assert_in_range(strlen(view(driver)->prompt.line), MAX_TEXT - 3, MAX_TEXT - 1);
}

static void a_clickers_other_buttons_change_nothing(void **state)
{
    static const char *const keys[] = {".", "b", "B", "F5", "Escape"};
    Driver *driver = *state = driver_for_text(WORKERS "at 1ms ask Well?\n", false);
    driver_wait(driver, 30 * SECOND);
    char *before = strdup(driver_screen(driver));
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        driver_press(driver, keys[i]);
    assert_string_equal(driver_screen(driver), before);
    free(before);
}

static void real_threads_are_hurried_gently_at_first_and_never_slowed(void **state)
{
    (void)state;
    const Speed lesson = SECOND / 30;
    assert_in_range(pacing_hurry(lesson, 0), 2 * lesson, SECOND / 5);
    assert_in_range(pacing_hurry(lesson, SECOND), SECOND / 5, SECOND - 1);
    assert_int_equal(pacing_hurry(lesson, 2 * SECOND), SECOND);
    assert_int_equal(pacing_hurry(lesson, 3600 * SECOND), SECOND);
    assert_int_equal(pacing_hurry(5 * SECOND, 0), 5 * SECOND);
}

static void the_demo_shows_all_five_streams_within_twenty_seconds(void **state)
{
    (void)state;
    for (int64_t seed = 1; seed <= 100; seed++) {
        Driver *driver = driver_for_lesson("demo", seed);
        driver_wait(driver, 20 * SECOND);
        const Totals *totals = &model(driver)->totals;
        if (series_peak(&model(driver)->ps[0].queue, 0, NEVER) == 0 || totals->steals == 0 ||
            totals->dice.rolls == 0 || totals->preemptions == 0 || totals->handoffs == 0)
            fail_msg("seed %lld:\n%s", (long long)seed, driver_screen(driver));
        driver_free(driver);
    }
}

int main(void)
{
#define DRIVEN(test) cmocka_unit_test_teardown(test, leave)
    const struct CMUnitTest tests[] = {
        DRIVEN(engine_time_is_wall_time_times_the_speed),
        DRIVEN(pause_freezes_the_whole_screen_and_needs_no_update),
        DRIVEN(a_step_shows_one_more_event),
        DRIVEN(step_with_a_kind_stops_on_the_next_of_it),
        DRIVEN(a_step_towards_what_never_comes_gives_up),
        DRIVEN(a_burst_shows_at_once_while_paused_and_is_then_stolen_apart),
        DRIVEN(a_huge_burst_gives_the_keys_back_before_it_has_all_arrived),
        DRIVEN(a_steal_is_dwelt_on_while_its_goroutines_travel),
        DRIVEN(a_die_that_never_passes_is_hurried_over),
        DRIVEN(pace_off_never_dwells),
        cmocka_unit_test(a_wake_up_is_dwelt_on_only_where_channels_were_asked_for),
        DRIVEN(before_holds_the_screen_just_ahead_of_its_event),
        DRIVEN(captions_that_fire_together_are_each_read_in_turn),
        DRIVEN(a_caption_after_a_burst_sees_the_burst),
        DRIVEN(parts_follow_each_other_and_restart_goes_back_to_the_first),
        DRIVEN(a_restart_keeps_what_the_user_set),
        DRIVEN(a_burst_starts_an_ended_run_again),
        DRIVEN(manual_dice_wait_for_the_typed_number),
        DRIVEN(one_of_two_throws_leaves_the_other_wanted),
        DRIVEN(while_paused_each_click_brings_the_next_caption_across_parts),
        DRIVEN(a_cue_leaves_a_view_to_whoever_has_just_chosen_it),
        DRIVEN(floods_are_summed_up),
        DRIVEN(the_prompt_completes_remembers_and_shows_errors_in_place),
        DRIVEN(the_prompt_edits_by_character_and_never_overflows),
        DRIVEN(a_clickers_other_buttons_change_nothing),
        cmocka_unit_test(real_threads_are_hurried_gently_at_first_and_never_slowed),
        cmocka_unit_test(the_demo_shows_all_five_streams_within_twenty_seconds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
