/* What the dice, stats, goroutines and source views say, and what their keys and the panels' do. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "engine/model/life.h"
#include "tests/support/driver.h"
#include "tests/support/view_test.h"
#include "tests/views/scenarios.h"
#include "views/dice/dice.h"
#include "views/goroutines/rows.h"
#include "views/setting_steps.h"

static void assert_holds(const char *screen, const char *text)
{
    if (!strstr(screen, text))
        fail_msg("no '%s' in:\n%s", text, screen);
}

static void assert_same_row(const ViewTest *screen, const char *one, const char *other)
{
    assert_holds(screen->text, one);
    assert_holds(screen->text, other);
    assert_int_equal(view_test_find(screen, one).y, view_test_find(screen, other).y);
}

static void click(Driver *driver, const char *text)
{
    const char *screen = driver_screen(driver);
    assert_holds(screen, text);
    const char *found = strstr(screen, text);
    const char *line = screen;
    int32_t y = 0;
    for (; strchr(line, '\n') < found; y++)
        line = strchr(line, '\n') + 1;
    const char *action = grid_action_at(&driver->grid, text_width_between(line, found), y);
    assert_non_null(action);
    screen_click(driver->player, action);
    driver_wait(driver, 0);
}

static const Settings *settings_of(const Driver *driver)
{
    return &screen_source(driver->player)->model->settings;
}

static void a_tumbling_die_is_in_no_tally(void **state)
{
    (void)state;
    ViewTest *screen = view_test_open("set dice on\nset fumble on\nset crit on\n" MIXED_RUN);
    const Scene scene = {.grid = &screen->grid, .model = screen->model, .state = &screen->state};
    for (int32_t i = 0; i < 200; i++) {
        const DiceTally before = screen->model->totals.dice;
        view_test_run_until(screen, EV_ROLL);
        screen->state.spotlight.progress = DIE_LANDS - 1;
        const DiceTally shown = dice_tally(&scene, NO_ID);
        assert_memory_equal(shown.faces, before.faces, sizeof shown.faces);
        assert_int_equal(shown.failed, before.failed);
        assert_int_equal(shown.searches, before.searches);
        assert_int_equal(shown.searches_passed, before.searches_passed);
        screen->state.spotlight.progress = DIE_LANDS;
        assert_int_equal(dice_tally(&scene, NO_ID).rolls, before.rolls + 1);
    }
    view_test_close(screen);
}

/* The top of the shading over a face, before any roll. */
static int32_t fair_line_row(const ViewTest *screen, const char *label)
{
    const Rect axis = view_test_find(screen, label);
    assert_false(rect_is_empty(axis));
    int32_t y = axis.y;
    while (grid_at(&screen->grid, axis.x, y - 1)->character == L'░')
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
        ViewTest *screen = view_test_open("set dice on\nset procs 1\nfunc main\ncpu 1s\nend\n");
        view_test_command(screen, cases[i].rule);
        view_test_run_to(screen, MILLISECOND);
        view_test_command(screen, "view dice");
        view_test_draw(screen, 120, 36);
        assert_same_row(screen, "one roll", cases[i].roll);
        assert_same_row(screen, "4-pass search", cases[i].search);
        const int32_t rise = fair_line_row(screen, "2  3  4") - fair_line_row(screen, "19 20");
        assert_int_equal((rise > 0) - (rise < 0), cases[i].slope);
        view_test_close(screen);
    }
}

static void single_keys_change_the_rules_of_the_dice(void **state)
{
    (void)state;
    Driver *driver = driver_for_text(MIXED_RUN, true);
    driver_type(driver, "2");
    click(driver, "Press d");
    driver_press(driver, "Right");
    driver_type(driver, "cfaa]");
    assert_int_equal(settings_of(driver)->dice, DICE_ON);
    assert_int_equal(settings_of(driver)->dc, 12);
    assert_true(settings_of(driver)->crit && settings_of(driver)->fumble);
    assert_int_equal(settings_of(driver)->advantage, ADVANTAGE_AGAINST);
    assert_int_equal(settings_of(driver)->roll_cost, 200 * MICROSECOND);
    for (int32_t i = 0; i < 10; i++)
        driver_press(driver, "Right");
    assert_holds(driver_screen(driver), "dc goes no higher than 21");
    driver_free(driver);
}

