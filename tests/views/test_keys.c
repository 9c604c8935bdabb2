/* Keys, clicks, and the commands that change what is looked at. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "tests/support/view_test.h"
#include "tests/views/scenarios.h"
#include "views/keys.h"
#include "views/scene.h"
#include "views/widgets/window.h"

/* NULL expects the key to mean nothing. */
static void assert_key(const ViewTest *screen, const char *key, const char *expected)
{
    char line[MAX_TEXT];
    Text text = TEXT_IN(line);
    Problem why_not;
    assert_int_equal(key_command(key, &screen->state, screen->model, &text, &why_not),
                     expected != NULL);
    assert_string_equal(line, expected ? expected : "");
}

static void assert_refused(ViewTest *screen, const char *line, const char *reason)
{
    Command command;
    Problem problem;
    assert_true(command_parse(line, screen->scenario, &command, &problem));
    assert_false(view_apply(&screen->state, screen->model, &command, &problem));
    assert_non_null(strstr(problem.message, reason));
}

static void every_key_stands_for_a_command_that_parses(void **state)
{
    (void)state;
    ViewTest *screen = view_test_open(DICE_RUN);
    static const char *const settings[] = {"view overview", "view timeline", "help"};
    for (size_t s = 0; s < COUNT_OF(settings); s++) {
        view_test_command(screen, settings[s]);
        screen->state.play = PLAY_ASKING;
        const KeyList keys = keys_list(&screen->state);
        for (size_t i = 0; i < keys.count; i++) {
            const KeyInfo *info = keys.items[i];
            if (strcmp(info->key, ":") == 0)
                continue;
            char line[MAX_TEXT];
            Text text = TEXT_IN(line);
            Problem problem;
            Command command;
            assert_true(key_command(info->key, &screen->state, screen->model, &text, &problem));
            if (!command_parse(line, screen->scenario, &command, &problem))
                fail_msg("%s is '%s': %s", info->key, line, problem.message);
        }
    }
    view_test_close(screen);
}

static void keys_follow_the_moment(void **state)
{
    (void)state;
    ViewTest *screen = view_test_open(DICE_RUN);
    assert_key(screen, "Space", "pause");
    assert_key(screen, "Enter", NULL);
    assert_key(screen, "d", "set dice off");
    screen->state.play = PLAY_ASKING;
    assert_key(screen, "Space", "resume");
    assert_key(screen, "Enter", "next");
    view_test_command(screen, "select P2");
    assert_key(screen, "g", "burst 100 on P2");
    assert_key(screen, "Left", "select previous");
    view_test_command(screen, "view timeline");
    assert_key(screen, "Left", "pan left");
    view_test_close(screen);
}

static void a_clickers_stray_keys_mean_nothing_but_escape_closes_an_overlay(void **state)
{
    (void)state;
    ViewTest *screen = view_test_open(DICE_RUN);
    static const char *const strays[] = {".", "b", "B", "F5", "Escape"};
    for (size_t i = 0; i < COUNT_OF(strays); i++)
        assert_key(screen, strays[i], NULL);
    view_test_command(screen, "help");
    assert_key(screen, "Escape", "help");
    view_test_command(screen, "help");
    assert_int_equal(screen->state.overlay, OVERLAY_NONE);
    view_test_close(screen);
}

static void m_twice_unblocks_the_same_thread_though_its_p_has_moved_on(void **state)
{
    (void)state;
    ViewTest *screen = view_test_open(ONE_P_RUN);
    view_test_run_to(screen, MILLISECOND);
    assert_key(screen, "m", "block M0");
    view_test_command(screen, "block M0");
    view_test_run_to(screen, 30 * MILLISECOND);
    assert_int_equal(screen->model->ps[0].m, 1);
    assert_key(screen, "m", "unblock M0");
    view_test_command(screen, "select M1");
    assert_key(screen, "m", "block M1");
    view_test_close(screen);
}

static void m_on_an_idle_p_says_why_not(void **state)
{
    (void)state;
    ViewTest *screen = view_test_open("func main\n cpu 50ms\nend\n");
    view_test_run_to(screen, 5 * MILLISECOND);
    view_test_command(screen, "select P3");
    char line[MAX_TEXT];
    Text text = TEXT_IN(line);
    Problem why_not;
    assert_false(key_command("m", &screen->state, screen->model, &text, &why_not));
    assert_non_null(strstr(why_not.message, "P3 has no thread"));
    view_test_close(screen);
}

