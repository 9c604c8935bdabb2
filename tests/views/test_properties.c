/* What holds of every screen, whatever its size and moment. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "app/player/complete.h"
#include "engine/base/random.h"
#include "tests/support/view_test.h"
#include "tests/views/scenarios.h"
#include "views/keys.h"
#include "views/scene.h"

static void assert_shows(const ViewTest *screen, const char *text)
{
    if (!strstr(screen->text, text))
        fail_msg("no '%s' in:\n%s", text, screen->text);
}

static void assert_sound(const Grid *grid)
{
    for (int32_t y = 0; y < grid->height; y++) {
        for (int32_t x = 0; x < grid->width; x++) {
            const Cell *cell = grid_at(grid, x, y);
            const bool wide = cell->character != WIDE_TAIL && glyph_width(cell->character) == 2;
            const bool tail = x + 1 < grid->width && cell[1].character == WIDE_TAIL;
            const bool control =
                cell->character != WIDE_TAIL && character_is_control(cell->character);
            const bool plain = cell->character >= ' ' && cell->character <= '~' && !cell->mark;
            if (wide != tail || control || ink_role(cell->ink) >= ROLE_COUNT ||
                (grid->ascii && !plain))
                fail_msg("cell %d,%d of %dx%d holds U+%04X", x, y, grid->width, grid->height,
                         cell->character);
        }
    }
}

static void every_size_draws_soundly(void **state)
{
    (void)state;
    ViewTest *screen = view_test_open("set dice on\n" MIXED_RUN);
    view_test_run_to(screen, 50 * MILLISECOND);
    view_test_run_until(screen, EV_STEAL);
    screen->state.spotlight.progress = 400;
    static const char *const changes[] = {"view overview", "view timeline", "help"};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        view_test_command(screen, changes[i]);
        for (int32_t width = 1; width <= 210; width += width < 34 ? 1 : 11) {
            for (int32_t height = 1; height <= 52; height += height < 13 ? 1 : 6) {
                view_test_draw(screen, width, height);
                assert_sound(&screen->grid);
            }
        }
    }
    view_test_close(screen);
}

static bool is_a_step(const Event *event)
{
    return event_weight(event) != WEIGHT_QUIET && event->kind != EV_SPAWN;
}

static void shuffle_state(ViewState *view, Random *random)
{
    view->view = (ViewKind)random_below(random, VIEW_COUNT);
    view->overlay =
        random_below(random, 8) ? OVERLAY_NONE : (Overlay)random_below(random, OVERLAY_COUNT);
    view->play = (PlayState)random_below(random, PLAY_ENDED + 1);
    view->panes = random_below(random, 2) ? ALL_PANES : random_below(random, ALL_PANES);
    view->selected_p = (int32_t)random_below(random, 300);
    view->selected =
        (Target){(TargetKind)random_below(random, TARGET_PANE), random_below(random, 40)};
    view->pointed =
        (Target){(TargetKind)random_below(random, TARGET_PANE + 1), random_below(random, 12)};
    view->spotlight.progress = (int32_t)random_below(random, SPOTLIGHT_DONE + 1);
    view->prompt.open = random_below(random, 8) == 0;
}

/* A glyph with no stand-in would show as a question mark, and may be missing from the font too. */
static void any_moment_draws_soundly_and_every_glyph_has_an_ascii_stand_in(void **state)
{
    (void)state;
    static const char *const runs[] = {
        MIXED_RUN, "set dice on\nset crit on\nset procs 9\n" MIXED_RUN,
        "set procs 1\nset ring 4\n" MIXED_RUN, "set procs 200\n" MIXED_RUN};
    Random random = random_stream(1, 0);
    for (size_t i = 0; i < COUNT_OF(runs); i++) {
        ViewTest *screen = view_test_open(runs[i]);
        for (int32_t step = 0; step < 300; step++) {
            view_test_run_until_that(screen, is_a_step);
            shuffle_state(&screen->state, &random);
            screen->grid.ascii = step % 3 == 0;
            view_test_draw(screen, 30 + (int32_t)random_below(&random, 120),
                           8 + (int32_t)random_below(&random, 36));
            assert_sound(&screen->grid);
            for (int32_t c = 0; c < screen->grid.width * screen->grid.height; c++) {
                const uint32_t character = screen->grid.cells[c].character;
                if (character != '?' && glyph_ascii(character) == '?')
                    fail_msg("U+%04X has no stand-in", character);
            }
        }
        view_test_close(screen);
    }
}