static void a_throw_by_hand_is_typed_or_clicked(void **state)
{
    (void)state;
    Driver *driver = driver_for_text(STEAL_RUN, true);
    driver_type(driver, "2y");
    driver_press(driver, "Space");
    driver_wait(driver, 10 * SECOND);
    assert_holds(driver_screen(driver), "needs 11");
    driver_type(driver, "3");
    driver_press(driver, "Enter");
    driver_wait(driver, 10 * SECOND);
    click(driver, "18  20");
    driver_wait(driver, 10 * SECOND);
    const DiceTally *tally = &screen_source(driver->player)->model->totals.dice;
    assert_int_equal(tally->faces[3 - 1], 1);
    assert_int_equal(tally->faces[18 - 1], 1);
    driver_free(driver);
}

static void every_setting_steps_through_values_that_parse_and_past_its_default(void **state)
{
    (void)state;
    for (SettingId id = 0; id < SETTING_COUNT; id++) {
        const SettingInfo *info = setting_info(id);
        Model *model = model_new(MODEL_FULL);
        ViewState view = view_initial();
        bool met_default = false;
        for (int64_t value = info->no_limit ? 0 : info->min; !info->fixed;) {
            met_default |= value == info->initial;
            settings_put(&model->settings, id, value);
            view.speed = model->settings.speed;
            view.pace = model->settings.pace;
            char line[MAX_TEXT];
            Text text = TEXT_IN(line);
            Problem problem;
            Command command;
            if (!setting_step(&view, model, id, STEP_UP, &text, &problem))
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
    Driver *driver = driver_for_text(MIXED_RUN, true);
    driver_type(driver, "s");
    assert_holds(driver_screen(driver), "every rule is Go's");
    driver_press(driver, "Right");
    assert_int_equal(driver->player->state->view.speed, SECOND / 20);
    click(driver, "cooperative");
    assert_int_equal(settings_of(driver)->preempt, PREEMPT_COOPERATIVE);
    assert_holds(driver_screen(driver), "◆ ○ async (Go) ● cooperative");
    assert_holds(driver_screen(driver), setting_info(SETTING_PREEMPT)->help);
    driver_press(driver, "Backspace");
    assert_int_equal(settings_of(driver)->preempt, PREEMPT_ASYNC);
    driver_press(driver, "Left");
    assert_int_equal(settings_of(driver)->preempt, PREEMPT_OFF);

    driver_type(driver, "kkkkkk"); /* at 80x24 the first group has scrolled away */
    click(driver, "procs");
    driver_press(driver, "Enter");
    driver_type(driver, "7");
    driver_press(driver, "Enter");
    assert_int_equal(settings_of(driver)->procs, 7);
    driver_do(driver, "select 99");
    driver_press(driver, "Right");
    assert_holds(driver_screen(driver), "seed is fixed for a run");
    driver_free(driver);
}

static void the_picker_opens_a_lesson_and_the_prompt_completes_its_name(void **state)
{
    (void)state;
    Driver *driver = driver_for_text(MIXED_RUN, true);
    driver_type(driver, ":open sysc");
    driver_press(driver, "Tab");
    assert_holds(driver->player->state->view.prompt.line, "open syscall");
    driver_press(driver, "Escape");
    driver_type(driver, "l");
    click(driver, "textbook ");
    assert_int_equal(driver->player->state->view.overlay, OVERLAY_NONE);
    driver_wait(driver, SECOND);
    assert_string_equal(screen_source(driver->player)->model->scenario, "textbook");
    driver_free(driver);
}

static void a_selected_goroutine_keeps_its_row_and_its_name_when_it_finishes(void **state)
{
    (void)state;
    ViewTest *screen = view_test_open(MIXED_RUN);
    view_test_run_to(screen, MILLISECOND);
    view_test_command(screen, "follow loop#1");
    view_test_draw(screen, 80, 24);
    const int32_t row = view_test_find(screen, "›G3").y;
    while (model_g(screen->model, 3))
        view_test_run_until(screen, EV_EXIT);
    view_test_draw(screen, 80, 24);
    assert_int_equal(view_test_find(screen, "›G3").y, row);
    assert_holds(screen->text, "It finished at");

    view_test_run_to(screen, 10 * SECOND);
    Note note;
    assert_int_equal(model_life(screen->model, 3, &note, 1), 0);
    view_test_draw(screen, 80, 24);
    assert_int_equal(view_test_find(screen, "›G3").y, row);
    assert_holds(screen->text, "G3 loop#1");
    view_test_close(screen);
}

static void a_life_story_says_why_it_waits_and_where_the_time_went(void **state)
{
    (void)state;
    ViewTest *screen = view_test_open("set procs 1\nset preempt off\nset runnext off\n"
                                      "func w\ncpu 10ms\nend\nfunc main\ngo w x4\nwait\nend\n");
    view_test_run_to(screen, 4 * MILLISECOND);
    view_test_command(screen, "follow w#4");
    view_test_draw(screen, 200, 30);
    assert_holds(screen->text, "in P0's queue, behind 2 others. G2 has had P0 for 3.99ms.");
    view_test_run_to(screen, SECOND);
    view_test_command(screen, "follow w#3");
    view_test_draw(screen, 200, 30);
    assert_holds(screen->text, "after a life of 30ms");
    assert_same_row(screen, "running 10ms", "runnable 20ms");
    view_test_close(screen);
}

static void a_sleep_that_no_p_has_noticed_counts_as_runnable(void **state)
{
    (void)state;
    ViewTest *screen = view_test_open("set procs 1\nset preempt off\nfunc hog\nspin 50ms\nend\n"
                                      "func main\ngo hog\nsleep 10ms\nend\n");
    view_test_run_to(screen, SECOND);
    view_test_command(screen, "follow G1");
    view_test_draw(screen, 200, 30);
    assert_same_row(screen, "waiting 10ms", "runnable 40ms");
    view_test_close(screen);
}

static void the_list_sorts_and_filters(void **state)
{
    (void)state;
    ViewTest *screen = view_test_open(DICE_RUN);
    view_test_run_to(screen, 5 * MILLISECOND);
    view_test_command(screen, "view goroutines");
    view_test_command(screen, "sort state");
    view_test_command(screen, "select next");
    assert_int_equal(model_g(screen->model, screen->state.selected.id)->place, G_RUNNING);
    view_test_command(screen, "select none");
    view_test_command(screen, "filter WORK running");
    char count[MAX_NAME];
    (void)snprintf(count, sizeof count, " %d match", screen->model->running);
    assert_holds(view_test_draw(screen, 120, 36), count);
    assert_null(strstr(screen->text, "queued on"));
    view_test_close(screen);
}

static void a_crowd_is_sampled_from_every_queue_and_the_screen_says_so(void **state)
{
    (void)state;
    ViewTest *screen = view_test_open("set procs 1\nfunc main\n spin 1s\nend\n");
    screen->state.source_text = screen->scenario->text;
    view_test_command(screen, "burst 100000 on global");
    view_test_command(screen, "burst 5 on P0");
    view_test_run_to(screen, MILLISECOND);
    view_test_command(screen, "follow G70000");
    Listed listed;
    listed_gather(&listed, screen->model, &screen->state);
    int32_t on_p0 = 0;
    for (int32_t i = 0; i < listed.count; i++)
        on_p0 += listed.gs[i]->place != G_GLOBAL;
    assert_int_equal(on_p0, 6);
    assert_int_equal(listed.count, MOST_LISTED + 1);
    assert_holds(view_test_draw(screen, 200, 30), "filtered over only 2,049");
    assert_holds(screen->text, "›G70000");
    view_test_command(screen, "view source");
    assert_holds(view_test_draw(screen, 80, 24), "2,049 of 100,006 Gs");
    view_test_close(screen);
}

static void each_goroutine_sits_on_its_line_and_the_pane_hides_the_answers(void **state)
{
    (void)state;
    ViewTest *screen = view_test_open("chan jobs\nfunc w\n recv jobs\nend\nfunc main\n go w x2\n"
                                      " cpu 9ms\nend\nwhen end say The answer\n");
    screen->state.source_text = screen->scenario->text;
    view_test_run_to(screen, 5 * MILLISECOND);
    assert_holds(view_test_draw(screen, 160, 36), "cpu 9ms");
    assert_null(strstr(screen->text, "The answer"));
    view_test_command(screen, "view source");
    view_test_draw(screen, 80, 24);
    assert_same_row(screen, "recv jobs", "waiting G2 G3");
    assert_same_row(screen, "cpu 9ms", "running G1");
    view_test_close(screen);
}

static void the_stats_give_the_waits_and_the_utilisation(void **state)
{
    (void)state;
    ViewTest *screen = view_test_open("set procs 2\nset steal none\nset preempt off\n"
                                      "func w\ncpu 10ms\nend\nfunc main\ngo w x5\nwait\nend\n");
    view_test_run_to(screen, SECOND);
    view_test_command(screen, "view stats");
    view_test_draw(screen, 80, 24);
    assert_holds(screen->text, "5    20ms    40ms     40ms");
    assert_same_row(screen, "›P0", "100%");
    assert_holds(screen->text, "mean 50%");
    view_test_close(screen);
}

static void the_stats_show_a_wait_that_is_still_going_on(void **state)
{
    (void)state;
    ViewTest *screen = view_test_open("set procs 1\nset preempt off\n"
                                      "func w\nend\nfunc main\ngo w\nspin 1s\nend\n");
    view_test_run_to(screen, 500 * MILLISECOND);
    view_test_command(screen, "view stats");
    view_test_draw(screen, 80, 24);
    assert_same_row(screen, " w ", "500ms+");
    assert_holds(strstr(screen->text, "500ms+"), "►");
    view_test_close(screen);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tumbling_die_is_in_no_tally),
        cmocka_unit_test(the_odds_and_the_fair_line_follow_the_rules),
        cmocka_unit_test(single_keys_change_the_rules_of_the_dice),
        cmocka_unit_test(a_throw_by_hand_is_typed_or_clicked),
        cmocka_unit_test(every_setting_steps_through_values_that_parse_and_past_its_default),
        cmocka_unit_test(the_settings_panel_changes_a_run_by_keys_and_clicks),
        cmocka_unit_test(the_picker_opens_a_lesson_and_the_prompt_completes_its_name),
        cmocka_unit_test(a_selected_goroutine_keeps_its_row_and_its_name_when_it_finishes),
        cmocka_unit_test(a_life_story_says_why_it_waits_and_where_the_time_went),
        cmocka_unit_test(a_sleep_that_no_p_has_noticed_counts_as_runnable),
        cmocka_unit_test(the_list_sorts_and_filters),
        cmocka_unit_test(a_crowd_is_sampled_from_every_queue_and_the_screen_says_so),
        cmocka_unit_test(each_goroutine_sits_on_its_line_and_the_pane_hides_the_answers),
        cmocka_unit_test(the_stats_give_the_waits_and_the_utilisation),
        cmocka_unit_test(the_stats_show_a_wait_that_is_still_going_on),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
