/* The frame around the views: the top bar, the caption, the tabs and notices. */
#include "tests/support/test.h"

#include "tests/support/driver.h"
#include "tests/support/view_test.h"
#include "tests/views/scenarios.h"
#include "views/house_rules.h"
#include "views/scene.h"

#define ONE_TASK "func main\n cpu 50ms\nend\n"
#define LONG_TITLE "title A title that goes on and on, and has no colon at which it could be cut\n"

static void assert_shows(const char *text, const char *wanted)
{
    if (!strstr(text, wanted))
        fail_msg("no '%s' in:\n%s", wanted, text);
}

static void assert_lacks(const char *text, const char *unwanted)
{
    if (strstr(text, unwanted))
        fail_msg("'%s' is in:\n%s", unwanted, text);
}

static const char *row_of(ViewTest *screen, int32_t width, int32_t height, int32_t y)
{
    static char row[MAX_TEXT];
    Text text = TEXT_IN(row);
    view_test_draw(screen, width, height);
    grid_row_text(&screen->grid, y, &text);
    return row;
}

static void click_on(Driver *driver, int32_t x, int32_t y)
{
    driver_screen(driver);
    char action[sizeof(Hotspot)];
    assert_non_null(grid_action_at(&driver->grid, x, y));
    text_copy(action, sizeof action, grid_action_at(&driver->grid, x, y));
    screen_click(driver->player, action);
}

TEST(every_rule_unlike_gos_is_named_at_every_size_and_in_every_state)
{
    ViewTest *screen = view_test_open(LONG_TITLE "set seed 9007199254740991\n" ONE_TASK);
    assert_lacks(row_of(screen, 200, 50, 0), "house rule");
    for (SettingId id = 0; id < SETTING_COUNT; id++) {
        const SettingInfo *info = setting_info(id);
        if (!info->in_go)
            continue;
        const int64_t value = info->initial == info->max ? info->min : info->max;
        char label[MAX_TEXT];
        (void)snprintf(label, sizeof label, "house rule: %s %s",
                       id == SETTING_DICE ? "DC" : info->name,
                       id == SETTING_DICE ? "11" : setting_label(id, value).text);
        settings_put(&screen->model->settings, id, value);
        for (PlayState play = PLAY_RUNNING; play <= PLAY_ENDED; play++) {
            screen->state.play = play;
            assert_shows(row_of(screen, 30, 8, 0), "house rule");
            for (int32_t width = 64; width <= 130; width += 3)
                assert_shows(row_of(screen, width, 18, 0), label);
        }
        settings_put(&screen->model->settings, id, info->initial);
    }
    view_test_close(screen);
}

TEST(rules_that_have_no_room_are_marked_and_crits_count_only_with_the_dice)
{
    ViewTest *screen = view_test_open("set crit on\nset steal none\nset runnext off\n" ONE_TASK);
    assert_shows(row_of(screen, 120, 24, 0), "house rules: steal none, runnext off");
    screen->model->settings.dice = DICE_ON;
    assert_shows(row_of(screen, 64, 18, 0), "house rules: DC 11, crit on, …");
    view_test_close(screen);
}

TEST(a_comparison_says_which_side_has_a_rule)
{
    ViewTest *a = view_test_open("set dice on\nset preempt off\n" ONE_TASK);
    ViewTest *b =
        view_test_open("set dice on\nset dc 16\nset preempt off\nset idle retire\n" ONE_TASK);
    char words[MAX_TEXT];
    Text text = TEXT_IN(words);
    static const SettingId ids[] = {SETTING_DICE, SETTING_PREEMPT, SETTING_IDLE};
    for (size_t i = 0; i < COUNT_OF(ids); i++) {
        house_rule_write(&text, ids[i], (const Model *[]){a->model, b->model}, 2);
        text_add(&text, ";");
    }
    assert_string_equal(words, "DC 11 vs 16;preempt off;idle retire in B;");
    view_test_close(a);
    view_test_close(b);
}

