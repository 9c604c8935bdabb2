/* What the dice, stats, goroutines and source views say, and what their keys and the panels' do. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "engine/model/life.h"
#include "tests/support/screen.h"
#include "tests/support/seat.h"
#include "tests/views/scenarios.h"
#include "views/dice/dice.h"
#include "views/goroutines/rows.h"
#include "views/setting_steps.h"

static void assert_holds(const char *screen, const char *text)
{
    if (!strstr(screen, text))
        fail_msg("no '%s' in:\n%s", text, screen);
}

static void assert_same_row(const Screen *screen, const char *one, const char *other)
{
    assert_holds(screen->text, one);
    assert_holds(screen->text, other);
    assert_int_equal(screen_find(screen, one).y, screen_find(screen, other).y);
}

static void click(Seat *seat, const char *text)
{
    const char *screen = seat_screen(seat);
    assert_holds(screen, text);
    const char *found = strstr(screen, text);
    const char *line = screen;
    int32_t y = 0;
    for (; strchr(line, '\n') < found; y++)
        line = strchr(line, '\n') + 1;
    const char *action = grid_action_at(&seat->grid, text_width_between(line, found), y);
    assert_non_null(action);
    player_act(seat->player, action);
    seat_wait(seat, 0);
}

static const Settings *settings_of(const Seat *seat)
{
    return &player_model(seat->player)->settings;
}

static void a_tumbling_die_is_in_no_tally(void **state)
{
    (void)state;
    Screen *screen = screen_open("set dice on\nset fumble on\nset crit on\n" MIXED_RUN);
    const Scene scene = {.grid = &screen->grid, .model = screen->model, .state = &screen->state};
    for (int32_t i = 0; i < 200; i++) {
        const DiceTally before = screen->model->totals.dice;
        screen_run_until(screen, EV_ROLL);
        screen->state.spotlight.progress = DIE_LANDS - 1;
        const DiceTally shown = dice_tally(&scene, NO_ID);
        assert_memory_equal(shown.faces, before.faces, sizeof shown.faces);
        assert_int_equal(shown.failed, before.failed);
        assert_int_equal(shown.searches, before.searches);
        assert_int_equal(shown.searches_passed, before.searches_passed);
        screen->state.spotlight.progress = DIE_LANDS;
        assert_int_equal(dice_tally(&scene, NO_ID).rolls, before.rolls + 1);
    }
    screen_close(screen);
}

/* The row of the fair line over a face, before any roll. */
static int32_t fair_line_row(const Screen *screen, const char *label)
{
    const Rect axis = screen_find(screen, label);
    int32_t y = axis.y - 1;
    while (y > 0 && grid_at(&screen->grid, axis.x, y)->character == ' ')
        y--;
    return y;
}

static void the_odds_and_the_fair_line_follow_the_rules(void **state)
{
    (void)state;
    static const struct {
        const char *rule, *roll, *search;
        int32_t slope;
    } cases[] = {{"set advantage off", " 50%", "93.8%", 0},
                 {"set advantage on", " 75%", "99.6%", 1},
                 {"set advantage against", " 25%", "68.4%", -1}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Screen *screen = screen_open("set dice on\nset procs 1\nfunc main\ncpu 1s\nend\n");
        screen_command(screen, cases[i].rule);
        screen_run_to(screen, MILLISECOND);
        screen_command(screen, "view dice");
        screen_draw(screen, 120, 36);
        assert_same_row(screen, "one roll", cases[i].roll);
        assert_same_row(screen, "4-pass search", cases[i].search);
        const int32_t rise = fair_line_row(screen, "2  3  4") - fair_line_row(screen, "19 20");
        assert_int_equal((rise > 0) - (rise < 0), cases[i].slope);
        screen_close(screen);
    }
}

static void single_keys_change_the_rules_of_the_dice(void **state)
{
    (void)state;
    Seat *seat = seat_for_text(MIXED_RUN, true);
    seat_type(seat, "2");
    click(seat, "Press d");
    seat_press(seat, "Right");
    seat_type(seat, "cfaa]");
    assert_int_equal(settings_of(seat)->dice, DICE_ON);
    assert_int_equal(settings_of(seat)->dc, 12);
    assert_true(settings_of(seat)->crit && settings_of(seat)->fumble);
    assert_int_equal(settings_of(seat)->advantage, ADVANTAGE_AGAINST);
    assert_int_equal(settings_of(seat)->roll_cost, 200 * MICROSECOND);
    for (int32_t i = 0; i < 10; i++)
        seat_press(seat, "Right");
    assert_holds(seat_screen(seat), "dc goes no higher than 21");
    seat_free(seat);
}

static void a_throw_by_hand_is_typed_or_clicked(void **state)
{
    (void)state;
    Seat *seat = seat_for_text(STEAL_RUN, true);
    seat_type(seat, "2y");
    seat_press(seat, "Space");
    seat_wait(seat, 10 * SECOND);
    assert_holds(seat_screen(seat), "Type 1 to 20, then enter.");
    seat_type(seat, "3");
    seat_press(seat, "Enter");
    seat_wait(seat, 10 * SECOND);
    click(seat, "18  20");
    seat_wait(seat, 10 * SECOND);
    const DiceTally *tally = &player_model(seat->player)->totals.dice;
    assert_int_equal(tally->faces[3 - 1], 1);
    assert_int_equal(tally->faces[18 - 1], 1);
    seat_free(seat);
}

