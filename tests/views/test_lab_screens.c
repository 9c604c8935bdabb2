/* Whole screens of the dice, stats, goroutines and source views and of the panels, and what holds
 * of them at any size. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "engine/base/random.h"
#include "tests/support/view_test.h"
#include "tests/views/scenarios.h"
#include "views/scene.h"

static const LessonEntry LESSONS[] = {
    {"demo", "Go's scheduler, live", NULL, false},
    {"dice", "D&D work stealing", NULL, false},
    {"調度 \x1b[2J", "My homework", "./調度 \x1b[2J.gmp", false},
    {"draft", "(line 3: unknown keyword 'cpo')", "./draft.gmp", true},
};

static ViewTest *open_with_source(const char *scenario)
{
    ViewTest *screen = view_test_open(scenario);
    screen->state.source_text = screen->scenario->text;
    screen->state.lessons = LESSONS;
    screen->state.lesson_count = COUNT_OF(LESSONS);
    return screen;
}

static bool is_a_natural_20(const Event *event)
{
    return event->kind == EV_ROLL && roll_face(event) == DIE_FACES;
}

static void the_dice_view_at_four_sizes(void **state)
{
    (void)state;
    ViewTest *screen = view_test_open("set dice on\nset crit on\n" MIXED_RUN);
    view_test_run_to(screen, SECOND);
    view_test_run_until_that(screen, is_a_natural_20);
    view_test_command(screen, "view dice");
    view_test_assert_matches(screen, "dice", 64, 18);
    view_test_assert_matches(screen, "dice", 80, 24);
    view_test_assert_matches(screen, "dice", 120, 36);
    view_test_assert_matches(screen, "dice", 200, 50);
    screen->grid.ascii = true;
    view_test_assert_matches(screen, "dice-ascii", 80, 24);
    view_test_close(screen);
}

static void two_dice_and_sixteen_ps(void **state)
{
    (void)state;
    ViewTest *screen = view_test_open("set dice on\nset advantage on\nset procs 16\n" MIXED_RUN);
    view_test_run_to(screen, SECOND);
    view_test_command(screen, "view dice");
    view_test_assert_matches(screen, "dice-advantage", 80, 24);
    view_test_close(screen);
}

static void the_stats_goroutines_and_source_views(void **state)
{
    (void)state;
    ViewTest *screen = open_with_source(MIXED_RUN);
    view_test_run_to(screen, 105 * MILLISECOND);
    view_test_command(screen, "select G3");
    static const char *const views[] = {"stats", "goroutines", "source"};
    for (size_t i = 0; i < COUNT_OF(views); i++) {
        char line[MAX_NAME];
        (void)snprintf(line, sizeof line, "view %s", views[i]);
        view_test_command(screen, line);
        view_test_assert_matches(screen, views[i], 64, 18);
        view_test_assert_matches(screen, views[i], 80, 24);
        view_test_assert_matches(screen, views[i], 120, 36);
    }
    view_test_close(screen);
}

static void the_panels(void **state)
{
    (void)state;
    ViewTest *screen = open_with_source(DICE_RUN);
    view_test_command(screen, "view source");
    view_test_command(screen, "settings");
    view_test_command(screen, "select 4");
    view_test_assert_matches(screen, "settings", 80, 24);
    view_test_assert_matches(screen, "settings", 120, 36);
    view_test_command(screen, "lessons");
    view_test_command(screen, "select 4");
    view_test_assert_matches(screen, "lessons", 80, 24);
    view_test_close(screen);
}

static void assert_printable(const Grid *grid)
{
    for (int32_t i = 0; i < grid->width * grid->height; i++) {
        const uint32_t character = grid->cells[i].character;
        const bool theirs = character == WIDE_TAIL || character == REPLACEMENT_CHARACTER ||
                            glyph_width(character) == 2;
        if (grid->ascii ? character < ' ' || character > '~'
                        : !theirs && character != '?' && glyph_ascii(character) == '?')
            fail_msg("U+%04X at %dx%d", character, grid->width, grid->height);
        assert_true(character == WIDE_TAIL || !character_is_control(character));
    }
}

static bool is_a_step(const Event *event)
{
    return event_weight(event) != WEIGHT_QUIET && event->kind != EV_SPAWN;
}

/* A click must stand for commands that parse, which it does not if its action was cut short. */
static void assert_clicks_parse(const ViewTest *screen)
{
    for (size_t i = 0; i < screen->grid.hotspot_count; i++) {
        char action[sizeof screen->grid.hotspots[i].action];
        memcpy(action, screen->grid.hotspots[i].action, sizeof action);
        char *rest = NULL;
        for (const char *line = strtok_r(action, "\n", &rest); line;
             line = strtok_r(NULL, "\n", &rest)) {
            Command command;
            Problem problem;
            if (strncmp(line, "key ", 4) != 0 && strstr(line, RULES_ACTION) != line &&
                !command_parse(line, screen->scenario, &command, &problem))
                fail_msg("'%s': %s", line, problem.message);
        }
    }
}

