/* What holds of the dice view under any rules. */
#include "tests/support/test.h"

#include "tests/support/view_test.h"
#include "tests/views/scenarios.h"
#include "views/scene.h"

static const int32_t SIZES[][2] = {{64, 18}, {80, 24}, {100, 30}, {120, 36}, {200, 50}};

/* The view alone, without the frame's words. */
static const char *draw_view(ViewTest *screen, int32_t width, int32_t height)
{
    static char all[1 << 16];
    Text text = TEXT_IN(all);
    grid_resize(&screen->grid, width, height);
    DICE_VIEW.draw(&(Scene){.grid = &screen->grid, .model = screen->model, .state = &screen->state},
                   (Rect){0, 0, width, height});
    for (int32_t y = 0; y < height; y++) {
        grid_row_text(&screen->grid, y, &text);
        text_add(&text, "\n");
    }
    return all;
}

/* The lowest cell of the DC's line. */
static Rect foot_of_line(const Grid *grid)
{
    for (int32_t i = grid->width * grid->height - 1; i >= 0; i--)
        if (grid->cells[i].character == L'┃')
            return (Rect){i % grid->width, i / grid->width, 1, 1};
    fail_msg("no DC line at %dx%d", grid->width, grid->height);
    return (Rect){0};
}

static bool is_digit(const Cell *cell)
{
    return cell->character >= '0' && cell->character <= '9';
}

/* The whole number that stands under the bar to the right of the line. */
static int32_t number_after(const Grid *grid, Rect foot)
{
    const Cell *cell = grid_at(grid, foot.x + 1, foot.y + 1);
    cell += !is_digit(cell);
    while (is_digit(cell - 1))
        cell--;
    int32_t number = 0;
    for (; is_digit(cell); cell++)
        number = 10 * number + (int32_t)(cell->character - '0');
    return number;
}

TEST(the_line_parts_the_bars_that_fail_from_those_that_pass_and_the_axis_names_the_dc)
{
    for (int32_t dc = 1; dc <= DIE_FACES; dc++) {
        char scenario[MAX_TEXT];
        (void)snprintf(scenario, sizeof scenario, "set dice on\nset dc %d\n%s", dc, MIXED_RUN);
        ViewTest *screen = view_test_open(scenario);
        view_test_run_to(screen, 300 * MILLISECOND);
        const Grid *grid = &screen->grid;
        for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
            draw_view(screen, SIZES[i][0], SIZES[i][1] - 4);
            const Rect foot = foot_of_line(grid);
            assert_int_equal(number_after(grid, foot), dc);
            int32_t bars = 0;
            for (int32_t x = int_max(0, foot.x - 4); x < int_min(foot.x + 5, grid->width); x++) {
                const Role role = ink_role(grid_at(grid, x, foot.y)->ink);
                assert_int_not_equal(role, x < foot.x ? ROLE_GOOD : ROLE_BAD);
                bars += role == ROLE_GOOD || role == ROLE_BAD;
            }
            assert_true(bars > 0);
        }
        view_test_close(screen);
    }
}

TEST(each_house_rule_is_whole_and_stands_apart_from_64_columns_up)
{
    ViewTest *screen = view_test_open("set dice on\nset roll-cost 500us\n" MIXED_RUN);
    static const char *const names[] = {"←→ DC ",     "c  crit ",      "f  fumble ",
                                        "[] cost ",   "a  advantage ", "y  you throw ",
                                        "v  victim ", "o  steal "};
    for (int32_t width = 64; width <= 200; width++) {
        for (int32_t height = 14; height <= 46; height++) {
            const char *text = draw_view(screen, width, height);
            for (size_t i = 0; i < COUNT_OF(names); i++) {
                const char *at = strstr(text, names[i]);
                if (!at || (strncmp(at - 2, "  ", 2) != 0 && strncmp(at - 4, "│ ", 4) != 0))
                    fail_msg("'%s' at %dx%d:\n%s", names[i], width, height, text);
            }
        }
    }
    view_test_close(screen);
}

TEST(a_die_that_waits_asks_for_nothing_and_every_face_can_be_clicked_by_its_number)
{
    ViewTest *screen = view_test_open(DICE_RUN);
    view_test_command(screen, "set dice manual");
    view_test_run_until(screen, EV_ASK_ROLL);
    const Grid *grid = &screen->grid;
    for (size_t i = 0; i < COUNT_OF(SIZES); i++) {
        const char *text = draw_view(screen, SIZES[i][0], SIZES[i][1] - 4);
        assert_non_null(strstr(text, "needs 11"));
        assert_null(strcasestr(text, "enter"));
        assert_null(strcasestr(text, "click"));
        uint32_t faces = 0;
        for (int32_t at = 1; at < grid->width * grid->height; at++) {
            const Cell *cell = &grid->cells[at];
            const char *action = grid_action_at(grid, at % grid->width, at / grid->width);
            if (!action || strncmp(action, "roll ", 5) != 0 || is_digit(cell - 1) ||
                !is_digit(cell))
                continue;
            const char shown[] = {(char)cell->character,
                                  is_digit(cell + 1) ? (char)cell[1].character : '\0', '\0'};
            assert_string_equal(action + 5, shown);
            faces |= 1U << (strtol(shown, NULL, 10) - 1);
        }
        assert_int_equal(faces, (1U << DIE_FACES) - 1);
    }
    view_test_close(screen);
}

static ViewTest *open_heist(const char *more)
{
    char text[MAX_TEXT];
    (void)snprintf(text, sizeof text,
                   "%sset dice on\nat 0 sheet P0 name=Vault guard=5\n"
                   "at 0 sheet P3 name=Wren bonus=5 advantage=on\nat 0 burst 20 on P0\nat 0 burst "
                   "9 on P1\nat 0 burst 3 on P2\n",
                   more);
    ViewTest *screen = view_test_open(text);
    screen->state.view = VIEW_DICE;
    return screen;
}

static void assert_draws_at_every_size(ViewTest *screen, const char *name)
{
    for (int32_t width = 30; width <= 200; width += 7)
        for (int32_t height = 8; height <= 50; height += 3)
            assert_true(strstr(view_test_draw(screen, width, height), "╰─") || height < 14);
    view_test_assert_matches(screen, name, 80, 24);
    view_test_assert_matches(screen, name, 120, 36);
    view_test_close(screen);
}

TEST(the_odds_and_the_party_follow_the_sheets)
{
    ViewTest *screen = open_heist("set victim richest\nset dc 13\n");
    view_test_run_until(screen, EV_ROLL);
    assert_non_null(strstr(view_test_draw(screen, 80, 24), " + 5 against 18"));
    assert_non_null(strstr(screen->text, "64%")); /* 1 - (12 / 20)^2 */
    assert_draws_at_every_size(screen, "dice-sheets");
}

TEST(whoever_picks_sees_each_queue_with_the_odds_and_can_click_it)
{
    ViewTest *screen = open_heist("set victim manual\nset inspiration 1\n");
    screen->state.selected_p = view_test_run_until(screen, EV_ASK_VICTIM)->other;
    screen->state.turn = TURN_PICK;
    view_test_draw(screen, 80, 24);
    const Rect odds = view_test_find(screen, "needs 11  75%");
    assert_string_equal(grid_action_at(&screen->grid, odds.x, odds.y), "rob P0");
    assert_draws_at_every_size(screen, "dice-pick");
}

TEST(a_scored_run_ends_beside_its_rivals)
{
    ViewTest *screen = open_heist("set score on\nset roll-cost 2ms\n");
    view_test_run_until(screen, EV_END);
    assert_draws_at_every_size(screen, "dice-score");
}
