/* The grid and the drawing toolkit. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "views/canvas/draw.h"

static const Rect LINE = {0, 0, 10, 1};

static void assert_row(const Grid *grid, int32_t y, const char *expected)
{
    char row[MAX_TEXT];
    Text text = TEXT_IN(row);
    grid_row_text(grid, y, &text);
    assert_string_equal(row, expected);
}

static void text_stays_inside_its_rectangle(void **state)
{
    (void)state;
    Grid grid = {0};
    grid_resize(&grid, 10, 2);
    Pen pen = pen_at(&grid, (Rect){2, 0, 4, 1}, 0);
    pen_move(&pen, -1);
    assert_int_equal(pen_text(&pen, ROLE_TEXT, "abcdefgh").width, 4);
    pen = pen_at(&grid, (Rect){2, 0, 4, 1}, 1);
    pen_text(&pen, ROLE_TEXT, "below");
    assert_row(&grid, 0, "  bcde");
    assert_row(&grid, 1, "");
    grid_free(&grid);
}

static void widths_count_columns_whatever_the_locale(void **state)
{
    (void)state;
    assert_int_equal(text_width("naïve"), 5);
    assert_int_equal(text_width("調度"), 4);
    assert_int_equal(text_width("e\u0301"), 1);
    assert_int_equal(text_width("🎲"), 2);
    assert_int_equal(text_width("✓\ufe0f"), 1);
    assert_int_equal(text_width("👩\u200d💻"), 4);
}

static void marks_join_their_letter_and_joiners_are_dropped(void **state)
{
    (void)state;
    Grid grid = {0};
    grid_resize(&grid, 10, 1);
    Pen pen = pen_at(&grid, LINE, 0);
    pen_text(&pen, ROLE_TEXT, "\u0301e\u0301\u200d\ufe0fx\033\xff");
    assert_row(&grid, 0, "e\u0301x\ufffd\ufffd");
    assert_int_equal(grid_at(&grid, 1, 0)->character, 'x');
    grid_free(&grid);
}

static void half_of_a_wide_character_is_never_left(void **state)
{
    (void)state;
    Grid grid = {0};
    grid_resize(&grid, 7, 1);
    Pen pen = pen_at(&grid, LINE, 0);
    pen_text(&pen, ROLE_TEXT, "一二三四");
    assert_row(&grid, 0, "一二三");
    grid_put(&grid, 1, 0, 'a', ROLE_TEXT);
    grid_put(&grid, 2, 0, 'b', ROLE_TEXT);
    assert_row(&grid, 0, " ab 三");
    grid_free(&grid);
}

static void ascii_stand_ins_keep_the_columns(void **state)
{
    (void)state;
    Grid grid = {.ascii = true};
    grid_resize(&grid, 10, 1);
    Pen pen = pen_at(&grid, LINE, 0);
    pen_text(&pen, ROLE_TEXT, "3µs►調é━");
    assert_row(&grid, 0, "3us>??e=");
    grid_free(&grid);
}

static void text_wraps_at_spaces_and_says_when_it_is_cut(void **state)
{
    (void)state;
    Grid grid = {0};
    grid_resize(&grid, 10, 2);
    static const char text[] = "a thief takes the oldest half";
    assert_int_equal(wrap_height(text, 10), 4);
    assert_int_equal(wrap_height("調度器調度器", 5), 3);
    assert_int_equal(wrap_height("調度", 1), 2);
    assert_int_equal(draw_wrapped(&grid, (Rect){0, 0, 10, 2}, ROLE_TEXT, text), 2);
    assert_row(&grid, 0, "a thief");
    assert_row(&grid, 1, "takes the…");
    grid_free(&grid);
}

static void a_chart_tells_one_from_none_on_any_scale(void **state)
{
    (void)state;
    Grid grid = {0};
    grid_resize(&grid, 3, 1);
    const uint64_t values[] = {0, 1, 100000};
    for (int32_t x = 0; x < 3; x++)
        draw_column(&grid, (Rect){x, 0, 1, 1}, ROLE_CHART, values[x], 100000);
    assert_row(&grid, 0, "▁▂▇");
    grid_free(&grid);
}

static void the_latest_hotspot_wins_and_a_box_hides_those_below(void **state)
{
    (void)state;
    Grid grid = {0};
    grid_resize(&grid, 10, 4);
    grid_add_hotspot(&grid, LINE, "select P0");
    grid_add_hotspot(&grid, (Rect){2, 0, 2, 1}, "select G%d", 7);
    draw_box(&grid, (Rect){6, 0, 4, 4}, "");
    assert_string_equal(grid_action_at(&grid, 1, 0), "select P0");
    assert_string_equal(grid_action_at(&grid, 3, 0), "select G7");
    assert_null(grid_action_at(&grid, 7, 0));
    assert_null(grid_action_at(&grid, 1, 1));
    grid_free(&grid);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_stays_inside_its_rectangle),
        cmocka_unit_test(widths_count_columns_whatever_the_locale),
        cmocka_unit_test(marks_join_their_letter_and_joiners_are_dropped),
        cmocka_unit_test(half_of_a_wide_character_is_never_left),
        cmocka_unit_test(ascii_stand_ins_keep_the_columns),
        cmocka_unit_test(text_wraps_at_spaces_and_says_when_it_is_cut),
        cmocka_unit_test(a_chart_tells_one_from_none_on_any_scale),
        cmocka_unit_test(the_latest_hotspot_wins_and_a_box_hides_those_below),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
