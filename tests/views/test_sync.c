/* Channels, mutexes, deadlocks, the output and the source, as they are drawn. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "app/player/screen_track.h"
#include "engine/base/random.h"
#include "tests/support/view_test.h"
#include "tests/views/scenarios.h"
#include "views/scene.h"
#include "views/sync/pane.h"

#define PIPELINE                                                                                   \
    "title A pipeline\nchan jobs 4\nchan results\nmutex ledger\n"                                  \
    "func producer\n repeat 12\n  cpu 500us\n  send jobs\n end\nend\n"                             \
    "func worker\n range jobs\n  lock ledger\n  cpu 2ms\n  unlock ledger\n  send results\n end\n"  \
    "end\n"                                                                                        \
    "func sink\n range results\n  cpu 1ms\n  print got one\n end\nend\n"                           \
    "func main\n go producer x3\n go worker x4\n go sink x2\n wait\nend\n"

static ViewTest *open_at(const char *scenario, Nanos t, const char *command)
{
    ViewTest *screen = view_test_open(scenario);
    screen->state.source_text = screen->scenario->text;
    view_test_run_to(screen, t);
    screen->state.play = screen->model->ended ? PLAY_ENDED : PLAY_RUNNING;
    view_test_command(screen, command);
    return screen;
}

/* G2 holds fork0 and waits for fork1, and so on around the table. */
static ViewTest *open_philosophers(int32_t count, Nanos t, const char *command)
{
    static char scenario[1 << 15];
    Text text = TEXT_IN(scenario);
    for (int32_t i = 0; i < count; i++)
        text_addf(&text, "mutex fork%d\n", i);
    for (int32_t i = 0; i < count; i++)
        text_addf(&text, "func phil%d\n lock fork%d\n sleep 1ms\n lock fork%d\nend\n", i, i,
                  (i + 1) % count);
    text_add(&text, "func main\n");
    for (int32_t i = 0; i < count; i++)
        text_addf(&text, " go phil%d\n", i);
    text_add(&text, " wait\nend\n");
    return open_at(scenario, t, command);
}

static Rect find(const ViewTest *screen, const char *text)
{
    const Rect found = view_test_find(screen, text);
    if (rect_is_empty(found))
        fail_msg("no '%s' in:\n%s", text, screen->text);
    return found;
}

static int32_t count_cells(const ViewTest *screen, Role role, uint32_t character)
{
    int32_t count = 0;
    for (int32_t i = 0; i < screen->grid.width * screen->grid.height; i++)
        count += screen->grid.cells[i].ink == role && screen->grid.cells[i].character == character;
    return count;
}

static void whole_screens(void **state)
{
    (void)state;
    ViewTest *screen = open_at(PIPELINE, 9 * MILLISECOND, "view sync");
    screen->grid.flat = true;
    view_test_assert_matches(screen, "sync", 64, 18);
    view_test_assert_matches(screen, "sync", 80, 24);
    view_test_assert_matches(screen, "sync", 120, 36);
    view_test_close(screen);
    screen = open_philosophers(2, SECOND, "view sync");
    screen->grid.flat = true;
    view_test_assert_matches(screen, "deadlock", 80, 24);
    view_test_close(screen);
}

static void each_line_has_its_head_next_to_the_channel(void **state)
{
    (void)state;
    ViewTest *screen = open_at("set procs 1\nset runnext off\nchan in\nchan out\n"
                               "func taker\n recv in\nend\nfunc giver\n send out\nend\n"
                               "func main\n go taker x2\n go giver x2\n sleep 1s\nend\n",
                               MILLISECOND, "panes sync");
    view_test_draw(screen, 80, 24);
    assert_true(find(screen, "G3").x < find(screen, "G2").x);
    assert_true(find(screen, "G2").x < find(screen, "chan in").x);
    assert_true(find(screen, "chan out").x < find(screen, "G4").x);
    assert_true(find(screen, "G4").x < find(screen, "G5").x);
    assert_int_equal(find(screen, "2 waiting to receive").y, find(screen, "chan in").y);
    assert_int_equal(find(screen, "2 waiting to send").y, find(screen, "chan out").y);
    view_test_close(screen);
}