TEST(a_click_on_the_label_says_what_go_does_instead)
{
    Driver *driver = driver_for_text("set dice on\nset slice 1ms\n" ONE_TASK, true);
    click_on(driver, 75, 0);
    assert_string_equal(driver->player->state->view.notice,
                        "In real Go, there is no die: a thief just steals; a time slice is 10ms.");
    driver_free(driver);
}

TEST(the_seed_shows_when_the_run_stands_still_and_never_at_the_cost_of_a_short_title)
{
    ViewTest *screen = view_test_open("set seed 814621\n" DICE_RUN);
    assert_lacks(row_of(screen, 200, 50, 0), "seed");
    assert_lacks(row_of(screen, 200, 50, 0), "lockstep");
    for (PlayState play = PLAY_PAUSED; play <= PLAY_ENDED; play += PLAY_ENDED - PLAY_PAUSED) {
        screen->state.play = play;
        assert_shows(row_of(screen, 64, 18, 0), " D&D work stealing ");
        assert_shows(row_of(screen, 64, 18, 0), " seed 814621 ");
        assert_shows(row_of(screen, 120, 36, 0), " lockstep  seed 814621 ");
    }
    view_test_close(screen);
}

TEST(the_seed_and_the_clock_give_way_to_a_whole_title)
{
    ViewTest *screen =
        view_test_open("title Real Go: a timeout that leaks\nset seed 860600\n" ONE_TASK);
    screen->state.play = PLAY_PAUSED;
    for (int32_t width = 64; width <= 100; width++) {
        screen->state.seed_matters = width % 2;
        assert_shows(row_of(screen, width, 24, 0), " Real Go: a timeout that leaks ");
    }
    assert_shows(row_of(screen, 100, 24, 0), " seed 860600 (no effect) ");
    view_test_close(screen);
}

TEST(a_clock_that_cannot_keep_up_says_that_the_figures_are_distorted)
{
    ViewTest *screen = view_test_open(DICE_RUN);
    view_test_run_to(screen, 10 * MILLISECOND);
    assert_lacks(row_of(screen, 120, 36, 0), "distorted");
    screen->model->lag = (Lag){.overdue = 9 * MILLISECOND, .dispatches = 9, .slow_dispatches = 9};
    assert_shows(row_of(screen, 64, 18, 0), "distorted");
    assert_shows(row_of(screen, 64, 18, 0), "house rule: DC 11");
    assert_shows(row_of(screen, 120, 36, 0), "too fast: figures distorted");
    const Rect found = view_test_find(screen, "distorted");
    assert_string_equal(grid_action_at(&screen->grid, found.x, found.y), DISTORTION_ACTION);
    view_test_close(screen);
}

TEST(every_view_has_a_tab_to_click_and_with_room_its_name)
{
    static const Rect sizes[] = {{0, 17, 64, 18}, {0, 23, 80, 24}, {0, 1, 120, 36}};
    ViewTest *screen = view_test_open(DICE_RUN);
    for (ViewKind view = 0; view < VIEW_COUNT; view++) {
        char action[MAX_NAME];
        (void)snprintf(action, sizeof action, "view %s", view_info(view)->name);
        for (const Rect *size = sizes; size < sizes + COUNT_OF(sizes); size++) {
            const char *row = row_of(screen, size->width, size->height, size->y);
            int32_t cells = 0;
            for (int32_t x = 0; x < size->width; x++) {
                const char *found = grid_action_at(&screen->grid, x, size->y);
                cells += found && strcmp(found, action) == 0;
            }
            assert_true(cells >= 2);
            assert_shows(row, view_info(size->width == 120 ? view : screen->state.view)->name);
        }
    }
    view_test_close(screen);
}