static void a_model_with_no_run_draws_its_frame(void **state)
{
    (void)state;
    ViewTest *screen = view_test_open(DICE_RUN);
    model_free(screen->model);
    screen->model = model_new(MODEL_FULL);
    for (screen->state.view = 0; screen->state.view < VIEW_COUNT; screen->state.view++) {
        view_test_draw(screen, 80, 24);
        assert_shows(screen, "q quit");
    }
    view_test_close(screen);
}

static int32_t ps_that_can_be_clicked(const Grid *grid)
{
    bool seen[MAX_PROCS] = {false};
    int32_t count = 0;
    for (size_t i = 0; i < grid->hotspot_count; i++) {
        if (strncmp(grid->hotspots[i].action, "select P", 8) != 0)
            continue;
        bool *p = &seen[strtol(grid->hotspots[i].action + 8, NULL, 10)];
        count += !*p;
        *p = true;
    }
    return count;
}

static void every_p_the_caption_and_the_keys_are_there_from_64x18_up(void **state)
{
    (void)state;
    static const int32_t counts[] = {1, 4, 7, 16, 33, 64, 129, 256};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        char scenario[MAX_TEXT];
        (void)snprintf(scenario, sizeof scenario, "set procs %d\n%s", counts[i], MIXED_RUN);
        ViewTest *screen = view_test_open(scenario);
        view_test_run_to(screen, 5 * MILLISECOND);
        strcpy(screen->state.caption, "Watch the queues: one P has all the work, and the others "
                                      "have none. In a moment each of them will come to steal half "
                                      "of what is left. Ready?");
        for (int32_t width = 64; width <= 200; width += 17) {
            for (int32_t height = 18; height <= 50; height += 4) {
                view_test_draw(screen, width, height);
                const int32_t shown = ps_that_can_be_clicked(&screen->grid);
                for (int32_t p = shown; p < counts[i]; p++)
                    assert_true(screen->model->ps[p].state == P_IDLE &&
                                screen->model->ps[p].runs == 0);
                assert_shows(screen, "Watch the queues");
                assert_shows(screen, "Ready?");
                assert_shows(screen, "space pause");
                assert_shows(screen, "? help");
            }
        }
        view_test_close(screen);
    }
}

static void far_too_small_says_so(void **state)
{
    (void)state;
    ViewTest *screen = view_test_open(DICE_RUN);
    view_test_draw(screen, 20, 5);
    assert_shows(screen, "Too small: 20x5");
    view_test_close(screen);
}

static void a_caption_of_up_to_three_rows_moves_nothing(void **state)
{
    (void)state;
    ViewTest *screen = view_test_open(DICE_RUN);
    static const char *const words[] = {"words ", "調度器 ", "e\u0301🎲\ufe0f "};
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        Text caption = TEXT_IN(screen->state.caption);
        while (wrap_height(caption.data, 76) <= 3) {
            view_test_draw(screen, 80, 24);
            assert_sound(&screen->grid);
            assert_int_equal(view_test_find(screen, "P0").y, 4);
            text_add(&caption, words[i]);
        }
    }
    view_test_close(screen);
}

static void a_queue_of_100000_shows_its_length_and_its_scale(void **state)
{
    (void)state;
    ViewTest *screen = view_test_open("set procs 1\nfunc main\n spin 1s\nend\n");
    view_test_run_to(screen, MILLISECOND);
    view_test_command(screen, "burst 100000 on global");
    view_test_draw(screen, 80, 24);
    assert_shows(screen, "100k ▊▊▊");
    assert_shows(screen, "▊ = 4,000 Gs");
    view_test_command(screen, "point G50000");
    view_test_draw(screen, 80, 24);
    assert_shows(screen, "►G50000");
    view_test_close(screen);
}

static bool steals_several(const Event *event)
{
    return event->kind == EV_STEAL && event->count > 1;
}

