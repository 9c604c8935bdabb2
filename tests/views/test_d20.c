/* The die at every size, and the pane that shows it. */
#include "tests/support/test.h"

#include <wchar.h>

#include "tests/support/view_test.h"
#include "tests/views/scenarios.h"
#include "themes/colour.h"
#include "views/dice/pane.h"
#include "views/widgets/d20.h"

static const char *const THEMES[] = {"dark", "light", "projector", "colourblind", "mono", "tavern"};
static const Role OUTCOMES[] = {ROLE_GOOD, ROLE_BAD, ROLE_CRIT, ROLE_PREEMPT};

static bool is_blank(const Cell *cell)
{
    return cell->character == ' ' && cell->ink == ROLE_TEXT;
}

static uint64_t picture_hash(const Grid *grid, bool with_inks)
{
    uint64_t hash = 0;
    for (int32_t i = 0; i < grid->width * grid->height; i++)
        hash = (hash * 1000003 + grid->cells[i].character) * 31 + with_inks * grid->cells[i].ink;
    return hash;
}

TEST(every_face_looks_different_at_every_size_with_and_without_shades)
{
    for (int32_t form = 0; form < 3; form++) {
        Grid grid = {.flat = form > 0, .ascii = form > 1};
        for (int32_t rows = D20_LEAST_ROWS; rows <= D20_MOST_ROWS; rows++) {
            uint64_t seen[DIE_FACES + 1];
            for (uint32_t face = 0; face <= DIE_FACES; face++) {
                grid_resize(&grid, d20_width(rows), rows);
                d20_draw(&grid, (Rect){0, 0, grid.width, rows}, (Die){face, .ink = ROLE_GOOD});
                seen[face] = picture_hash(&grid, !grid.flat);
                for (uint32_t other = 0; other < face; other++)
                    if (seen[other] == seen[face])
                        fail_msg("%u looks like %u at %d rows", face, other, rows);
            }
        }
        grid_free(&grid);
    }
}

TEST(without_shades_no_hatching_touches_the_numeral)
{
    int32_t strokes = 0;
    for (int32_t ascii = 0; ascii < 2; ascii++) {
        Grid grid = {.flat = true, .ascii = ascii};
        for (int32_t rows = D20_LEAST_ROWS; rows <= D20_MOST_ROWS; rows++) {
            for (uint32_t face = 0; face <= DIE_FACES; face++) {
                grid_resize(&grid, d20_width(rows), rows);
                d20_draw(&grid, (Rect){0, 0, grid.width, rows}, (Die){face, .ink = ROLE_GOOD});
                for (const Cell *cell = grid.cells + 1; cell + 1 < grid.cells + grid.width * rows;
                     cell++) {
                    if (!wcschr(L"#█▀▄", (wchar_t)cell->character))
                        continue;
                    strokes++;
                    if (!wcschr(L"#█▀▄ ", (wchar_t)cell[-1].character) ||
                        !wcschr(L"#█▀▄ ", (wchar_t)cell[1].character))
                        fail_msg("%u at %d rows", face, rows);
                }
            }
        }
        grid_free(&grid);
    }
    assert_true(strokes > 0);
}

TEST(a_tumbling_die_is_whole_stays_in_its_area_and_changes_with_each_frame)
{
    Grid grid = {0};
    for (int32_t rows = 5; rows <= D20_MOST_ROWS; rows++) {
        const Rect area = {2, 2, d20_width(rows), rows};
        const Event roll = {.kind = EV_ROLL, .t = rows, .extra = roll_pack(12, 0, 11, 0)};
        uint64_t before = 0;
        for (int32_t progress = 0; progress <= DIE_LANDS; progress += DIE_LANDS / 9) {
            grid_resize(&grid, area.width + 4, rows + 4);
            d20_draw(&grid, area, d20_of_roll(&roll, progress));
            int32_t filled = 0;
            for (int32_t y = 0; y < grid.height; y++) {
                int32_t runs = 0;
                for (int32_t x = 1; x < grid.width; x++) {
                    const Cell *cell = grid_at(&grid, x, y);
                    assert_true(is_blank(cell) || rect_holds(area, x, y));
                    filled += !is_blank(cell);
                    runs += !is_blank(cell) && is_blank(cell - 1);
                }
                assert_true(runs <= 1 || y < area.y + 3 || y >= rect_bottom(area) - 3);
            }
            assert_true(filled > area.width * rows / 2);
            assert_int_not_equal(picture_hash(&grid, true), before);
            before = picture_hash(&grid, true);
        }
    }
    grid_free(&grid);
}

TEST(a_tumble_is_the_same_whatever_the_face)
{
    const Event low = {.kind = EV_ROLL, .how = ROLL_FAILED, .extra = roll_pack(2, 0, 11, 0)};
    const Event high = {.kind = EV_ROLL, .how = ROLL_STOLE, .extra = roll_pack(19, 0, 11, 0)};
    for (int32_t progress = 0; progress < DIE_LANDS; progress++) {
        const Die a = d20_of_roll(&low, progress), b = d20_of_roll(&high, progress);
        assert_true(a.face == b.face && a.ink == b.ink && a.axis == b.axis);
        assert_true(a.turn == b.turn && a.turn > 0);
    }
}