static void a_buffer_fills_and_looks_full_only_when_it_is(void **state)
{
    (void)state;
    static const int32_t capacities[] = {4, 1000};
    for (size_t i = 0; i < COUNT_OF(capacities); i++) {
        const int32_t sent[] = {0, 1, capacities[i] - 1, capacities[i]};
        int32_t before = -1;
        for (size_t k = 0; k < COUNT_OF(sent); k++) {
            char words[MAX_TEXT];
            (void)snprintf(words, sizeof words,
                           "chan c %d\nfunc main\n repeat %d\n send c\n end\n sleep 1s\nend\n",
                           capacities[i], sent[k]);
            ViewTest *screen = open_at(words, 100 * MILLISECOND, "panes sync");
            view_test_draw(screen, 80, 24);
            (void)snprintf(words, sizeof words, " %d/%d ", sent[k], capacities[i]);
            find(screen, words);
            assert_int_equal(strstr(screen->text, "full") != NULL, sent[k] == capacities[i]);
            assert_true(count_cells(screen, ROLE_STEAL, L'█') > before);
            before = count_cells(screen, ROLE_STEAL, L'█');
            view_test_close(screen);
        }
    }
}

static void a_mutex_names_its_holder_even_one_that_has_finished(void **state)
{
    (void)state;
    ViewTest *screen = open_at("mutex m\nfunc w\n lock m\n sleep 2ms\nend\n"
                               "func main\n go w\n sleep 1s\nend\n",
                               MILLISECOND, "panes sync");
    view_test_draw(screen, 80, 24);
    find(screen, "G2 w");
    find(screen, "since line 3");
    view_test_run_to(screen, 5 * MILLISECOND);
    view_test_draw(screen, 80, 24);
    find(screen, "G2 has finished");
    view_test_close(screen);
}

static void a_woken_goroutine_travels_from_its_line_to_runnext(void **state)
{
    (void)state;
    static const char *const places[] = {"view sync", "panes procs sync"};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        ViewTest *screen =
            open_at("set procs 1\nchan c\nfunc w\n recv c\nend\n"
                    "func main\n go w\n sleep 1ms\n cpu 1ms\n send c\n cpu 1ms\nend\n",
                    1500 * MICROSECOND, places[i]);
        view_test_draw(screen, 80, 24);
        const Rect in_line = find(screen, "G2");
        view_test_run_until(screen, EV_READY);
        strcpy(screen->state.caption, "Look.");
        int32_t rows[3];
        for (int32_t step = 0; step < 3; step++) {
            screen->state.spotlight.progress = step * SPOTLIGHT_DONE * 9 / 20;
            view_test_draw(screen, 80, 24);
            rows[step] = find(screen, "G2").y;
        }
        assert_int_equal(rows[0], in_line.y);
        assert_true((rows[1] - rows[0]) * (rows[2] - rows[1]) > 0);
        assert_in_range(rows[2] - find(screen, "next").y, 1, 5);
        view_test_close(screen);
    }
}

static void a_ring_has_every_goroutine_and_mutex_of_its_cycle(void **state)
{
    (void)state;
    for (int32_t count = 1; count <= 6; count++) {
        ViewTest *screen = open_philosophers(count, SECOND, "panes all");
        screen->state.play = PLAY_PAUSED; /* without the report */
        view_test_command(screen, "panes sync");
        view_test_draw(screen, 80, 24);
        for (int32_t i = 0; i < count; i++) {
            char name[MAX_NAME];
            (void)snprintf(name, sizeof name, "phil%d", i);
            find(screen, name);
            (void)snprintf(name, sizeof name, "fork%d", i);
            find(screen, name);
        }
        find(screen, "▼");
        find(screen, "▲");
        view_test_close(screen);
    }
}