static void every_knob_turns_through_values_that_parse_and_past_its_default(void **state)
{
    (void)state;
    for (SettingId id = 0; id < SETTING_COUNT; id++) {
        const SettingInfo *info = setting_info(id);
        Model *model = model_new(MODEL_FULL);
        ViewState view = view_initial();
        bool met_default = false;
        for (int64_t value = info->min; !info->fixed;) {
            met_default |= value == info->initial;
            settings_put(&model->settings, id, value);
            view.speed = model->settings.speed;
            view.pace = model->settings.pace;
            char line[MAX_TEXT];
            Text text = TEXT_IN(line);
            Problem problem;
            Command command;
            if (!knob_turn(&view, model, id, TURN_UP, &text, &problem))
                break;
            assert_true(command_parse(line, NULL, &command, &problem));
            assert_true(command.value > value);
            value = command.value;
        }
        assert_int_equal(met_default, !info->fixed);
        model_free(model);
    }
}

static void the_settings_panel_changes_a_run_by_keys_and_clicks(void **state)
{
    (void)state;
    Seat *seat = seat_for_text(MIXED_RUN, true);
    seat_type(seat, "s");
    assert_holds(seat_screen(seat), "all as in Go");
    seat_press(seat, "Right");
    assert_int_equal(player_view(seat->player)->speed, SECOND / 20);
    click(seat, "cooperative");
    assert_int_equal(settings_of(seat)->preempt, PREEMPT_COOPERATIVE);
    assert_holds(seat_screen(seat), "◆ Go: async");
    assert_holds(seat_screen(seat), setting_info(SETTING_PREEMPT)->help);
    seat_press(seat, "Backspace");
    assert_int_equal(settings_of(seat)->preempt, PREEMPT_ASYNC);
    seat_press(seat, "Left");
    assert_int_equal(settings_of(seat)->preempt, PREEMPT_OFF);

    click(seat, "procs");
    seat_press(seat, "Enter");
    seat_type(seat, "7");
    seat_press(seat, "Enter");
    assert_int_equal(settings_of(seat)->procs, 7);
    seat_do(seat, "select 99");
    seat_press(seat, "Right");
    assert_holds(seat_screen(seat), "seed is fixed for a run");
    seat_free(seat);
}

static void the_picker_opens_a_lesson_and_the_prompt_completes_its_name(void **state)
{
    (void)state;
    Seat *seat = seat_for_text(MIXED_RUN, true);
    seat_type(seat, ":open sysc");
    seat_press(seat, "Tab");
    assert_holds(player_view(seat->player)->prompt.line, "open syscall");
    seat_press(seat, "Escape");
    seat_type(seat, "l");
    click(seat, "syscall ");
    assert_int_equal(player_view(seat->player)->overlay, OVERLAY_NONE);
    seat_wait(seat, SECOND);
    assert_string_equal(player_model(seat->player)->scenario, "syscall");
    seat_free(seat);
}

static void a_selected_goroutine_keeps_its_row_and_its_name_when_it_finishes(void **state)
{
    (void)state;
    Screen *screen = screen_open(MIXED_RUN);
    screen_run_to(screen, MILLISECOND);
    screen_command(screen, "follow loop#1");
    screen_draw(screen, 80, 24);
    const int32_t row = screen_find(screen, "›G3").y;
    while (model_g(screen->model, 3))
        screen_run_until(screen, EV_EXIT);
    screen_draw(screen, 80, 24);
    assert_int_equal(screen_find(screen, "›G3").y, row);
    assert_holds(screen->text, "It finished at");

    screen_run_to(screen, 10 * SECOND);
    Note note;
    assert_int_equal(model_life(screen->model, 3, &note, 1), 0);
    screen_draw(screen, 80, 24);
    assert_int_equal(screen_find(screen, "›G3").y, row);
    assert_holds(screen->text, "G3 loop#1");
    screen_close(screen);
}

static void a_life_story_says_why_it_waits_and_where_the_time_went(void **state)
{
    (void)state;
    Screen *screen = screen_open("set procs 1\nset preempt off\nset runnext off\n"
                                 "func w\ncpu 10ms\nend\nfunc main\ngo w x4\nwait\nend\n");
    screen_run_to(screen, 4 * MILLISECOND);
    screen_command(screen, "follow w#4");
    screen_draw(screen, 200, 30);
    assert_holds(screen->text, "in P0's queue, behind 2 others. G2 has had P0 for 3.99ms.");
    screen_run_to(screen, SECOND);
    screen_command(screen, "follow w#3");
    screen_draw(screen, 200, 30);
    assert_holds(screen->text, "after a life of 30ms");
    assert_same_row(screen, "running 10ms", "runnable 20ms");
    screen_close(screen);
}