static void what_the_run_lacks_cannot_be_selected(void **state)
{
    (void)state;
    ViewTest *screen = view_test_open(DICE_RUN);
    view_test_run_to(screen, MILLISECOND);
    assert_refused(screen, "select P4", "no P4");
    assert_refused(screen, "point M99", "no M99");
    assert_refused(screen, "follow G22", "no G22");
    assert_refused(screen, "follow worker#21", "worker#21");
    view_test_command(screen, "follow worker#3");
    assert_int_equal(screen->state.selected.kind, TARGET_G);
    assert_int_equal(screen->state.selected.id, 4);
    view_test_close(screen);
}

static void the_screen_knows_the_names_of_views_panes_and_orders(void **state)
{
    (void)state;
    ViewTest *screen = view_test_open(DICE_RUN);
    const ViewState *view = &screen->state;
    view_test_command(screen, "view Source");
    view_test_command(screen, "panes procs dice");
    view_test_command(screen, "point global");
    view_test_command(screen, "sort state");
    assert_int_equal(view->view, VIEW_SOURCE);
    assert_int_equal(view->panes, 1 << PANE_PROCS | 1 << PANE_DICE);
    assert_true(target_is(view->pointed, TARGET_PANE, PANE_GLOBAL));
    assert_int_equal(view->sort, SORT_STATE);
    view_test_command(screen, "panes all");
    view_test_command(screen, "sort next");
    assert_int_equal(view->panes, ALL_PANES);
    assert_int_equal(view->sort, SORT_TIME);
    assert_refused(screen, "point all", "unknown pane");
    assert_refused(screen, "view dcie", "did you mean 'dice'");
    assert_refused(screen, "panes procs stroy", "did you mean 'story'");
    view_test_close(screen);
}

static void the_selection_wraps_and_in_the_timeline_reaches_the_threads(void **state)
{
    (void)state;
    ViewTest *screen = view_test_open(DICE_RUN);
    view_test_command(screen, "select previous");
    assert_int_equal(screen->state.selected_p, 3);
    view_test_command(screen, "view timeline");
    view_test_command(screen, "select next");
    assert_int_equal(screen->state.selected.kind, TARGET_M);
    assert_int_equal(screen->state.selected.id, 0);
    view_test_close(screen);
}

static void assert_click(const ViewTest *screen, const char *on, const char *action)
{
    const Rect found = view_test_find(screen, on);
    assert_false(rect_is_empty(found));
    assert_string_equal(grid_action_at(&screen->grid, found.x, found.y), action);
}

static void ps_ms_gs_and_keys_can_be_clicked(void **state)
{
    (void)state;
    ViewTest *screen = view_test_open(DICE_RUN);
    view_test_run_to(screen, MILLISECOND / 2);
    view_test_draw(screen, 80, 24);
    assert_click(screen, "P2", "select P2");
    assert_click(screen, "M0", "select M0");
    assert_click(screen, "G21", "select G21");
    assert_click(screen, "help", "key ?");
    view_test_close(screen);
}

static void the_timeline_zooms_pans_and_comes_back_to_the_present(void **state)
{
    (void)state;
    ViewTest *screen = view_test_open(MIXED_RUN);
    view_test_run_to(screen, 189 * MILLISECOND);
    assert_int_equal(window_chosen(&screen->state, screen->model).span, 100 * MILLISECOND);
    view_test_command(screen, "zoom in");
    Window window = window_chosen(&screen->state, screen->model);
    assert_int_equal(window.span, 50 * MILLISECOND);
    assert_int_equal(window.start, 140 * MILLISECOND);

    view_test_command(screen, "pan left");
    view_test_run_to(screen, 250 * MILLISECOND);
    assert_int_equal(window_chosen(&screen->state, screen->model).start, 130 * MILLISECOND);
    for (int32_t i = 0; i < 10; i++)
        view_test_command(screen, "pan right");
    assert_int_equal(screen->state.timeline_end, NEVER);

    for (int32_t i = 0; i < 50; i++)
        view_test_command(screen, "zoom out");
    window = window_chosen(&screen->state, screen->model);
    assert_int_equal(window.start, 0);
    assert_int_equal(window.span, 500 * MILLISECOND);
    view_test_close(screen);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_key_stands_for_a_command_that_parses),
        cmocka_unit_test(keys_follow_the_moment),
        cmocka_unit_test(a_clickers_stray_keys_mean_nothing_but_escape_closes_an_overlay),
        cmocka_unit_test(m_twice_unblocks_the_same_thread_though_its_p_has_moved_on),
        cmocka_unit_test(m_on_an_idle_p_says_why_not),
        cmocka_unit_test(what_the_run_lacks_cannot_be_selected),
        cmocka_unit_test(the_screen_knows_the_names_of_views_panes_and_orders),
        cmocka_unit_test(the_selection_wraps_and_in_the_timeline_reaches_the_threads),
        cmocka_unit_test(ps_ms_gs_and_keys_can_be_clicked),
        cmocka_unit_test(the_timeline_zooms_pans_and_comes_back_to_the_present),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
