#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "app/terminal/keyboard.h"

static int set_up(void **state)
{
    *state = keyboard_open("xterm-256color", -1);
    return *state ? 0 : -1;
}

static int tear_down(void **state)
{
    keyboard_close(*state);
    return 0;
}

static void feed(Keyboard *keyboard, const char *bytes)
{
    keyboard_feed(keyboard, bytes, strlen(bytes), 0);
}

static void assert_next(Keyboard *keyboard, InputKind kind, const char *text)
{
    Input input;
    assert_true(keyboard_next(keyboard, &input));
    assert_string_equal(input.text, text);
    assert_int_equal(input.kind, kind);
}

static void assert_nothing_more(Keyboard *keyboard)
{
    Input input;
    assert_false(keyboard_next(keyboard, &input));
}

static void keys_have_one_name_however_they_are_sent(void **state)
{
    static const char *const cases[][2] = {
        {"g", "g"},         {"é", "é"},          {" ", "Space"},          {"\r", "Enter"},
        {"\n", "Enter"},    {"\033OM", "Enter"}, {"\177", "Backspace"},   {"\b", "Backspace"},
        {"\033[H", "Home"}, {"\033[1~", "Home"}, {"\033[4~", "End"},      {"\033[Z", "S-Tab"},
        {"\033[A", "Up"},   {"\033OA", "Up"},    {"\033[6~", "PageDown"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        feed(*state, cases[i][0]);
        assert_next(*state, INPUT_KEY, cases[i][1]);
    }
    assert_nothing_more(*state);
}

static void ctrl_c_and_ctrl_z_work_straight_after_escape(void **state)
{
    feed(*state, "\033\003\033\032");
    assert_next(*state, INPUT_QUIT, "C-c");
    assert_next(*state, INPUT_SUSPEND, "C-z");
}

static void a_paste_that_is_cut_by_a_stop_swallows_no_later_key(void **state)
{
    feed(*state, "\033[200~half");
    keyboard_pause(*state);
    keyboard_resume(*state);
    feed(*state, "q");
    assert_next(*state, INPUT_PASTE, "half");
    assert_next(*state, INPUT_KEY, "q");
}

static void a_malformed_sequence_is_no_key_and_spoils_none(void **state)
{
    static const char *const sequences[] = {"\033[1$R",
                                            "\033[>A",
                                            "\033[<H",
                                            "\233 R",
                                            "\033[1;1;1;1;1;1;1;1;1;1;1;1;1;1;1;1;1;1;1;1A",
                                            "\033[9999999999999999999u"};
    for (size_t i = 0; i < COUNT_OF(sequences); i++) {
        feed(*state, sequences[i]);
        feed(*state, "ěR"); /* the last byte of ě would open a sequence, if it stood alone */
        assert_next(*state, INPUT_KEY, "ě");
        assert_next(*state, INPUT_KEY, "R");
    }
}

static void a_flood_of_keys_loses_none(void **state)
{
    char flood[3 * 1000 + 1];
    Text text = TEXT_IN(flood);
    for (size_t i = 0; i < 1000; i++)
        text_add(&text, "\033OB");
    feed(*state, flood);
    for (size_t i = 0; i < 1000; i++)
        assert_next(*state, INPUT_KEY, "Down");
    assert_nothing_more(*state);
}

static void a_paste_is_one_input_wherever_the_bytes_are_split(void **state)
{
    static const char bytes[] = "a\033[200~q\tµ\r\033[2J\033[201~b";
    for (size_t split = 0; split < sizeof bytes; split++) {
        keyboard_feed(*state, bytes, split, 0);
        feed(*state, bytes + split);
        assert_next(*state, INPUT_KEY, "a");
        assert_next(*state, INPUT_PASTE, "q µ \ufffd[2J");
        assert_next(*state, INPUT_KEY, "b");
        assert_nothing_more(*state);
    }
}

static void a_huge_paste_is_cut_and_none_of_it_becomes_keys(void **state)
{
    feed(*state, "\033[200~");
    for (size_t i = 0; i < 100000; i++)
        feed(*state, "q");
    feed(*state, "\033[201~");
    char kept[MAX_TEXT] = {0};
    memset(kept, 'q', sizeof kept - 1);
    assert_next(*state, INPUT_PASTE, kept);
    assert_nothing_more(*state);
}

static void a_paste_that_never_ends_gives_the_keyboard_back(void **state)
{
    feed(*state, "\033[200~lost");
    const Nanos patience = keyboard_settle(*state, 0);
    assert_in_range(patience, SECOND, 5 * SECOND);
    assert_nothing_more(*state);
    keyboard_settle(*state, patience);
    assert_next(*state, INPUT_PASTE, "lost");
    feed(*state, "q");
    assert_next(*state, INPUT_KEY, "q");
}

static void other_buttons_and_releases_are_neither_clicks_nor_keys(void **state)
{
    feed(*state, "\033[<2;5;6M\033[<2;5;6m\033[<0;5;6m\033[<66;5;6M\033[<67;5;6M");
    assert_nothing_more(*state);
}

static void an_idle_keyboard_asks_for_no_wake_up(void **state)
{
    feed(*state, "a");
    assert_true(keyboard_settle(*state, 0) == NEVER);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(keys_have_one_name_however_they_are_sent),
        TEST(ctrl_c_and_ctrl_z_work_straight_after_escape),
        TEST(a_paste_that_is_cut_by_a_stop_swallows_no_later_key),
        TEST(a_malformed_sequence_is_no_key_and_spoils_none),
        TEST(a_flood_of_keys_loses_none),
        TEST(a_paste_is_one_input_wherever_the_bytes_are_split),
        TEST(a_huge_paste_is_cut_and_none_of_it_becomes_keys),
        TEST(a_paste_that_never_ends_gives_the_keyboard_back),
        TEST(other_buttons_and_releases_are_neither_clicks_nor_keys),
        TEST(an_idle_keyboard_asks_for_no_wake_up),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