static void any_moment_and_size_draws_printably_with_any_number_of_ps(void **state)
{
    (void)state;
    static const int32_t counts[] = {1, 4, 16, 64, 256};
    static const ViewKind views[] = {VIEW_DICE, VIEW_STATS, VIEW_GOROUTINES, VIEW_SOURCE,
                                     VIEW_OVERVIEW};
    static const char *const moves[] = {"select next",  "select previous", "pan right",  "pan left",
                                        "select 99999", "sort next",       "filter wor", "filter"};
    Random random = random_stream(1, 0);
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        char scenario[MAX_TEXT];
        (void)snprintf(scenario, sizeof scenario,
                       "set procs %d\nset dice on\nset fumble on\nset advantage %s\n%s", counts[i],
                       i % 2 ? "off" : "against", MIXED_RUN);
        ViewTest *screen = open_with_source(scenario);
        for (int32_t step = 0; step < 250; step++) {
            view_test_run_until_that(screen, is_a_step);
            screen->state.view = views[(size_t)step % COUNT_OF(views)];
            screen->state.overlay = step % 7 == 0    ? OVERLAY_SETTINGS
                                    : step % 11 == 0 ? OVERLAY_LESSONS
                                                     : OVERLAY_NONE;
            screen->state.spotlight.progress = (int32_t)random_below(&random, SPOTLIGHT_DONE + 1);
            screen->grid.ascii = step % 3 == 0;
            view_test_command(screen, moves[random_below(&random, COUNT_OF(moves))]);
            view_test_draw(screen, 30 + (int32_t)random_below(&random, 180),
                           8 + (int32_t)random_below(&random, 46));
            assert_printable(&screen->grid);
            if (step % 7 == 0)
                assert_clicks_parse(screen);
        }
        view_test_close(screen);
    }
}

static void with_nothing_to_list_every_move_is_harmless(void **state)
{
    (void)state;
    ViewTest *screen = view_test_open(DICE_RUN);
    model_free(screen->model);
    screen->model = model_new(MODEL_FULL);
    screen->state.source_text = NULL;
    static const char *const places[][2] = {
        {"view dice", "Press d to turn the dice on"},
        {"view stats", "No goroutine has started"},
        {"view goroutines", "no goroutine to list"},
        {"view source", "no source to show"},
        {"lessons", "no lessons to pick"},
    };
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        view_test_command(screen, places[i][0]);
        view_test_command(screen, "select next");
        view_test_command(screen, "select previous");
        view_test_command(screen, "select 3");
        assert_non_null(strstr(view_test_draw(screen, 80, 24), places[i][1]));
    }
    view_test_close(screen);
}

/* Gives the screen the model of a real program whose source shows only so much. */
static void watch_instead(ViewTest *screen, uint32_t knows, const Event *events, size_t count)
{
    const Event opening[] = {
        {.kind = EV_START, .p = NO_ID, .m = NO_ID, .text = ""},
        {.kind = EV_SOURCE, .p = NO_ID, .m = NO_ID, .extra = knows, .text = ""},
        {.kind = EV_NAME, .p = NO_ID, .m = NO_ID, .how = NAME_FUNC, .text = "?", .count = 1},
        {.kind = EV_SET, .p = NO_ID, .m = NO_ID, .other = SETTING_PROCS, .value = 2},
    };
    model_free(screen->model);
    screen->model = model_new(MODEL_FULL);
    screen->state.source_text = NULL;
    for (size_t i = 0; i < COUNT_OF(opening) + count; i++)
        if (!model_apply(screen->model,
                         i < COUNT_OF(opening) ? &opening[i] : &events[i - COUNT_OF(opening)]))
            fail_msg("%s", screen->model->violation);
}

static void assert_view_holds(ViewTest *screen, const char *command, const char *text)
{
    view_test_command(screen, command);
    if (!strstr(view_test_draw(screen, 120, 36), text))
        fail_msg("no '%s' in:\n%s", text, screen->text);
}

static void of_a_real_program_only_what_its_source_holds_is_shown(void **state)
{
    (void)state;
    ViewTest *screen = view_test_open(DICE_RUN);
    const Event rolls[] = {
        {.kind = EV_ROLL, .p = 1, .m = NO_ID, .how = ROLL_FAILED, .extra = roll_pack(10, 0, 0, 0)},
        {.kind = EV_ROLL, .p = 1, .m = NO_ID, .how = ROLL_STOLE, .extra = roll_pack(11, 0, 0, 0)},
    };
    watch_instead(screen, KNOWS_ROLLS, rolls, COUNT_OF(rolls));
    assert_view_holds(screen, "view dice", "The DC must be 11.");
    assert_null(strstr(screen->text, "fair"));
    assert_null(strstr(screen->text, "needs"));
    assert_view_holds(screen, "view stats", "does not show waits");
    assert_view_holds(screen, "view goroutines", "does not show single goroutines");

    const Event seen = {
        .kind = EV_SEEN_G, .g = 900, .p = NO_ID, .m = NO_ID, .other = NO_ID, .how = SEEN_RUNNABLE};
    watch_instead(screen, KNOWS_STATES | KNOWS_TIME, &seen, 1);
    assert_view_holds(screen, "view dice", "logged no roll");
    assert_view_holds(screen, "follow G900", "It is runnable.");
    assert_view_holds(screen, "view source", "no source to show");
    assert_view_holds(screen, "settings", "cannot be set from here");
    view_test_close(screen);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_dice_view_at_four_sizes),
        cmocka_unit_test(two_dice_and_sixteen_ps),
        cmocka_unit_test(the_stats_goroutines_and_source_views),
        cmocka_unit_test(the_panels),
        cmocka_unit_test(of_a_real_program_only_what_its_source_holds_is_shown),
        cmocka_unit_test(any_moment_and_size_draws_printably_with_any_number_of_ps),
        cmocka_unit_test(with_nothing_to_list_every_move_is_harmless),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
