/* Every lesson at each of its captions, as a picture on a small screen and on a large one. */
#include <regex.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "app/player/presentation.h"
#include "app/source/engine_source.h"
#include "engine/base/memory.h"
#include "tests/lessons/lessons.h"

/* A cell is empty if it lies in a patch of this size where nothing is drawn. Smaller gaps are the
 * margins between things. */
enum { PATCH_WIDTH = 8, PATCH_HEIGHT = 3 };

/* An ink of more than 16 bits has a background. */
static bool is_blank(const Grid *grid, Rect patch)
{
    for (int32_t y = patch.y; y < rect_bottom(patch); y++) {
        for (int32_t x = patch.x; x < rect_right(patch); x++) {
            const Cell *cell = grid_at(grid, x, y);
            if (cell->character != ' ' || cell->ink > UINT16_MAX)
                return false;
        }
    }
    return true;
}

static int32_t percent_empty(const Grid *grid)
{
    bool *empty = memory_alloc((size_t)grid->width * (size_t)grid->height, sizeof *empty);
    for (int32_t y = 0; y + PATCH_HEIGHT <= grid->height; y++)
        for (int32_t x = 0; x + PATCH_WIDTH <= grid->width; x++)
            if (is_blank(grid, (Rect){x, y, PATCH_WIDTH, PATCH_HEIGHT}))
                for (int32_t row = y; row < y + PATCH_HEIGHT; row++)
                    memset(&empty[row * grid->width + x], true, PATCH_WIDTH);
    int32_t count = 0;
    for (int32_t i = 0; i < grid->width * grid->height; i++)
        count += empty[i];
    free(empty);
    return count * 100 / (grid->width * grid->height);
}

static bool is_a_third_empty(const Grid *grid, Text *why)
{
    const int32_t percent = percent_empty(grid);
    text_addf(why, "%d%% empty", percent);
    return percent > 33;
}

/* The name of a G, an M or a P with a letter, a digit or a pointer hard against it. */
static bool has_touching_labels(const Grid *grid, Text *why)
{
    regex_t touching;
    assert_int_equal(regcomp(&touching, "[a-z0-9](►)?[GMP][0-9]|[GMP][0-9]+([A-Za-z]|►)",
                             REG_EXTENDED | REG_NOSUB),
                     0);
    bool found = false;
    for (int32_t y = 0; y < grid->height && !found; y++) {
        *why = text_in(why->data, 4 * MAX_TEXT);
        grid_row_text(grid, y, why);
        found = regexec(&touching, why->data, 0, NULL, 0) == 0;
    }
    regfree(&touching);
    return found;
}

typedef bool Fault(const Grid *grid, Text *why);

static size_t count_faults(const char *lesson, Grid *grid, Fault *is_faulty)
{
    Screen *player = presentation_or_player(engine_source_start(load_lesson(lesson, 1), 0, 0),
                                            &(ScreenOptions){0}, false);
    const ViewState *view = &player->state->view;
    size_t faults = 0;
    for (int32_t still = 1;; still++) {
        for (int round = 0; round < 100 && screen_update(player, 0) == 0; round++)
            continue;
        screen_paint(player, grid);
        char buffer[4 * MAX_TEXT];
        Text why = TEXT_IN(buffer);
        if (view->caption[0] && is_faulty(grid, &why)) {
            print_error("%s at %dx%d, still %d (%.30s): %s\n", lesson, grid->width, grid->height,
                        still, view->caption, buffer);
            faults++;
        }
        if (view->play == PLAY_ENDED && view->run == view->runs)
            break;
        assert_in_range(still, 1, 100);
        screen_key(player, "PageDown");
    }
    screen_free(player);
    return faults;
}

static void assert_no_still_has(Fault *is_faulty)
{
    Grid grid = {0};
    size_t faults = 0;
    for (size_t i = 0; i < 2 * COUNT_OF(LESSONS); i++) {
        grid_resize(&grid, i % 2 ? 120 : 80, i % 2 ? 36 : 24);
        faults += count_faults(LESSONS[i / 2], &grid, is_faulty);
    }
    grid_free(&grid);
    assert_int_equal(faults, 0);
}

static void no_still_is_more_than_a_third_empty(void **state)
{
    (void)state;
    assert_no_still_has(is_a_third_empty);
}

static void no_two_labels_touch(void **state)
{
    (void)state;
    assert_no_still_has(has_touching_labels);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_still_is_more_than_a_third_empty),
        cmocka_unit_test(no_two_labels_touch),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
