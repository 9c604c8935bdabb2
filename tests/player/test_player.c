#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "app/player/pacing.h"
#include "tests/support/seat.h"

#include <cmocka.h>

#define WORKERS "func w\ncpu 10ms\nend\nfunc main\ngo w x20\nwait\nend\n"
#define ONE_TASK "set procs 1\nset preempt off\nfunc main\ncpu 100ms\nend\n"

static const Model *model(const Seat *seat)
{
    return player_model(seat->player);
}

static const ViewState *view(const Seat *seat)
{
    return player_view(seat->player);
}

static int leave(void **state)
{
    seat_free(*state);
    return 0;
}

static void engine_time_is_wall_time_times_the_speed(void **state)
{
    Seat *seat = *state = seat_for_text(ONE_TASK, false);
    seat_wait(seat, SECOND);
    assert_int_equal(view(seat)->now, 20 * MILLISECOND);
    seat_press(seat, "+");
    seat_wait(seat, SECOND);
    assert_int_equal(view(seat)->now, 70 * MILLISECOND);
}

static void pause_freezes_the_whole_screen_and_needs_no_update(void **state)
{
    Seat *seat = *state = seat_for_text("set dice on\n" WORKERS, false);
    seat_wait(seat, 300 * MILLISECOND);
    seat_press(seat, "Space");
    char *frozen = strdup(seat_screen(seat));
    assert_int_equal(player_update(seat->player, seat->wall), NEVER);
    seat_wait(seat, 10 * SECOND);
    assert_string_equal(seat_screen(seat), frozen);
    free(frozen);
}

static void a_step_shows_one_more_event(void **state)
{
    Seat *seat = *state = seat_for_text("set dice on\n" WORKERS, true);
    for (uint64_t shown = 1; !model(seat)->ended; shown++) {
        assert_int_equal(model(seat)->steps.count, shown);
        assert_int_equal(view(seat)->spotlight.note.number, model(seat)->events);
        seat_press(seat, "n");
    }
    assert_int_equal(model(seat)->totals.finished, 21);
}

static void step_with_a_kind_stops_on_the_next_of_it(void **state)
{
    Seat *seat = *state = seat_for_text(WORKERS, true);
    seat_do(seat, "step steal");
    seat_do(seat, "step steal");
    assert_int_equal(model(seat)->totals.steals, 2);
    assert_int_equal(model(seat)->last.event.kind, EV_STEAL);
    assert_int_equal(view(seat)->play, PLAY_PAUSED);
}

static void a_huge_burst_gives_the_keys_back_before_it_has_all_arrived(void **state)
{
    Seat *seat = *state = seat_for_text(ONE_TASK, true);
    Problem problem;
    assert_true(player_do(seat->player, "burst 100000", &problem));
    assert_in_range(model(seat)->totals.created, 1000, 25000);
    seat_wait(seat, SECOND);
    assert_int_equal(model(seat)->totals.created, 100001);
}

static void a_step_towards_what_never_comes_gives_up(void **state)
{
    Seat *seat = *state = seat_for_text("func main\nrepeat forever\nsleep 1s\nend\nend\n", true);
    seat_do(seat, "step roll");
    assert_non_null(strstr(seat_screen(seat), "Nothing like that"));
}

static void a_burst_shows_at_once_while_paused_and_is_then_stolen_apart(void **state)
{
    Seat *seat = *state = seat_for_text(ONE_TASK "at 0 set procs 4\n", false);
    seat_wait(seat, 2 * SECOND);
    seat_press(seat, "Space");
    const Nanos paused_at = view(seat)->now;
    seat_press(seat, "g");
    assert_int_equal(model(seat)->ps[0].local.length, 100);
    assert_int_equal(view(seat)->now, paused_at);
    seat_press(seat, "Space");
    seat_wait(seat, 8 * SECOND);
    for (int32_t p = 1; p < 4; p++)
        assert_true(model(seat)->ps[p].loot > 0);
}

static void a_steal_is_dwelt_on_while_its_goroutines_travel(void **state)
{
    Seat *seat = *state = seat_for_text(WORKERS, false);
    while (model(seat)->totals.steals == 0)
        seat_wait(seat, 10 * MILLISECOND);
    const Nanos stolen_at = view(seat)->now;
    seat_wait(seat, 500 * MILLISECOND);
    assert_int_equal(view(seat)->spotlight.note.event.kind, EV_STEAL);
    assert_in_range(view(seat)->spotlight.progress, 300, 700);
    assert_int_equal(view(seat)->now, stolen_at);
    assert_int_equal(model(seat)->totals.steals, 1);
}