static void a_long_cycle_says_that_there_is_more_and_scrolls_to_its_end(void **state)
{
    (void)state;
    ViewTest *screen = open_philosophers(40, SECOND, "view overview");
    view_test_draw(screen, 64, 18);
    find(screen, "more in the sync view");
    view_test_command(screen, "view sync");
    for (int32_t i = 0; i < 40; i++) {
        char words[MAX_NAME];
        (void)snprintf(words, sizeof words, "lock fork%d, held by G%d", (i + 1) % 40,
                       (i + 1) % 40 + 2);
        view_test_command(screen, "select next");
        view_test_draw(screen, 64, 18);
        find(screen, words);
    }
    view_test_close(screen);
}

static void the_report_never_cuts_a_cycle_short(void **state)
{
    (void)state;
    static const int32_t counts[] = {2, 3, 5, 8, 12, 40};
    static const int32_t sizes[][2] = {{64, 18}, {80, 24}, {120, 36}};
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        ViewTest *screen = open_philosophers(counts[i], SECOND, "panes procs");
        for (size_t k = 0; k < 2 * COUNT_OF(sizes); k++) {
            text_copy(screen->state.caption, sizeof screen->state.caption, k % 2 ? "Look." : "");
            view_test_draw(screen, sizes[k / 2][0], sizes[k / 2][1]);
            char last[MAX_NAME];
            (void)snprintf(last, sizeof last, "G%d", counts[i] + 1);
            if (!strstr(screen->text, "shows"))
                find(screen, last);
            assert_null(strstr(screen->text, "…"));
        }
        view_test_close(screen);
    }
}

static void a_deadlock_on_channels_says_who_waits_for_what_on_which_line(void **state)
{
    (void)state;
    ViewTest *screen = open_at("chan a\nchan b\nmutex m\nfunc w\n recv a\nend\n"
                               "func main\n go w x3\n lock m\n send b\nend\n",
                               SECOND, "view sync");
    view_test_draw(screen, 80, 24);
    assert_int_equal(find(screen, "3 × w").y, find(screen, "line 5  ━━► wait to receive from a").y);
    assert_int_equal(find(screen, "G1 main").y,
                     find(screen, "line 10 ━━► holds m and waits to send on b").y);
    view_test_close(screen);
}

static void a_cycle_is_drawn_while_other_goroutines_run_on(void **state)
{
    (void)state;
    ViewTest *screen = open_at("mutex m\nfunc w\n lock m\n lock m\nend\n"
                               "func main\n go w\n cpu 1s\nend\n",
                               5 * MILLISECOND, "view sync");
    view_test_draw(screen, 80, 24);
    find(screen, "a cycle of 1");
    assert_null(strstr(screen->text, "main"));
    view_test_close(screen);
}

static void main_that_ends_beside_a_cycle_gets_no_tick(void **state)
{
    (void)state;
    ViewTest *screen = open_at("mutex m\nfunc w\n lock m\n lock m\nend\n"
                               "func main\n go w\n cpu 5ms\nend\n",
                               SECOND, "view sync");
    view_test_draw(screen, 80, 24);
    find(screen, "✗ Done in 5.01ms, but with 1 goroutine in a deadlock.");
    view_test_close(screen);
}

static void fold(ViewTest *screen, Event event)
{
    event.t = screen->model->now;
    if (!model_apply(screen->model, &event))
        fail_msg("%s", screen->model->violation);
}

