/* The views of time: lanes, the timeline, the stats and the goroutines' strips. */
#include "tests/support/test.h"

#include <ctype.h>
#include <wchar.h>

#include "engine/base/random.h"
#include "engine/model/life.h"
#include "tests/support/view_test.h"
#include "tests/views/scenarios.h"
#include "views/widgets/lanes.h"

#define THREE_IN_TURN                                                                              \
    "set procs 1\nset runnext off\nset preempt off\n"                                              \
    "func w\n cpu 10ms\nend\nfunc main\n go w x3\n wait\nend\n"

static Rect find(const ViewTest *screen, const char *text)
{
    if (!strstr(screen->text, text))
        fail_msg("no '%s' in:\n%s", text, screen->text);
    return view_test_find(screen, text);
}

static void assert_lacks(const ViewTest *screen, const char *text)
{
    if (strstr(screen->text, text))
        fail_msg("'%s' is in:\n%s", text, screen->text);
}

static uint32_t character_at(const ViewTest *screen, int32_t x, int32_t y)
{
    return grid_at(&screen->grid, x, y)->character;
}

/* Draws nothing but one lane, and returns its track. */
static Rect draw_lane(ViewTest *screen, int32_t lane, int32_t width, int32_t height, bool flat)
{
    const Scene scene = {.grid = &screen->grid, .model = screen->model, .state = &screen->state};
    const Rect area = {0, 0, width, height};
    screen->grid.flat = flat;
    grid_resize(&screen->grid, width, height);
    lane_draw(&scene, area, lane, window_recent(&screen->state, screen->model));
    return lane_track(screen->model, area);
}

TEST(a_moment_lies_in_the_column_that_is_given_for_it)
{
    Random random = random_stream(1, 0);
    for (int32_t i = 0; i < 10000; i++) {
        const Window window = {random_below(&random, 1000000), 1000 + random_below(&random, 99999)};
        const int32_t columns = 1 + (int32_t)random_below(&random, MOST_COLUMNS);
        const Nanos moment = window.start + random_below(&random, (uint32_t)window.span);
        const int32_t x = window_column_at(window, moment, columns);
        assert_in_range(moment, window_column(window, x, columns),
                        window_column(window, x + 1, columns) - 1);
    }
}

TEST(the_past_fills_most_of_the_window_from_the_first_microsecond_on)
{
    ViewTest *screen = view_test_open(MIXED_RUN);
    for (Nanos t = MICROSECOND; t < SECOND; t += t / 16) {
        view_test_run_to(screen, t);
        const Window window = window_recent(&screen->state, screen->model);
        assert_in_range(t - window.start, window.span * 2 / 3, window.span - 1);
    }
    view_test_close(screen);
}

TEST(neighbouring_runs_of_one_function_differ_at_every_height)
{
    ViewTest *screen = view_test_open(THREE_IN_TURN);
    view_test_run_to(screen, SECOND);
    for (int32_t i = 0; i < 12; i++) {
        const bool flat = i % 2;
        const Rect track = draw_lane(screen, 0, 65, 1 + i / 2, flat);
        const Cell *row = grid_at(&screen->grid, track.x, track.height - 1);
        for (int32_t end = 20; end < 60; end += 20) {
            assert_int_equal(ink_role(row[end - 2].ink), ink_role(row[end + 15].ink));
            assert_true(flat ? row[end - 2].character != row[end + 15].character
                             : row[end - 2].ink != row[end + 15].ink);
        }
    }
    view_test_close(screen);
}

static bool is_text(const ViewTest *screen, int32_t x, int32_t y)
{
    const uint32_t character = character_at(screen, x, y);
    return character < 0x80 && isalnum((int)character);
}

TEST(a_lane_keeps_a_gap_above_it_and_before_each_label)
{
    ViewTest *screen = view_test_open("set dice on\n" MIXED_RUN);
    Random random = random_stream(1, 0);
    int32_t labels = 0;
    for (Nanos t = MILLISECOND; t < 600 * MILLISECOND; t += MILLISECOND) {
        view_test_run_to(screen, t);
        const int32_t lane = (int32_t)random_below(&random, (uint32_t)lanes_count(screen->model));
        const Rect track =
            draw_lane(screen, lane, 20 + (int32_t)random_below(&random, 200),
                      1 + (int32_t)random_below(&random, 6), random_below(&random, 2));
        for (int32_t x = track.x; x < rect_right(track); x++) {
            assert_int_not_equal(character_at(screen, x, 0), L'█');
            for (int32_t y = 0; y < track.height; y++) {
                const bool label = wcschr(L"GP", (wchar_t)character_at(screen, x, y)) != NULL;
                assert_false(label && is_text(screen, x - 1, y));
                labels += label;
            }
        }
    }
    assert_true(labels > 1000);
    view_test_close(screen);
}