static void a_die_that_never_passes_is_hurried_over(void **state)
{
    Seat *seat = *state = seat_for_text("set dice on\nset dc 21\nset preempt off\n" WORKERS, false);
    seat_wait(seat, 20 * SECOND);
    assert_true(model(seat)->ended);
    assert_true(model(seat)->totals.dice.failed > 100);
}

static void pace_off_never_dwells(void **state)
{
    Seat *seat = *state =
        seat_for_text("set pace off\nset dice on\nat 0 say Hello\n" WORKERS, false);
    seat_wait(seat, SECOND);
    assert_int_equal(view(seat)->now, 20 * MILLISECOND);
}

static void before_holds_the_screen_just_ahead_of_its_event(void **state)
{
    Seat *seat = *state = seat_for_text(
        WORKERS "before steal 1 ask Will P{p} steal?\nwhen steal 1 say It took {count}.\n", false);
    seat_wait(seat, 60 * SECOND);
    assert_string_equal(view(seat)->caption, "Will P1 steal?");
    assert_int_equal(model(seat)->totals.steals, 0);
    seat_press(seat, "PageDown");
    assert_string_equal(view(seat)->caption, "It took 10.");
    assert_int_equal(model(seat)->totals.steals, 1);
}

static void captions_that_fire_together_are_each_read_in_turn(void **state)
{
    Seat *seat = *state = seat_for_text(ONE_TASK "at 0 say One\nat 0 say Two\n", false);
    assert_string_equal(view(seat)->caption, "One");
    seat_wait(seat, 1200 * MILLISECOND);
    assert_string_equal(view(seat)->caption, "Two");
}

static void a_caption_after_a_burst_sees_the_burst(void **state)
{
    Seat *seat = *state = seat_for_text("at 1ms say Before: {goroutines.created}\nat 1ms burst 7\n"
                                        "at 1ms ask After: {goroutines.created}\n",
                                        false);
    seat_wait(seat, 100 * MILLISECOND);
    assert_string_equal(view(seat)->caption, "Before: 0");
    seat_wait(seat, 10 * SECOND);
    assert_string_equal(view(seat)->caption, "After: 7");
}

static void parts_follow_each_other_and_restart_goes_back_to_the_first(void **state)
{
    Seat *seat = *state =
        seat_for_text(ONE_TASK "part a\npart b\nwhen end say {a.elapsed}\n", false);
    seat_wait(seat, 30 * SECOND);
    assert_string_equal(model(seat)->part, "b");
    assert_string_equal(view(seat)->caption, "100ms");
    assert_true(player_is_finished(seat->player));
    seat_press(seat, "r");
    assert_string_equal(model(seat)->part, "a");
    assert_string_equal(view(seat)->caption, "");
}

static void a_restart_keeps_what_the_user_set(void **state)
{
    Seat *seat = *state = seat_for_text(WORKERS, false);
    seat_do(seat, "set dc 17");
    seat_do(seat, "speed 1/7");
    seat_press(seat, "r");
    assert_int_equal(model(seat)->settings.dc, 17);
    assert_int_equal(view(seat)->speed, SECOND / 7);
}

static void a_burst_starts_an_ended_run_again(void **state)
{
    Seat *seat = *state = seat_for_text(ONE_TASK, false);
    seat_wait(seat, 10 * SECOND);
    assert_int_equal(view(seat)->play, PLAY_ENDED);
    assert_int_equal(player_update(seat->player, seat->wall), NEVER);
    seat_do(seat, "burst 3");
    assert_int_equal(view(seat)->play, PLAY_RUNNING);
    seat_wait(seat, 10 * SECOND);
    assert_int_equal(view(seat)->play, PLAY_ENDED);
    assert_int_equal(model(seat)->totals.finished, 4);
}

static void manual_dice_wait_for_the_typed_number(void **state)
{
    Seat *seat = *state = seat_for_text("set dice manual\n" WORKERS, false);
    seat_wait(seat, 10 * SECOND);
    assert_true(model(seat)->awaiting_roll);
    assert_true(view(seat)->now < MILLISECOND);
    seat_type(seat, "17\n");
    seat_wait(seat, 10 * SECOND);
    assert_int_equal(model(seat)->totals.dice.faces[16], 1);
    assert_int_equal(model(seat)->totals.steals, 1);
}