TEST(an_ask_looks_like_a_question_and_a_caption_that_merely_waits_does_not)
{
    Driver *driver = driver_for_text(ONE_TASK "at 1ms say Why not?\nat 2ms ask Name three ways.\n"
                                              "when end ask That took long.\n",
                                     false);
    driver_wait(driver, 5 * SECOND);
    assert_shows(driver_screen(driver), "? Name three ways.");
    assert_shows(driver_screen(driver), "? WAITING");
    driver_press(driver, "PageUp");
    assert_shows(driver_screen(driver), "▌ Why not?");
    assert_shows(driver_screen(driver), "‖ WAITING");
    driver_press(driver, "PageDown");
    driver_wait(driver, 5 * SECOND);
    assert_shows(driver_screen(driver), "? Name three ways.");
    driver_press(driver, "Enter");
    driver_wait(driver, 30 * SECOND);
    assert_shows(driver_screen(driver), "? That took long.");
    assert_shows(driver_screen(driver), "enter goes on");
    driver_free(driver);
}

TEST(the_demo_first_says_that_go_has_no_die_without_holding_up_a_steal)
{
    Driver *driver = driver_for_lesson("demo", 1);
    assert_shows(driver_screen(driver), "Real Go has no die");
    assert_lacks(driver_screen(driver), "Go's scheduler");
    driver_wait(driver, 4 * SECOND);
    assert_true(screen_source(driver->player)->model->totals.steals > 0);
    assert_shows(driver_screen(driver), "Real Go has no die");
    driver_wait(driver, 5 * SECOND);
    assert_lacks(driver_screen(driver), "Real Go has no die");
    driver_free(driver);

    driver = driver_for_lesson("demo", 1);
    driver_press(driver, "n");
    assert_lacks(driver_screen(driver), "Real Go has no die");
    driver_free(driver);
}

TEST(a_notice_of_one_line_covers_only_the_keys)
{
    ViewTest *screen = view_test_open(DICE_RUN);
    char *before = strdup(view_test_draw(screen, 80, 24));
    view_notify(&screen->state, false, "Theme: light");
    assert_string_equal(row_of(screen, 80, 24, 23), " » Theme: light");
    assert_memory_equal(before, screen->text, (size_t)(strstr(screen->text, " » ") - screen->text));
    free(before);
    view_test_close(screen);
}

TEST(j_and_k_move_wherever_the_arrows_do)
{
    static const char *const places[] = {"view overview", "view goroutines", "view source",
                                         "settings",      "lessons",         "help"};
    ViewTest *screen = view_test_open(DICE_RUN);
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        char lines[MAX_TEXT];
        Text text = TEXT_IN(lines);
        Problem why_not;
        view_test_command(screen, places[i]);
        assert_true(key_command("j", &screen->state, screen->model, &text, &why_not));
        assert_true(key_command("k", &screen->state, screen->model, &text, &why_not));
        assert_string_equal(lines, "select nextselect previous");
    }
    view_test_close(screen);
}

TEST(no_key_table_has_a_j_or_a_k_that_the_arrows_would_hide)
{
    const KeyList keys = keys_list(NULL);
    for (size_t i = 0; i < keys.count; i++) {
        assert_string_not_equal(keys.items[i]->key, "j");
        assert_string_not_equal(keys.items[i]->key, "k");
    }
}

TEST(at_120_columns_the_settings_show_every_description_whole_and_gos_values)
{
    ViewTest *screen = view_test_open("set slice 2ms\n" DICE_RUN);
    view_test_command(screen, "settings");
    view_test_draw(screen, 120, 50);
    for (SettingId id = 0; id < SETTING_COUNT; id++)
        assert_shows(screen->text, setting_info(id)->help);
    assert_shows(screen->text, "slice        ◆ ◄ 2ms ► (Go: 10ms)");
    assert_shows(screen->text, "steal          ● half (Go)");
    view_test_close(screen);
}

TEST(the_help_opens_on_what_go_does_in_place_of_each_house_rule)
{
    ViewTest *screen = view_test_open("set handoff off\n" DICE_RUN);
    view_test_command(screen, "help");
    view_test_draw(screen, 80, 24);
    assert_shows(screen->text, setting_info(SETTING_DICE)->in_go);
    assert_shows(screen->text, setting_info(SETTING_HANDOFF)->in_go);
    assert_lacks(screen->text, setting_info(SETTING_SLICE)->in_go);
    view_test_close(screen);
}