static void stolen_goroutines_travel_from_the_victims_row_to_the_thiefs(void **state)
{
    (void)state;
    ViewTest *screen = view_test_open(DICE_RUN);
    const Event *steal = view_test_run_until_that(screen, steals_several);
    strcpy(screen->state.caption, "Watch.");
    view_test_command(screen, "panes procs global");
    char name[16];
    (void)snprintf(name, sizeof name, "G%u ", screen->state.spotlight.note.gs[0]);
    Rect seen[11];
    int32_t moves = 0;
    for (int32_t i = 0; i <= 10; i++) {
        screen->state.spotlight.progress = i * SPOTLIGHT_DONE / 10;
        view_test_draw(screen, 200, 13);
        seen[i] = view_test_find(screen, name);
        assert_false(rect_is_empty(seen[i]));
        moves += i > 0 && memcmp(&seen[i], &seen[i - 1], sizeof(Rect)) != 0;
    }
    char row[16];
    (void)snprintf(row, sizeof row, "P%d M", steal->other);
    assert_int_equal(seen[0].y, view_test_find(screen, row).y);
    (void)snprintf(row, sizeof row, "steals from P%d", steal->other);
    assert_int_equal(seen[10].y, view_test_find(screen, row).y);
    assert_int_equal(seen[10].x, seen[0].x);
    assert_true(moves >= 5);
    view_test_close(screen);
}

static void assert_base_shows(const ViewTest *screen, const char *sign, int32_t p)
{
    const Rect base = view_test_find(screen, sign);
    char action[MAX_NAME];
    (void)snprintf(action, sizeof action, "select P%d", p);
    assert_false(rect_is_empty(base));
    assert_string_equal(grid_action_at(&screen->grid, base.x, base.y), action);
}

static void ps_that_were_never_needed_leave_their_room_to_the_others(void **state)
{
    (void)state;
    ViewTest *screen = view_test_open("set procs 256\nfunc w\n cpu 9ms\nend\nat 0 burst 3 w\n");
    view_test_run_to(screen, MILLISECOND);
    view_test_draw(screen, 80, 24);
    assert_shows(screen, "8 of 256 Ps; the rest idle");
    assert_shows(screen, "P7 ");
    view_test_close(screen);
}

static void among_towers_the_victim_and_the_thief_are_marked(void **state)
{
    (void)state;
    static const char *const runs[] = {"set procs 16\n", "set procs 40\n", "set procs 256\n"};
    for (size_t run = 0; run < COUNT_OF(runs); run++) {
        char text[MAX_TEXT];
        (void)snprintf(text, sizeof text, "%sfunc w\n cpu 9ms\nend\nat 0 burst 200 w on P0\n",
                       runs[run]);
        ViewTest *screen = view_test_open(text);
        view_test_command(screen, run < 2 ? "select P15" : "select P255");
        for (int32_t i = 0; i < 12; i++) {
            const Event steal = *view_test_run_until(screen, EV_STEAL);
            view_test_draw(screen, 80, 24);
            assert_base_shows(screen, "▲", steal.other);
            assert_base_shows(screen, "▼", steal.p);
        }
        view_test_close(screen);
    }
}

static int32_t count_in_row(const Grid *grid, int32_t y, uint32_t character)
{
    int32_t count = 0;
    for (int32_t x = 0; x < grid->width; x++)
        count += grid_at(grid, x, y)->character == character;
    return count;
}

static void queues_are_drawn_to_one_scale(void **state)
{
    (void)state;
    ViewTest *screen =
        view_test_open("set procs 3\nset steal none\nfunc w\n cpu 9ms\nend\n"
                       "at 0 burst 9 w on P0\nat 0 burst 61 w on P1\nat 0 burst 31 w on P2\n");
    view_test_run_to(screen, MILLISECOND);
    static const char *const rows[] = {"  8 ▊", " 60 ▊", " 30 ▊"};
    static const int32_t blocks[] = {4, 30, 15};
    view_test_draw(screen, 80, 24);
    assert_shows(screen, "▊ = 2 Gs");
    for (size_t p = 0; p < COUNT_OF(rows); p++)
        assert_int_equal(count_in_row(&screen->grid, view_test_find(screen, rows[p]).y, L'▊'),
                         blocks[p]);
    view_test_close(screen);
}

static void a_pane_that_is_asked_for_is_shown_or_named_as_left_out(void **state)
{
    (void)state;
    const Keywords names = view_keywords(COMMAND_POINT);
    ViewTest *screen = view_test_open(MIXED_RUN);
    view_test_run_to(screen, 5 * MILLISECOND);
    Random random = {11};
    for (int32_t round = 0; round < 3000; round++) {
        screen->state.panes = 1 + random_below(&random, ALL_PANES - 1);
        view_test_draw(screen, 64 + (int32_t)random_below(&random, 100),
                       18 + (int32_t)random_below(&random, 30));
        const char *missing = strstr(screen->text, "no room for:");
        for (Pane pane = 0; pane < PANE_COUNT; pane++)
            if (screen->state.panes >> pane & 1 && rect_is_empty(screen->grid.panes[pane]) &&
                !(missing && strstr(missing, names.words[pane])))
                fail_msg("no %s in:\n%s", names.words[pane], screen->text);
    }
    view_test_command(screen, "panes procs source");
    view_test_draw(screen, 80, 24);
    assert_false(rect_is_empty(screen->grid.panes[PANE_SOURCE]));
    view_test_close(screen);
}