static void a_throw_that_a_question_holds_up_is_not_asked_for_again(void **state)
{
    Seat *seat = *state =
        seat_for_text("set dice manual\n" WORKERS "before roll 1 ask Well?\n", false);
    seat_wait(seat, 10 * SECOND);
    assert_non_null(strstr(seat_screen(seat), "Throw a d20!"));
    seat_type(seat, "7\n");
    seat_wait(seat, SECOND);
    assert_non_null(strstr(seat_screen(seat), "Well?"));
    assert_null(strstr(seat_screen(seat), "Throw a d20!"));
    seat_press(seat, "Enter");
    seat_wait(seat, 10 * SECOND);
    assert_int_equal(model(seat)->totals.dice.faces[6], 1);
}

static void one_of_two_throws_leaves_the_other_wanted(void **state)
{
    Seat *seat = *state = seat_for_text("set dice manual\nset advantage on\n" WORKERS, false);
    seat_wait(seat, 10 * SECOND);
    seat_type(seat, "7\n");
    seat_wait(seat, SECOND);
    assert_non_null(strstr(seat_screen(seat), "Throw a d20!"));
}

static void while_paused_each_click_brings_the_next_caption_across_parts(void **state)
{
    static const char *const captions[] = {"One.", "Why?", "Two.", "Over."};
    Seat *seat = *state = seat_for_text(ONE_TASK "part a\nat 5ms say One.\nwhen end ask Why?\n"
                                                 "part b\nat 5ms say Two.\nwhen end say Over.\n",
                                        true);
    for (size_t i = 0; i < COUNT_OF(captions); i++) {
        seat_press(seat, "PageDown");
        seat_wait(seat, 10 * SECOND);
        assert_string_equal(view(seat)->caption, captions[i]);
    }
    assert_non_null(strstr(seat_screen(seat), " b 2/2"));
}

static void only_a_question_is_marked_as_one(void **state)
{
    Seat *seat = *state =
        seat_for_text(ONE_TASK "at 1ms ask It is so.\nat 2ms ask Is it so?\n", false);
    seat_wait(seat, SECOND);
    assert_non_null(strstr(seat_screen(seat), "▌ It is so."));
    seat_press(seat, "Enter");
    seat_wait(seat, SECOND);
    assert_non_null(strstr(seat_screen(seat), "? Is it so?"));
}

static void a_cue_leaves_a_view_to_whoever_has_just_chosen_it(void **state)
{
    Seat *seat = *state =
        seat_for_text("set procs 1\nset preempt off\nfunc main\ncpu 2s\nend\n"
                      "at 50ms ask So?\nat 100ms view stats\nat 600ms view timeline\n",
                      false);
    seat_press(seat, "2");
    seat_wait(seat, 5 * SECOND);
    seat_press(seat, "Enter");
    seat_wait(seat, 5 * SECOND);
    assert_int_equal(view(seat)->view, VIEW_DICE);
    seat_wait(seat, 30 * SECOND);
    assert_int_equal(view(seat)->view, VIEW_TIMELINE);
}

static void floods_are_summed_up(void **state)
{
    Seat *seat = *state = seat_for_text("set procs 1\nset pace off\nfunc w\ncpu 1ms\nend\n"
                                        "func main\ngo w x2000\nwait\nend\n",
                                        false);
    seat_wait(seat, 100 * MILLISECOND);
    assert_int_equal(model(seat)->totals.spills, 14);
    assert_non_null(strstr(seat_screen(seat), "spilled 14 times: 1,806 Gs went"));
    seat_wait(seat, 30 * SECOND);
    assert_non_null(strstr(seat_screen(seat), "routine steps since"));
    seat_free(seat);

    seat = *state = seat_for_text("set procs 1\nset pace off\nfunc main\nrepeat 30\nprint x\nend\n"
                                  "cpu 1s\nend\n",
                                  false);
    seat_wait(seat, 100 * MILLISECOND);
    assert_non_null(strstr(seat_screen(seat), "ms: 30 prints."));
}

static void the_prompt_completes_remembers_and_shows_errors_in_place(void **state)
{
    Seat *seat = *state = seat_for_text(WORKERS, true);
    seat_type(seat, ":bur");
    seat_press(seat, "Tab");
    seat_type(seat, "5\n");
    assert_false(view(seat)->prompt.open);
    assert_int_equal(model(seat)->fired[EV_BURST], 1);

    seat_type(seat, ":brust 5\n");
    assert_string_equal(view(seat)->prompt.line, "brust 5");
    assert_non_null(strstr(seat_screen(seat), "did you mean 'burst'?"));
    seat_press(seat, "C-u");
    seat_type(seat, "block M99\n");
    assert_non_null(strstr(view(seat)->prompt.error, "no M99"));

    for (int32_t i = 0; i < 3; i++)
        seat_press(seat, "Up");
    assert_string_equal(view(seat)->prompt.line, "burst 5");
}

