/* Throwing by hand, picking victims and editing sheets, from the keyboard. */
#include "tests/support/test.h"

#include "tests/support/driver.h"

#define MANUAL "set dice manual\nfunc w\ncpu 10ms\nend\nfunc main\ngo w x20\nwait\nend\n"
#define MODEL (screen_source(driver->player)->model)
#define VIEW (&driver->player->state->view)

static Driver *start(const char *text)
{
    Driver *driver = driver_for_text(text, false);
    driver_wait(driver, 10 * SECOND);
    return driver;
}

static size_t times_shown(Driver *driver, const char *words)
{
    size_t count = 0;
    for (const char *at = driver_screen(driver); (at = strcasestr(at, words)); at++)
        count++;
    return count;
}

TEST(enter_or_a_clicker_throws_even_while_paused)
{
    for (int32_t way = 0; way < 4; way++) {
        Driver *driver = start(MANUAL);
        if (way / 2)
            driver_press(driver, "Space");
        driver_press(driver, way % 2 ? "Enter" : "PageDown");
        assert_int_equal(MODEL->totals.dice.rolls, 1);
        driver_free(driver);
    }
}

TEST(the_request_shows_once_and_follows_advantage)
{
    Driver *driver = start(MANUAL);
    for (const char *view = "12"; *view; view++) {
        assert_int_equal(times_shown(driver, "Throw a"), 1);
        assert_int_equal(times_shown(driver, "enter"), 1);
        driver_press(driver, "Tab");
    }
    driver_do(driver, "set advantage on");
    assert_int_equal(times_shown(driver, "Throw two d20s!"), 1);
    driver_type(driver, "7\n");
    assert_int_equal(times_shown(driver, "Throw the second d20!"), 1);
    driver_do(driver, "set advantage off");
    assert_int_equal(MODEL->totals.dice.faces[6], 1);
    driver_free(driver);
}

TEST(digits_typed_while_a_caption_shows_are_the_throw_and_no_question_follows_it)
{
    Driver *driver = driver_for_text(
        MANUAL "at 0 say Here come twenty goroutines.\nbefore roll 1 ask Well?\n", false);
    driver_wait(driver, SECOND / 10);
    driver_type(driver, "15\n");
    assert_int_equal(VIEW->view, VIEW_OVERVIEW);
    driver_wait(driver, SECOND);
    assert_int_equal(MODEL->totals.dice.faces[14], 1);
    driver_free(driver);
}

TEST(a_question_before_a_roll_comes_before_its_request_and_only_then)
{
    for (int32_t typed = 0; typed < 2; typed++) {
        Driver *driver =
            start(MANUAL "before roll 1 ask Will P{p} make {dc}?\nbefore roll 1 say A {face}.\n");
        assert_int_equal(times_shown(driver, "Will P1 make 11?"), 1);
        assert_int_equal(times_shown(driver, "Throw a"), 0);
        if (!typed)
            driver_press(driver, "Enter");
        driver_type(driver, "7\n");
        driver_wait(driver, 2 * SECOND);
        assert_int_equal(MODEL->totals.dice.faces[6], 1);
        assert_string_equal(VIEW->caption, "A 7.");
        driver_free(driver);
    }
}

TEST(the_keys_edit_a_sheet_which_a_roll_shows_and_a_restart_keeps)
{
    Driver *driver = start(MANUAL "at 0 sheet P0 guard=2\nat 0 view dice\n");
    driver_type(driver, ")))j>>>>>>< xname=Wren\n");
    assert_int_equal(times_shown(driver, "Wren needs 11 to rob P0"), 1);
    driver_type(driver, " 14\n");
    driver_wait(driver, SECOND);
    assert_int_equal(times_shown(driver, "14 + 5 against 16"), 1);
    driver_press(driver, "r");
    driver_wait(driver, 10 * SECOND);
    assert_true(MODEL->ps[0].sheet.guard == 5 && MODEL->ps[1].sheet.bonus == 5);
    driver_free(driver);
}

TEST(the_arrows_pass_over_ps_with_nothing_to_take_and_a_digit_selects)
{
    Driver *driver = start(
        "set victim manual\nset dice on\nat 0 view dice\nat 0 burst 9 on P0\nat 0 burst 9 on P2\n"
        "at 0 burst 1 on P1\nfunc task\ncpu 9ms\nend\n");
    const int32_t first = VIEW->selected_p;
    driver_press(driver, "Right");
    assert_int_equal(VIEW->selected_p, 2 - first);
    driver_type(driver, "2\n");
    assert_true(MODEL->settings.dc == 11 && MODEL->rolls[0].other == 2 && VIEW->view == VIEW_DICE);
    driver_free(driver);
}