static void of_many_channels_the_blocked_come_first_and_a_select_is_in_each_line(void **state)
{
    (void)state;
    ViewTest *screen = open_at("set procs 1\nfunc main\n cpu 1s\nend\n", MILLISECOND, "view sync");
    for (int32_t i = 0; i < 5000; i++) {
        char name[MAX_NAME];
        const int32_t length = snprintf(name, sizeof name, "server.go:%d", i);
        fold(screen, (Event){.kind = EV_NAME,
                             .p = NO_ID,
                             .m = NO_ID,
                             .how = NAME_CHAN,
                             .other = i,
                             .text = name,
                             .count = (uint32_t)length});
    }
    const int32_t m = screen->model->ps[0].m;
    fold(screen, (Event){.kind = EV_PARK, .g = 1, .m = m, .how = WAIT_SELECT, .other = NO_ID});
    fold(screen,
         (Event){.kind = EV_CHAN, .g = 1, .m = m, .how = CHAN_OP_SELECT_RECV, .other = 4000});
    fold(screen,
         (Event){.kind = EV_CHAN, .g = 1, .m = m, .how = CHAN_OP_SELECT_SEND, .other = 4999});
    screen->state.now = screen->model->now + MILLISECOND;
    view_test_draw(screen, 80, 24);
    find(screen, " of 5,000");
    assert_int_equal(find(screen, "server.go:4000").y, find(screen, "recv  1").y);
    assert_int_equal(find(screen, "server.go:4999").y, find(screen, "send  1").y);

    fold(screen, (Event){.kind = EV_END,
                         .p = NO_ID,
                         .m = NO_ID,
                         .other = NO_ID,
                         .how = END_DEADLOCK,
                         .text = ""});
    view_test_draw(screen, 100, 24);
    assert_int_equal(find(screen, "in a select on server.go:4").y, find(screen, ", server.go:4").y);
    view_test_close(screen);
}

static void the_panes_come_with_a_program_that_needs_them_and_hold_still(void **state)
{
    (void)state;
    ViewTest *screen = open_at(STEAL_RUN, MILLISECOND, "panes all");
    view_test_draw(screen, 200, 50);
    assert_true(rect_is_empty(screen->grid.panes[PANE_SYNC]));
    assert_true(rect_is_empty(screen->grid.panes[PANE_OUTPUT]));
    view_test_command(screen, "panes procs sync output");
    view_test_draw(screen, 120, 36);
    find(screen, "no channel and no mutex");
    find(screen, "has no print");
    view_test_close(screen);

    screen = open_at(PIPELINE, 0, "panes all");
    Rect first[MAX_PANES];
    view_test_draw(screen, 120, 36);
    memcpy(first, screen->grid.panes, sizeof first);
    assert_false(rect_is_empty(first[PANE_SYNC]) || rect_is_empty(first[PANE_OUTPUT]));
    for (Nanos t = MILLISECOND; t < 40 * MILLISECOND; t += 3 * MILLISECOND) {
        view_test_run_to(screen, t);
        view_test_draw(screen, 120, 36);
        assert_memory_equal(&first[PANE_SYNC], &screen->grid.panes[PANE_SYNC], 2 * sizeof(Rect));
    }
    view_test_close(screen);
}

static void beside_the_die_at_80x24_the_counts_outrank_the_channels(void **state)
{
    (void)state;
    ViewTest *screen = open_at("set dice on\n" PIPELINE, 9 * MILLISECOND, "panes all");
    view_test_draw(screen, 80, 24);
    find(screen, "the die");
    find(screen, "handoffs");
    view_test_close(screen);
}

static void the_output_is_in_order_and_ends_with_the_latest(void **state)
{
    (void)state;
    ViewTest *screen = open_at("set procs 1\nset runnext off\nfunc w\n print I am {n}.\nend\n"
                               "func main\n go w x50\n wait\nend\n",
                               SECOND, "panes procs output");
    view_test_draw(screen, 80, 24);
    find(screen, "50 lines");
    const int32_t last = find(screen, "G51 I am 50.").y;
    assert_int_equal(last, rect_bottom(screen->grid.panes[PANE_OUTPUT]) - 2);
    assert_int_equal(find(screen, "G50 I am 49.").y, last - 1);
    assert_int_equal(find(screen, "G49 I am 48.").y, last - 2);
    view_test_close(screen);
}

static void the_source_stands_beside_the_ps_at_80_columns(void **state)
{
    (void)state;
    ViewTest *screen = open_at(STEAL_RUN, 2 * MILLISECOND, "panes procs source");
    view_test_draw(screen, 80, 24);
    assert_true(find(screen, "╭─ source").x > find(screen, "P3").x);
    assert_true(rect_holds(screen->grid.panes[PANE_SOURCE], find(screen, "go worker x7 on P0").x,
                           find(screen, "go worker x7 on P0").y));
    assert_int_equal(find(screen, "G1 ").y, find(screen, "wait ").y);
    view_test_close(screen);
}