static bool steals_from_afar(const Event *event)
{
    return event->kind == EV_STEAL && event->count > 0 && event->count < 10 &&
           event->t > 30 * MILLISECOND && abs(event->p - event->other) > 1;
}

TEST(a_line_leads_from_the_victim_to_the_thief_and_its_loot)
{
    ViewTest *screen = view_test_open(MIXED_RUN);
    const Event steal = *view_test_run_until_that(screen, steals_from_afar);
    view_test_command(screen, "view timeline");
    for (int32_t i = 0; i < 3; i++)
        view_test_command(screen, "zoom in");
    char text[MAX_NAME];
    (void)snprintf(text, sizeof text, "P%d ", steal.p);
    strcpy(screen->state.caption, "Look.");
    view_test_draw(screen, 120, 24);
    const int32_t pitch = find(screen, "P1 ").y - find(screen, "P0 ").y;
    const int32_t to = find(screen, text).y - 1;
    const int32_t from = to + (steal.other - steal.p) * pitch;
    int32_t x = screen->grid.width - 1;
    while (x > 0 && character_at(screen, x, to) != L'◆')
        x--;
    assert_int_equal(character_at(screen, x + 1, to), '0' + steal.count);
    assert_int_equal(character_at(screen, x, from), L'●');
    for (int32_t y = int_min(from, to) + 1; y < int_max(from, to); y++)
        assert_true(character_at(screen, x, y) == L'┃' || is_text(screen, x, y));
    view_test_close(screen);
}

TEST(the_timeline_has_only_the_threads_that_block_or_are_selected)
{
    ViewTest *screen = view_test_open("set procs 2\nfunc w\n spin 90ms\nend\n"
                                      "func main\n go w x2\n cpu 3ms\n syscall 50ms\n wait\nend\n");
    strcpy(screen->state.caption, "Look.");
    view_test_command(screen, "view timeline");
    view_test_run_to(screen, 2 * MILLISECOND);
    view_test_draw(screen, 80, 24);
    assert_lacks(screen, "threads");
    assert_lacks(screen, "kernel");

    view_test_run_to(screen, 40 * MILLISECOND);
    view_test_draw(screen, 80, 24);
    assert_true(find(screen, " M0 ").y > find(screen, "threads that block").y);
    find(screen, "▒ in the kernel");
    find(screen, "» handoff");
    assert_lacks(screen, " M1 ");
    assert_lacks(screen, "failed roll");

    for (int32_t i = 0; i < 3; i++)
        view_test_command(screen, "select next");
    assert_true(target_is(screen->state.selected, TARGET_M, 1));
    view_test_draw(screen, 80, 24);
    assert_int_equal(find(screen, " M1 ").y, find(screen, "P1━").y);
    view_test_close(screen);
}

static int32_t blank_rows(const ViewTest *screen)
{
    int32_t count = 0;
    for (int32_t y = 0; y < screen->grid.height; y++) {
        int32_t x = 1;
        while (x < screen->grid.width - 1 && wcschr(L" │", (wchar_t)character_at(screen, x, y)))
            x++;
        count += x == screen->grid.width - 1;
    }
    return count;
}

TEST(the_views_fill_a_large_screen_with_few_ps_or_many)
{
    static const int32_t counts[] = {1, 4, 16, 256};
    static const ViewKind views[] = {VIEW_TIMELINE, VIEW_STATS, VIEW_GOROUTINES};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        char scenario[MAX_TEXT];
        (void)snprintf(scenario, sizeof scenario, "set procs %d\n%s", counts[i], MIXED_RUN);
        ViewTest *screen = view_test_open(scenario);
        view_test_run_to(screen, 95 * MILLISECOND);
        for (size_t j = 0; j < COUNT_OF(views); j++) {
            screen->state.view = views[j];
            view_test_draw(screen, 200, 50);
            if (blank_rows(screen) > 50 / 3)
                fail_msg("too blank:\n%s", screen->text);
        }
        view_test_close(screen);
    }
}