TEST(each_level_of_light_is_brighter_than_the_last_for_any_colour)
{
    for (int32_t colour = 0; colour < 256; colour++) {
        double before = 0;
        for (int32_t level = 0; level < LIGHT_LEVELS; level++) {
            const double light = colour_contrast(colour_rgb(colour_lit(colour, level)), 0);
            if (light <= before)
                fail_msg("level %d of colour %d", level, colour);
            before = light;
        }
        assert_true(before >= 7); /* the numeral is black */
    }
}

TEST(the_four_outcomes_have_four_colours_in_every_theme_that_has_colours)
{
    const Event rolls[] = {
        {.kind = EV_ROLL, .how = ROLL_STOLE, .extra = roll_pack(12, 0, 11, 0)},
        {.kind = EV_ROLL, .how = ROLL_FAILED, .extra = roll_pack(7, 0, 11, 0)},
        {.kind = EV_ROLL, .how = ROLL_STOLE, .extra = roll_pack(20, 0, 11, ROLL_CRIT)},
        {.kind = EV_ROLL, .how = ROLL_FAILED, .extra = roll_pack(1, 0, 11, ROLL_FUMBLE)},
    };
    for (size_t i = 0; i < COUNT_OF(rolls); i++)
        assert_int_equal(d20_of_roll(&rolls[i], DIE_LANDS).ink, OUTCOMES[i]);
    for (size_t t = 0; t < COUNT_OF(THEMES); t++) {
        Theme theme;
        Problem problem;
        assert_true(theme_load(&theme, THEMES[t], &problem));
        for (size_t i = 0; i < COUNT_OF(OUTCOMES) && strcmp(THEMES[t], "mono") != 0; i++)
            for (size_t k = 0; k < i; k++)
                assert_int_not_equal(theme.shades[OUTCOMES[i]][SHADE_UNLIT + 3],
                                     theme.shades[OUTCOMES[k]][SHADE_UNLIT + 3]);
    }
}

static bool grid_holds(const Grid *grid, const char *words)
{
    for (int32_t y = 0; y < grid->height; y++) {
        char row[1024];
        Text text = TEXT_IN(row);
        grid_row_text(grid, y, &text);
        if (strstr(row, words))
            return true;
    }
    return false;
}

TEST(the_pane_gives_the_verdict_in_any_area_from_20x3_and_keeps_within_it)
{
    ViewTest *screen = view_test_open("set dc 21\n" DICE_RUN);
    view_test_run_until(screen, EV_ROLL);
    Grid *grid = &screen->grid;
    const Scene scene = {.grid = grid, .model = screen->model, .state = &screen->state};
    for (int32_t width = 20; width <= 64; width++) {
        for (int32_t height = 3; height <= 32; height++) {
            const Rect area = {1, 1, width, height};
            grid_resize(grid, width + 2, height + 2);
            dice_pane_draw(&scene, area);
            if (!grid_holds(grid, "✗ FAILED"))
                fail_msg("no verdict at %dx%d", width, height);
            for (int32_t y = 0; y < grid->height; y++)
                for (int32_t x = 0; x < grid->width; x++)
                    assert_true(rect_holds(area, x, y) || is_blank(grid_at(grid, x, y)));
        }
    }
    view_test_close(screen);
}

TEST(a_roll_has_its_time_once_it_is_old)
{
    ViewTest *screen = view_test_open("set speed 1/100\n" DICE_RUN "when roll 1 set steal none\n");
    view_test_run_until(screen, EV_ROLL);
    assert_null(strstr(view_test_draw(screen, 80, 24), "─ at "));
    view_test_run_to(screen, 30 * MILLISECOND);
    assert_non_null(strstr(view_test_draw(screen, 80, 24), "─ at "));
    view_test_close(screen);
}

TEST(the_story_counts_like_rolls_of_all_thieves_and_calls_them_no_streak)
{
    ViewTest *screen = view_test_open("set dc 21\n" DICE_RUN);
    for (int32_t i = 0; i < 5; i++)
        view_test_run_until(screen, EV_ROLL);
    screen->state.spotlight.on = false;
    view_test_command(screen, "panes story");
    assert_non_null(strstr(view_test_draw(screen, 120, 36), "(and 4 like it)"));
    view_test_close(screen);
}

TEST(the_pane_is_narrower_without_dice_and_asks_for_nothing_with_one_p)
{
    ViewTest *screen = view_test_open(DICE_RUN);
    const Scene scene = {.grid = &screen->grid, .model = screen->model, .state = &screen->state};
    assert_int_equal(dice_pane_width(&scene, 9), 30);
    view_test_command(screen, "set dice off");
    view_test_run_to(screen, MILLISECOND);
    assert_int_equal(dice_pane_width(&scene, 9), 20);
    view_test_command(screen, "set procs 1");
    view_test_run_to(screen, 50 * MILLISECOND);
    assert_int_equal(dice_pane_width(&scene, 9), 0);
    view_test_close(screen);
}