static void what_was_stored_as_all_panes_still_means_all(void **state)
{
    (void)state;
    ViewState view = view_initial();
    screen_track_read(&view, &(Event){.other = CHANGE_PANES, .value = 1022});
    assert_int_equal(view.panes, 1022);
    screen_track_read(&view, &(Event){.other = CHANGE_PANES, .value = 1023});
    assert_int_equal(view.panes, ALL_PANES);
    ViewTest *screen = open_at(
        STEAL_RUN, 0, "panes procs global waiting threads dice queues totals story looked source");
    assert_int_equal(screen->state.panes, ALL_PANES);
    view_test_close(screen);
}

static bool any_event(const Event *event)
{
    return event_weight(event) != WEIGHT_QUIET;
}

static void the_pane_stays_in_its_box_at_any_size_and_moment(void **state)
{
    (void)state;
    ViewTest *screens[] = {open_at(PIPELINE, 0, "view sync"),
                           open_philosophers(3, SECOND, "view sync"),
                           open_philosophers(30, SECOND, "view sync"),
                           open_philosophers(30, 500 * MICROSECOND, "view sync")};
    Random random = random_stream(1, 0);
    for (int32_t round = 0; round < 600; round++) {
        ViewTest *screen = screens[(size_t)round % COUNT_OF(screens)];
        if (screen == screens[0])
            view_test_run_until_that(screen, any_event);
        screen->state.spotlight.progress = (int32_t)random_below(&random, SPOTLIGHT_DONE);
        screen->state.row = (int32_t)random_below(&random, 40);
        const Rect box = {2, 2, (int32_t)random_below(&random, 130),
                          (int32_t)random_below(&random, 30)};
        view_test_draw(screen, box.width + 4, box.height + 4);
        Grid *grid = &screen->grid;
        grid_clear(grid);
        sync_pane_draw(&(Scene){grid, screen->model, &screen->state, 0}, box);
        for (int32_t i = 0; i < grid->width * grid->height; i++) {
            const uint32_t character = grid->cells[i].character;
            if (glyph_ascii(character) == '?' ||
                (character != ' ' && !rect_holds(box, i % grid->width, i / grid->width)))
                fail_msg("U+%04X in round %d, %dx%d", character, round, box.width, box.height);
        }
    }
    for (size_t i = 0; i < COUNT_OF(screens); i++)
        view_test_close(screens[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(whole_screens),
        cmocka_unit_test(each_line_has_its_head_next_to_the_channel),
        cmocka_unit_test(a_buffer_fills_and_looks_full_only_when_it_is),
        cmocka_unit_test(a_mutex_names_its_holder_even_one_that_has_finished),
        cmocka_unit_test(a_woken_goroutine_travels_from_its_line_to_runnext),
        cmocka_unit_test(a_ring_has_every_goroutine_and_mutex_of_its_cycle),
        cmocka_unit_test(a_long_cycle_says_that_there_is_more_and_scrolls_to_its_end),
        cmocka_unit_test(the_report_never_cuts_a_cycle_short),
        cmocka_unit_test(a_deadlock_on_channels_says_who_waits_for_what_on_which_line),
        cmocka_unit_test(a_cycle_is_drawn_while_other_goroutines_run_on),
        cmocka_unit_test(main_that_ends_beside_a_cycle_gets_no_tick),
        cmocka_unit_test(of_many_channels_the_blocked_come_first_and_a_select_is_in_each_line),
        cmocka_unit_test(the_panes_come_with_a_program_that_needs_them_and_hold_still),
        cmocka_unit_test(beside_the_die_at_80x24_the_counts_outrank_the_channels),
        cmocka_unit_test(the_output_is_in_order_and_ends_with_the_latest),
        cmocka_unit_test(the_source_stands_beside_the_ps_at_80_columns),
        cmocka_unit_test(what_was_stored_as_all_panes_still_means_all),
        cmocka_unit_test(the_pane_stays_in_its_box_at_any_size_and_moment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