static void a_sleep_that_no_p_has_noticed_counts_as_runnable(void **state)
{
    (void)state;
    Screen *screen = screen_open("set procs 1\nset preempt off\nfunc hog\nspin 50ms\nend\n"
                                 "func main\ngo hog\nsleep 10ms\nend\n");
    screen_run_to(screen, SECOND);
    screen_command(screen, "follow G1");
    screen_draw(screen, 200, 30);
    assert_same_row(screen, "waiting 10ms", "runnable 40ms");
    screen_close(screen);
}

static void the_list_sorts_and_filters(void **state)
{
    (void)state;
    Screen *screen = screen_open(DICE_RUN);
    screen_run_to(screen, 5 * MILLISECOND);
    screen_command(screen, "view goroutines");
    screen_command(screen, "sort state");
    screen_command(screen, "select next");
    assert_int_equal(model_g(screen->model, screen->state.selected.id)->place, G_RUNNING);
    screen_command(screen, "select none");
    screen_command(screen, "filter WORK running");
    char count[MAX_NAME];
    (void)snprintf(count, sizeof count, " %d match", screen->model->running);
    assert_holds(screen_draw(screen, 120, 36), count);
    assert_null(strstr(screen->text, "queued on"));
    screen_close(screen);
}

static void a_crowd_is_sampled_from_every_queue_and_the_screen_says_so(void **state)
{
    (void)state;
    Screen *screen = screen_open("set procs 1\nfunc main\n spin 1s\nend\n");
    screen->state.source_text = screen->scenario->text;
    screen_command(screen, "burst 100000 on global");
    screen_command(screen, "burst 5 on P0");
    screen_run_to(screen, MILLISECOND);
    screen_command(screen, "follow G70000");
    Census census;
    census_take(&census, screen->model, &screen->state);
    int32_t on_p0 = 0;
    for (int32_t i = 0; i < census.count; i++)
        on_p0 += census.gs[i]->place != G_GLOBAL;
    assert_int_equal(on_p0, 6);
    assert_int_equal(census.count, CENSUS_MOST + 1);
    assert_holds(screen_draw(screen, 200, 30), "filtered over only 2,049");
    assert_holds(screen->text, "›G70000");
    screen_command(screen, "view source");
    assert_holds(screen_draw(screen, 80, 24), "2,049 of 100,006 Gs");
    screen_close(screen);
}

static void each_goroutine_sits_on_its_line_and_the_pane_hides_the_answers(void **state)
{
    (void)state;
    Screen *screen = screen_open("chan jobs\nfunc w\n recv jobs\nend\nfunc main\n go w x2\n"
                                 " cpu 9ms\nend\nwhen end say The answer\n");
    screen->state.source_text = screen->scenario->text;
    screen_run_to(screen, 5 * MILLISECOND);
    assert_holds(screen_draw(screen, 160, 36), "cpu 9ms");
    assert_null(strstr(screen->text, "The answer"));
    screen_command(screen, "view source");
    screen_draw(screen, 80, 24);
    assert_same_row(screen, "recv jobs", "waiting G2 G3");
    assert_same_row(screen, "cpu 9ms", "running G1");
    screen_close(screen);
}

static void the_stats_give_the_waits_and_the_utilisation(void **state)
{
    (void)state;
    Screen *screen = screen_open("set procs 2\nset steal none\nset preempt off\n"
                                 "func w\ncpu 10ms\nend\nfunc main\ngo w x5\nwait\nend\n");
    screen_run_to(screen, SECOND);
    screen_command(screen, "view stats");
    screen_draw(screen, 80, 24);
    assert_holds(screen->text, "5    20ms    40ms    40ms");
    assert_same_row(screen, "›P0", "100%");
    assert_holds(screen->text, "mean 50%");
    screen_close(screen);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tumbling_die_is_in_no_tally),
        cmocka_unit_test(the_odds_and_the_fair_line_follow_the_rules),
        cmocka_unit_test(single_keys_change_the_rules_of_the_dice),
        cmocka_unit_test(a_throw_by_hand_is_typed_or_clicked),
        cmocka_unit_test(every_knob_turns_through_values_that_parse_and_past_its_default),
        cmocka_unit_test(the_settings_panel_changes_a_run_by_keys_and_clicks),
        cmocka_unit_test(the_picker_opens_a_lesson_and_the_prompt_completes_its_name),
        cmocka_unit_test(a_selected_goroutine_keeps_its_row_and_its_name_when_it_finishes),
        cmocka_unit_test(a_life_story_says_why_it_waits_and_where_the_time_went),
        cmocka_unit_test(a_sleep_that_no_p_has_noticed_counts_as_runnable),
        cmocka_unit_test(the_list_sorts_and_filters),
        cmocka_unit_test(a_crowd_is_sampled_from_every_queue_and_the_screen_says_so),
        cmocka_unit_test(each_goroutine_sits_on_its_line_and_the_pane_hides_the_answers),
        cmocka_unit_test(the_stats_give_the_waits_and_the_utilisation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