static void the_result_takes_its_row_without_dropping_a_pane(void **state)
{
    (void)state;
    ViewTest *screen = view_test_open(DICE_RUN);
    strcpy(screen->state.caption, "Look.");
    view_test_command(screen, "panes procs queues story");
    view_test_run_to(screen, SECOND);
    for (int32_t height = 18; height <= 50; height++) {
        screen->state.play = PLAY_PAUSED;
        view_test_draw(screen, 80, height);
        const Rect before = view_test_find(screen, "who ran when");
        screen->state.play = PLAY_ENDED;
        view_test_draw(screen, 80, height);
        assert_shows(screen, "all 21 goroutines finished");
        assert_int_equal(rect_is_empty(view_test_find(screen, "who ran when")),
                         rect_is_empty(before));
        assert_shows(screen, "what happened");
    }
    view_test_close(screen);
}

static void a_run_far_shorter_than_a_column_still_shows_in_its_lane(void **state)
{
    (void)state;
    ViewTest *screen =
        view_test_open("set procs 1\nfunc main\n sleep 50ms\n cpu 10us\n sleep 50ms\nend\n");
    view_test_run_to(screen, 90 * MILLISECOND);
    view_test_command(screen, "panes procs");
    view_test_draw(screen, 80, 24);
    assert_shows(screen, "─▂─");
    view_test_close(screen);
}

static void a_title_that_does_not_fit_is_cut_at_its_colon(void **state)
{
    (void)state;
    ViewTest *screen =
        view_test_open("title Stealing: who takes what from whom, and why on earth they do\n");
    view_test_draw(screen, 72, 24);
    assert_shows(screen, " Stealing   ");
    view_test_draw(screen, 140, 24);
    assert_shows(screen, "and why on earth they do");
    view_test_close(screen);
}

static void a_path_goes_once_the_run_has_moved_on(void **state)
{
    (void)state;
    ViewTest *screen = view_test_open(STEAL_RUN);
    view_test_run_until(screen, EV_STEAL);
    assert_non_null(strstr(view_test_draw(screen, 120, 36), "━ stole "));
    view_test_run_to(screen, MILLISECOND);
    screen->state.spotlight.on = true;
    assert_null(strstr(view_test_draw(screen, 120, 36), "◄━"));
    view_test_close(screen);
}

static bool fails(const Event *event)
{
    return event->kind == EV_ROLL && event->how == ROLL_FAILED;
}

static void nothing_gives_a_roll_away_while_the_die_tumbles(void **state)
{
    (void)state;
    ViewTest *screen = view_test_open("set dc 21\n" DICE_RUN);
    view_test_run_until_that(screen, fails);
    screen->state.spotlight.progress = DIE_LANDS - 1;
    view_test_draw(screen, 120, 36);
    assert_null(strstr(screen->text, "✗ FAILED"));
    assert_null(strstr(screen->text, "rolled"));
    screen->state.spotlight.progress = DIE_LANDS;
    view_test_draw(screen, 120, 36);
    assert_shows(screen, "✗ FAILED");
    assert_shows(screen, "rolled");
    view_test_close(screen);
}

static bool finds_nothing(const Event *event)
{
    return event->kind == EV_STEAL && event->count == 0;
}

static void with_the_dice_off_an_attempt_that_finds_nothing_is_seen(void **state)
{
    (void)state;
    ViewTest *screen = view_test_open(STEAL_RUN);
    view_test_run_until_that(screen, finds_nothing);
    view_test_draw(screen, 80, 24);
    assert_shows(screen, "nothing here");
    assert_shows(screen, "✗ empty");
    view_test_close(screen);
}

static void whatever_is_pointed_at_changes_more_than_its_colour(void **state)
{
    (void)state;
    ViewTest *screen = view_test_open(DICE_RUN);
    view_test_run_to(screen, 5 * MILLISECOND);
    static const char *const targets[] = {"procs",  "global", "waiting", "threads",
                                          "dice",   "queues", "totals",  "story",
                                          "looked", "P2",     "M0",      "G21"};
    char *plain = strdup(view_test_draw(screen, 64, 18));
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        char line[MAX_NAME];
        (void)snprintf(line, sizeof line, "point %s", targets[i]);
        view_test_command(screen, line);
        assert_string_not_equal(view_test_draw(screen, 64, 18), plain);
    }
    free(plain);
    view_test_close(screen);
}