static void the_prompt_edits_by_character_and_never_overflows(void **state)
{
    Seat *seat = *state = seat_for_text(WORKERS, true);
    seat_type(seat, ":say ");
    player_paste(seat->player, "αβγ");
    seat_press(seat, "Left");
    seat_press(seat, "Backspace");
    assert_string_equal(view(seat)->prompt.line, "say αγ");
    for (int32_t i = 0; i < MAX_TEXT; i++)
        seat_press(seat, "é");
    assert_in_range(strlen(view(seat)->prompt.line), MAX_TEXT - 3, MAX_TEXT - 1);
}

static void a_clickers_other_buttons_change_nothing(void **state)
{
    static const char *const keys[] = {".", "b", "B", "F5", "Escape"};
    Seat *seat = *state = seat_for_text(WORKERS "at 1ms ask Well?\n", false);
    seat_wait(seat, 30 * SECOND);
    char *before = strdup(seat_screen(seat));
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        seat_press(seat, keys[i]);
    assert_string_equal(seat_screen(seat), before);
    free(before);
}

static void a_greeting_holds_nothing_up_and_goes_at_the_first_key(void **state)
{
    Seat *seat = *state =
        seat_for_source(seat_source(ONE_TASK, NULL), (PlayerOptions){.greet = true});
    seat_wait(seat, SECOND);
    assert_int_equal(view(seat)->now, 20 * MILLISECOND);
    assert_non_null(strstr(seat_screen(seat), "G is a goroutine"));
    seat_press(seat, "Down");
    assert_null(strstr(seat_screen(seat), "G is a goroutine"));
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
        Seat *seat = seat_for_lesson("demo", seed);
        seat_wait(seat, 20 * SECOND);
        const Totals *totals = &model(seat)->totals;
        if (series_peak(&model(seat)->ps[0].queue, 0, NEVER) == 0 || totals->steals == 0 ||
            totals->dice.rolls == 0 || totals->preemptions == 0 || totals->handoffs == 0)
            fail_msg("seed %lld:\n%s", (long long)seed, seat_screen(seat));
        seat_free(seat);
    }
}

int main(void)
{
#define SEATED(test) cmocka_unit_test_teardown(test, leave)
    const struct CMUnitTest tests[] = {
        SEATED(engine_time_is_wall_time_times_the_speed),
        SEATED(pause_freezes_the_whole_screen_and_needs_no_update),
        SEATED(a_step_shows_one_more_event),
        SEATED(step_with_a_kind_stops_on_the_next_of_it),
        SEATED(a_step_towards_what_never_comes_gives_up),
        SEATED(a_burst_shows_at_once_while_paused_and_is_then_stolen_apart),
        SEATED(a_huge_burst_gives_the_keys_back_before_it_has_all_arrived),
        SEATED(a_steal_is_dwelt_on_while_its_goroutines_travel),
        SEATED(a_die_that_never_passes_is_hurried_over),
        SEATED(pace_off_never_dwells),
        SEATED(before_holds_the_screen_just_ahead_of_its_event),
        SEATED(captions_that_fire_together_are_each_read_in_turn),
        SEATED(a_caption_after_a_burst_sees_the_burst),
        SEATED(parts_follow_each_other_and_restart_goes_back_to_the_first),
        SEATED(a_restart_keeps_what_the_user_set),
        SEATED(a_burst_starts_an_ended_run_again),
        SEATED(manual_dice_wait_for_the_typed_number),
        SEATED(a_throw_that_a_question_holds_up_is_not_asked_for_again),
        SEATED(one_of_two_throws_leaves_the_other_wanted),
        SEATED(while_paused_each_click_brings_the_next_caption_across_parts),
        SEATED(only_a_question_is_marked_as_one),
        SEATED(a_cue_leaves_a_view_to_whoever_has_just_chosen_it),
        SEATED(floods_are_summed_up),
        SEATED(the_prompt_completes_remembers_and_shows_errors_in_place),
        SEATED(the_prompt_edits_by_character_and_never_overflows),
        SEATED(a_clickers_other_buttons_change_nothing),
        SEATED(a_greeting_holds_nothing_up_and_goes_at_the_first_key),
        cmocka_unit_test(real_threads_are_hurried_gently_at_first_and_never_slowed),
        cmocka_unit_test(the_demo_shows_all_five_streams_within_twenty_seconds),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