TEST(each_history_of_the_stats_has_times_under_it)
{
    ViewTest *screen = view_test_open(MIXED_RUN);
    view_test_run_to(screen, 95 * MILLISECOND);
    view_test_command(screen, "view stats");
    int32_t axes = 0;
    for (const char *at = view_test_draw(screen, 80, 24); (at = strstr(at, "▏50ms ")); at++)
        axes++;
    assert_int_equal(axes, 3);
    view_test_close(screen);
}

/* How many cells of a row hold a character. */
static int32_t count_in_row(const ViewTest *screen, int32_t y, uint32_t character)
{
    int32_t count = 0;
    for (int32_t x = 0; x < screen->grid.width; x++)
        count += character_at(screen, x, y) == character;
    return count;
}

/* Each holds the lock for 10ms, so they are blocked for 0, 10 and 20ms. A wait counts while it
 * lasts: at 5ms two have been blocked for all but the first few µs. */
TEST(the_stats_set_the_time_blocked_beside_the_waits_for_a_p)
{
    ViewTest *screen = view_test_open("mutex m\nfunc w\n lock m\n cpu 10ms\n unlock m\nend\n"
                                      "func main\n go w x3\n wait\nend\n");
    view_test_command(screen, "view stats");
    view_test_run_to(screen, 5 * MILLISECOND);
    view_test_draw(screen, 80, 24);
    assert_int_equal(find(screen, "▒  9.98ms │").y, find(screen, " w  ").y);
    view_test_run_to(screen, SECOND);
    view_test_draw(screen, 80, 24);
    const Rect total = find(screen, "▒    30ms │");
    assert_int_equal(rect_right(total), rect_right(find(screen, "blocked │")));
    assert_int_equal(count_in_row(screen, find(screen, " main  ").y, L'▒'), 0);
    view_test_close(screen);
}

TEST(a_goroutines_strip_is_as_long_as_it_queued_and_ran)
{
    ViewTest *screen = view_test_open(THREE_IN_TURN);
    view_test_run_to(screen, SECOND);
    view_test_command(screen, "view goroutines");
    view_test_draw(screen, 120, 24);
    const int32_t third = count_in_row(screen, find(screen, "w#1").y, L'█');
    assert_in_range(third, 20, 30);
    assert_int_equal(count_in_row(screen, find(screen, "w#1").y, L'━'), 0);
    assert_in_range(count_in_row(screen, find(screen, "w#3").y, L'█'), third - 1, third + 1);
    assert_in_range(count_in_row(screen, find(screen, "w#3").y, L'━'), 2 * third - 2,
                    2 * third + 2);
    view_test_close(screen);
}

TEST(a_goroutine_whose_story_is_forgotten_still_shows_its_present_wait)
{
    ViewTest *screen = view_test_open("chan c\nfunc busy\n repeat forever\n cpu 5us\n yield\n end\n"
                                      "end\nfunc main\n go busy\n recv c\nend\n");
    view_test_run_to(screen, 50 * MILLISECOND);
    Note note;
    assert_int_equal(model_life(screen->model, 1, &note, 1), 0);
    view_test_command(screen, "follow G1");
    view_test_draw(screen, 120, 36);
    find(screen, "waiting 50ms");
    find(screen, "· 1 waiting");
    view_test_close(screen);
}

TEST(a_crowd_of_marks_does_not_hide_the_bars)
{
    ViewTest *screen = view_test_open("set procs 1\nfunc w\n spin 9s\nend\n"
                                      "func main\n go w x2\n wait\nend\n");
    screen->state.speed = SECOND;
    view_test_run_to(screen, 2 * SECOND - 1);
    Rect track = draw_lane(screen, 0, 80, 1, false);
    assert_int_equal(count_in_row(screen, 0, L'▆'), track.width);
    track = draw_lane(screen, 0, 80, 3, false);
    assert_true(count_in_row(screen, 0, L'↯') > track.width / 2);
    assert_int_equal(count_in_row(screen, 2, L'█'), track.width);
    view_test_close(screen);
}