static void scrolling_the_help_reaches_every_key_and_command(void **state)
{
    (void)state;
    ViewTest *screen = view_test_open(DICE_RUN);
    view_test_command(screen, "help");
    static char all[1 << 19];
    Text text = TEXT_IN(all);
    for (int32_t i = 0; i < 120; i++) {
        text_add(&text, view_test_draw(screen, 64, 18));
        view_test_command(screen, "select next");
    }
    const KeyList keys = keys_list(NULL);
    for (size_t i = 0; i < keys.count; i++)
        assert_true(!keys.items[i]->help || strstr(all, keys.items[i]->help));
    for (CommandKind kind = 0; kind < COMMAND_KIND_COUNT; kind++)
        assert_non_null(strstr(all, command_info(kind)->help));
    view_test_close(screen);
}

static void the_prompt_shows_usage_completions_errors_and_the_cursor(void **state)
{
    (void)state;
    ViewTest *screen = view_test_open(DICE_RUN);
    PromptState *prompt = &screen->state.prompt;
    *prompt = (PromptState){.open = true, .line = "set d", .cursor = 5, .chosen = -1};
    command_complete(prompt->line, &(Vocabulary){0}, &prompt->completions);
    view_test_draw(screen, 80, 24);
    assert_shows(screen, command_info(COMMAND_SET)->args);
    assert_shows(screen, " dice ");
    assert_int_equal(screen->grid.cursor_x, rect_right(view_test_find(screen, ":set d")));

    strcpy(prompt->error, "unknown setting 'd'");
    memset(prompt->line, 'x', 200);
    prompt->cursor = 200;
    view_test_draw(screen, 80, 24);
    assert_shows(screen, "✗ unknown setting 'd'");
    assert_in_range(screen->grid.cursor_x, 70, 79);
    view_test_close(screen);
}

static void a_roll_by_hand_is_asked_for(void **state)
{
    (void)state;
    ViewTest *screen = view_test_open(DICE_RUN);
    view_test_command(screen, "set dice manual");
    view_test_run_until(screen, EV_ASK_ROLL);
    screen->state.turn = TURN_THROW;
    view_test_draw(screen, 80, 24);
    assert_shows(screen, "Throw a d20!");
    assert_shows(screen, "enter throws, or type it");
    view_test_close(screen);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_size_draws_soundly),
        cmocka_unit_test(any_moment_draws_soundly_and_every_glyph_has_an_ascii_stand_in),
        cmocka_unit_test(a_model_with_no_run_draws_its_frame),
        cmocka_unit_test(every_p_the_caption_and_the_keys_are_there_from_64x18_up),
        cmocka_unit_test(far_too_small_says_so),
        cmocka_unit_test(a_caption_of_up_to_three_rows_moves_nothing),
        cmocka_unit_test(a_queue_of_100000_shows_its_length_and_its_scale),
        cmocka_unit_test(stolen_goroutines_travel_from_the_victims_row_to_the_thiefs),
        cmocka_unit_test(ps_that_were_never_needed_leave_their_room_to_the_others),
        cmocka_unit_test(among_towers_the_victim_and_the_thief_are_marked),
        cmocka_unit_test(queues_are_drawn_to_one_scale),
        cmocka_unit_test(a_pane_that_is_asked_for_is_shown_or_named_as_left_out),
        cmocka_unit_test(the_result_takes_its_row_without_dropping_a_pane),
        cmocka_unit_test(a_run_far_shorter_than_a_column_still_shows_in_its_lane),
        cmocka_unit_test(a_title_that_does_not_fit_is_cut_at_its_colon),
        cmocka_unit_test(a_path_goes_once_the_run_has_moved_on),
        cmocka_unit_test(nothing_gives_a_roll_away_while_the_die_tumbles),
        cmocka_unit_test(with_the_dice_off_an_attempt_that_finds_nothing_is_seen),
        cmocka_unit_test(whatever_is_pointed_at_changes_more_than_its_colour),
        cmocka_unit_test(scrolling_the_help_reaches_every_key_and_command),
        cmocka_unit_test(the_prompt_shows_usage_completions_errors_and_the_cursor),
        cmocka_unit_test(a_roll_by_hand_is_asked_for),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
