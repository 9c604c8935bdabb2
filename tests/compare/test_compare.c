#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "app/compare/comparison_screen.h"
#include "app/compare/comparison_source.h"
#include "app/source/loop.h"
#include "tests/support/folder.h"
#include "views/compare/compare.h"

#include <cmocka.h>

#define JOBS "func job\ncpu 8ms..12ms\nend\nfunc main\ngo job x20\nwait\nend\n"
#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

enum { PAIR = 2 };

/* The arguments follow a file that holds `text`. */
static bool try_load(ComparisonPlan *plan, const char *text, const char *const *more,
                     Problem *problem)
{
    char *folder = folder_make();
    char path[MAX_TEXT];
    snprintf(path, sizeof path, "%s/mine.gmp", folder);
    FILE *file = fopen(path, "w");
    fputs(text, file);
    fclose(file);
    const char *arguments[16] = {"--lockstep", path};
    size_t count = 2;
    while (*more)
        arguments[count++] = *more++;
    Options options;
    assert_true(options_parse(&options, (Syntax){FLAGS_SCENARIO | FLAGS_VARY, 0}, arguments, count,
                              problem));
    options.repeatable = true;
    const bool loaded = plan_load(plan, &options, problem);
    options_free(&options);
    folder_remove(folder);
    return loaded;
}

static ComparisonPlan load(const char *text, const char *const *more)
{
    ComparisonPlan plan;
    Problem problem;
    if (!try_load(&plan, text, more, &problem))
        fail_msg("%s", problem.message);
    return plan;
}

static Source *run_to_end(const ComparisonPlan *plan, Sink *sink)
{
    Source *source = comparison_source_new(plan, MODEL_FIGURES, false);
    assert_int_equal(loop_run(source, sink), LOOP_ENDED);
    return source;
}

static Verdict verdict_on(const char *text, const char *const *more)
{
    ComparisonPlan plan = load(text, more);
    plan_bound(&plan, 50 * MILLISECOND);
    Source *source = run_to_end(&plan, &(Sink){0});
    const Verdict verdict = comparison_verdict(comparison_of(source));
    source_free(source);
    plan_free(&plan);
    return verdict;
}

static void assert_says(const char *text, const char *words)
{
    if (!strstr(text, words))
        fail_msg("no '%s' in:\n%s", words, text);
}

static void the_quicker_side_wins_whichever_it_is(void **state)
{
    (void)state;
    const char *text = "set preempt off\nfunc job\ncpu 10ms\nend\nfunc main\ngo job x8\nwait\nend";
    Verdict verdict = verdict_on(text, LIST("--vary", "procs=1,4"));
    assert_int_equal(verdict.winner, 1);
    assert_in_range(verdict.margin, 59900 * MICROSECOND, 60100 * MICROSECOND);
    assert_string_equal(verdict.result,
                        "procs=4 wins by 60ms: 20ms against 80ms, 4.0 times as fast.");
    assert_says(verdict.differences, "With procs=4: ");
    assert_says(verdict.differences, "P99 wait 10ms against 70ms");
    verdict = verdict_on(text, LIST("--vary", "procs=4,3"));
    assert_int_equal(verdict.winner, 0);
    assert_says(verdict.result, "33% less time");
}

static void up_to_four_sides_are_ranked(void **state)
{
    (void)state;
    const char *text = "set preempt off\nparam t 1ms\nfunc main\ncpu {t}\nend";
    Verdict verdict = verdict_on(text, LIST("--vary", "t=30ms,40ms,10ms,20ms"));
    assert_true(verdict.kind == VERDICT_WON && verdict.winner == 2 &&
                verdict.margin / MILLISECOND == 10);
    assert_string_equal(verdict.result, "t=10ms wins by 10ms: it finished in 10ms, t=20ms in 20ms, "
                                        "t=30ms in 30ms, and t=40ms in 40ms.");
    assert_int_equal(verdict_on(text, LIST("--vary", "t=200ms,100ms,99500us")).kind, VERDICT_TIE);
    text = "param room 0\nchan c {room}\nfunc main\nsend c\nsend c\nsend c\nend";
    verdict = verdict_on(text, LIST("--vary", "room=0,3,1"));
    assert_true(verdict.kind == VERDICT_WALKOVER && verdict.winner == 1);
    assert_says(verdict.result, "and room=1 deadlocked");
    assert_int_equal(verdict_on(text, LIST("--vary", "room=0..2")).kind, VERDICT_NONE);
}

static void each_of_three_or_four_sides_has_its_die_in_sight(void **state)
{
    (void)state;
    static const int32_t sizes[][2] = {{64, 18}, {80, 24}, {120, 36}, {200, 50}};
    for (int32_t count = 3; count <= MOST_SIDES; count++) {
        ComparisonPlan plan =
            load("set dice on\n" JOBS,
                 LIST("--vary", count == 3 ? "advantage=against,off,on" : "dc=2,8,14,20"));
        Source *source = comparison_source_new(&plan, MODEL_FULL, true);
        for (const Event *event; (event = source_peek(source, MILLISECOND)); source_pop(source))
            assert_true(source_fold(source, event));
        const ViewState view = view_initial();
        Grid grid = {0};
        for (size_t i = 0; i < COUNT_OF(sizes); i++) {
            grid_resize(&grid, sizes[i][0], sizes[i][1]);
            comparison_draw(&grid, comparison_of(source), &view);
            int32_t cells[MOST_SIDES] = {0};
            for (int32_t y = grid.height / 3; y < grid.height; y++)
                for (int32_t x = 0; x < grid.width; x++)
                    cells[x * count / grid.width] += grid_at(&grid, x, y)->character == L'▄';
            for (int32_t side = 0; side < count; side++)
                assert_true(cells[side] > 0);
        }
        grid_free(&grid);
        source_free(source);
        plan_free(&plan);
    }
}

static void a_margin_within_a_hundredth_is_a_tie(void **state)
{
    (void)state;
    const char *text = "param t 1ms\nfunc main\ncpu {t}\nend";
    Verdict verdict = verdict_on(text, LIST("--vary", "t=100ms,99500us"));
    assert_int_equal(verdict.kind, VERDICT_TIE);
    assert_int_equal(verdict.winner, NO_SIDE);
    assert_says(verdict.result, "t=99500us finished just");
    assert_int_equal(verdict_on(text, LIST("--vary", "t=100ms,98ms")).kind, VERDICT_WON);
    verdict = verdict_on(JOBS, LIST("--vary", "dc=1,20")); /* the dice are off */
    assert_says(verdict.result, "A dead heat");
    assert_says(verdict.differences, "much the same");
}

static void a_deadlock_never_wins_by_ending_first(void **state)
{
    (void)state;
    const char *text = "param room 0\nchan c {room}\nfunc main\nsend c\nsend c\ncpu 5ms\nend";
    Verdict verdict = verdict_on(text, LIST("--vary", "room=0,2"));
    assert_int_equal(verdict.kind, VERDICT_WALKOVER);
    assert_int_equal(verdict.winner, 1);
    assert_says(verdict.result, "room=0 deadlocked");
    verdict = verdict_on(text, LIST("--vary", "room=0,1"));
    assert_int_equal(verdict.kind, VERDICT_NONE);
    assert_int_equal(verdict.winner, NO_SIDE);
}

static void endless_runs_are_stopped_and_have_no_winner(void **state)
{
    (void)state;
    const char *text =
        "func job\ncpu 1ms\nend\nfunc main\nrepeat forever\ngo job x4\nwait\nend\nend";
    const Verdict verdict = verdict_on(text, LIST("--vary", "procs=1,4"));
    assert_int_equal(verdict.kind, VERDICT_NONE);
    assert_says(verdict.result, "neither had ended after 50ms. procs=4 had finished more");
    const char *ranging = "chan c\nfunc main\nclose c\nrange c\nend\ncpu 1s\nend";
    assert_int_equal(verdict_on(ranging, LIST("--vary", "procs=1,4")).kind, VERDICT_TIE);
    assert_says(verdict_on(JOBS, LIST("--vary", "procs=1,4", "--for", "100ms")).result,
                "procs=1 was still running after 100ms");
}

static void a_win_that_left_work_undone_says_so(void **state)
{
    (void)state;
    const char *text = "param t 1ms\nfunc job\ncpu 5ms\nend\nfunc main\ngo job x2\nsleep {t}\nend";
    assert_says(verdict_on(text, LIST("--vary", "t=1ms,9ms")).result,
                "The work was not the same: t=1ms finished 1 goroutine, and t=9ms 3.");
}

static void the_function_whose_waits_differ_is_named(void **state)
{
    (void)state;
    const char *text =
        "set procs 1\nfunc order\nnet 1ms..90ms\nend\nfunc tick\nrepeat 9000\nyield\n"
        "end\nend\nfunc main\ngo order x9\ngo tick\nsleep 9ms\nspin 200ms\nwait\nend";
    assert_says(verdict_on(text, LIST("--vary", "preempt=off,async")).differences,
                "P99 wait of order");
}

static Nanos lengths[PAIR][32], latest;

static void note_length(Sink *sink, const Source *source, const Event *event)
{
    (void)sink;
    const int32_t side = comparison_source_side(source);
    assert_true(event->t >= latest);
    latest = event->t;
    if (event->kind == EV_WORK && lengths[side][event->g] == 0)
        lengths[side][event->g] = event->value;
}

static void both_sides_get_the_same_tasks_in_one_order_of_time(void **state)
{
    (void)state;
    ComparisonPlan plan = load("set dice on\n" JOBS, LIST("--vary", "dc=1,19"));
    Source *source = run_to_end(&plan, &(Sink){.after = note_length});
    for (GId g = 2; g <= 21; g++) {
        assert_in_range(lengths[0][g], 8 * MILLISECOND, 12 * MILLISECOND);
        assert_int_equal(lengths[0][g], lengths[1][g]);
    }
    assert_int_not_equal(lengths[0][2], lengths[0][3]);
    source_free(source);
    plan_free(&plan);
}

static void a_side_that_refills_itself_for_ever_is_given_up_unless_it_has_a_length(void **state)
{
    (void)state;
    static const char refills[] = "func main\ncpu 1ms\nend\nwhen exit burst 1\n";
    for (int32_t bounded = 0; bounded < 2; bounded++) {
        ComparisonPlan plan = load(refills, LIST("--vary", "procs=1,2"));
        plan.duration = bounded * (10 * SECOND);
        Source *source = comparison_source_new(&plan, MODEL_FIGURES, false);
        assert_int_equal(loop_run(source, &(Sink){.most_events = 500}),
                         bounded ? LOOP_ENDED : LOOP_ENDLESS);
        source_free(source);
        plan_free(&plan);
    }
}

static void two_scenarios_or_two_parts_share_the_first_seed(void **state)
{
    (void)state;
    ComparisonPlan plan = load("set seed 9\n" JOBS, LIST("steal"));
    assert_int_equal(plan_scenario(&plan, 1)->settings.seed, 9);
    assert_string_equal(plan.title, "mine against steal");
    plan_free(&plan);
    const char *parts = JOBS "part one procs=1\npart two procs=2 seed=5\n";
    plan = load(parts, LIST("--vary", "part=one,two"));
    assert_int_equal(plan_scenario(&plan, 1)->settings.procs, 2);
    assert_true(plan_shares_seed(&plan));
    plan_free(&plan);
    plan = load(parts, LIST("--vary", "seed=3,4", "--part", "two"));
    assert_int_equal(plan_scenario(&plan, 0)->settings.procs, 2);
    assert_false(plan_shares_seed(&plan));
    plan_free(&plan);
}

static void what_cannot_be_compared_is_refused(void **state)
{
    (void)state;
    static const struct {
        const char *arguments[5], *words;
    } cases[] = {
        {{NULL}, "one --vary"},
        {{"steal", "--vary", "dc=1,2"}, "two to four scenarios with none"},
        {{"--vary", "dc=1,2", "--vary", "procs=1,2"}, "one --vary"},
        {{"--vary", "dc=1..20"}, "not 20"},
        {{"--vary", "dc=4"}, "not 1"},
        {{"--vary", "clock=live,lockstep"}, "cannot be varied"},
        {{"--vary", "speed=1,2"}, "cannot be varied"},
        {{"--vary", "prcs=1,2"}, "procs"},
        {{"--vary", "op-cost=1us,0"}, "op-cost"},
        {{"--vary", "part=a,b"}, "no parts"},
        {{"no-such-lesson"}, "no-such-lesson"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        ComparisonPlan plan;
        Problem problem;
        assert_false(try_load(&plan, JOBS, cases[i].arguments, &problem));
        assert_says(problem.message, cases[i].words);
    }
}

/* --- On a screen --- */

static ComparisonPlan shown_plan;

static Screen *open_screen(const char *text, const char *vary)
{
    shown_plan = load(text, LIST("--vary", vary));
    return comparison_screen_new(&shown_plan, &(ScreenOptions){0}, 0);
}

static void close_screen(Screen *shown)
{
    screen_free(shown);
    plan_free(&shown_plan);
}

/* Returns the wall time at which it stopped. */
static Nanos play(Screen *shown, Nanos wall, Nanos until)
{
    for (Nanos next = wall; next <= until && next != NEVER; next = screen_update(shown, wall))
        wall = next;
    return wall;
}

static const char *screen(Screen *shown, int32_t width, int32_t height)
{
    static char buffer[1 << 16];
    Text text = TEXT_IN(buffer);
    Grid grid = {0};
    grid_resize(&grid, width, height);
    screen_paint(shown, &grid);
    for (int32_t y = 0; y < height; y++) {
        grid_row_text(&grid, y, &text);
        text_add(&text, "\n");
    }
    grid_free(&grid);
    return buffer;
}

static void a_comparison_is_slow_enough_to_follow_and_ends_as_it_does_headless(void **state)
{
    (void)state;
    const Verdict expected = verdict_on(JOBS, LIST("--vary", "procs=4,8"));
    Screen *shown = open_screen(JOBS, "procs=4,8");
    assert_in_range(play(shown, 0, NEVER), 8 * SECOND, 21 * SECOND);
    assert_string_equal(comparison_verdict(comparison_of(screen_source(shown))).result,
                        expected.result);
    screen_key(shown, "s");
    play(shown, 30 * SECOND, NEVER);
    assert_string_not_equal(comparison_verdict(comparison_of(screen_source(shown))).result,
                            expected.result);
    assert_says(screen(shown, 80, 24), "Seed 2 is one sample");
    close_screen(shown);
}

static void a_pause_holds_and_a_clickers_spare_buttons_change_nothing(void **state)
{
    (void)state;
    Screen *shown = open_screen(JOBS, "procs=2,4");
    const Nanos wall = play(shown, 0, SECOND);
    screen_key(shown, "Space");
    char *before = strdup(screen(shown, 80, 24));
    for (const char *const *key = LIST(".", "b", "B", "F5", "Escape"); *key; key++)
        screen_key(shown, *key);
    assert_int_equal(screen_update(shown, wall + SECOND), NEVER);
    assert_string_equal(screen(shown, 80, 24), before);
    screen_key(shown, "n");
    play(shown, wall + SECOND, NEVER);
    assert_string_not_equal(screen(shown, 80, 24), before);
    assert_int_equal(shown->state->view.play, PLAY_PAUSED);
    screen_key(shown, "PageUp");
    assert_int_equal(comparison_of(screen_source(shown))->now, 0);
    free(before);
    close_screen(shown);
}

static void a_burst_reaches_both_sides_at_one_moment_or_neither(void **state)
{
    (void)state;
    for (int32_t steps = 0; steps < 90; steps += 9) {
        Screen *shown = open_screen(JOBS, "procs=1,4");
        for (int32_t i = 0; i < steps; i++) {
            screen_key(shown, "n");
            play(shown, 0, NEVER);
        }
        screen_key(shown, "g");
        Nanos born[PAIR] = {0};
        for (int32_t side = 0; side < PAIR; side++) {
            const Model *model = comparison_of(screen_source(shown))->sides[side].model;
            assert_int_equal(model->fired[EV_BURST], 1);
            born[side] = model_g(model, (GId)model->totals.created)->born;
        }
        assert_in_range(llabs(born[0] - born[1]), 0, MICROSECOND);
        close_screen(shown);
    }
    Screen *shown = open_screen(JOBS, "procs=1,4");
    screen_key(shown, "PageDown");
    play(shown, 0, 0);
    screen_key(shown, "g");
    assert_says(screen(shown, 80, 24), "one has ended");
    assert_int_equal(comparison_of(screen_source(shown))->sides[0].model->totals.created, 21);
    screen_key(shown, "e");
    assert_int_equal(comparison_verdict(comparison_of(screen_source(shown))).kind,
                     VERDICT_WALKOVER);
    close_screen(shown);
}

static void a_comparison_takes_the_dashboards_commands(void **state)
{
    (void)state;
    Screen *shown = open_screen(JOBS, "procs=2,4");
    Problem problem;
    assert_true(screen_do(shown, "burst 7 on P1", &problem));
    assert_true(screen_do(shown, "set dc 3", &problem));
    for (int32_t side = 0; side < PAIR; side++) {
        const Model *model = comparison_of(screen_source(shown))->sides[side].model;
        assert_int_equal(model->fired[EV_BURST], 1);
        assert_int_equal(model->settings.dc, 3);
    }
    assert_false(screen_do(shown, "fork", &problem));
    assert_says(problem.message, "this is a comparison");
    close_screen(shown);
}

static void the_screen_is_whole_at_every_usual_size(void **state)
{
    (void)state;
    static const int32_t sizes[][2] = {{64, 18}, {80, 24}, {120, 36}, {200, 50}};
    Screen *shown = open_screen(JOBS, "procs=2,4");
    const Nanos wall = play(shown, 0, SECOND);
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        for (const char *const *words = LIST("A: procs=2", "B: procs=4", " P3 ", " of 21 Gs",
                                             "global", "P99 wait", "q quit");
             *words; words++)
            assert_says(screen(shown, sizes[i][0], sizes[i][1]), *words);
    play(shown, wall, NEVER);
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        for (const char *const *words =
                 LIST("WINS", "procs=4 wins by", "who ran when", "With procs=4", "hundreds.");
             *words; words++)
            assert_says(screen(shown, sizes[i][0], sizes[i][1]), *words);
    close_screen(shown);
}

static int32_t occurrences(const char *text, const char *words)
{
    int32_t count = 0;
    for (; (text = strstr(text, words)); text++)
        count++;
    return count;
}

static void a_race_with_dice_shows_each_sides_die(void **state)
{
    (void)state;
    static const int32_t sizes[][2] = {{64, 18}, {80, 24}, {120, 36}, {200, 50}};
    Screen *shown = open_screen("set dice on\n" JOBS, "dc=2,19");
    play(shown, 0, 2 * SECOND);
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        const char *text = screen(shown, sizes[i][0], sizes[i][1]);
        assert_int_equal(occurrences(text, "the die"), 2);
        assert_says(text, "needs 2 ");
        assert_says(strstr(text, "needs 2 "), "needs 19");
        assert_int_equal(occurrences(text, "╭"), occurrences(text, "╯"));
    }
    close_screen(shown);
}

static void of_three_sides_those_that_are_done_keep_their_bars(void **state)
{
    (void)state;
    Screen *shown = open_screen("set dice on\nset roll-cost 5ms\n" JOBS, "dc=1,2,21");
    Nanos wall = 0;
    while (occurrences(screen(shown, 64, 18), "✓ done") < 2) {
        assert_true(wall < 60 * SECOND);
        screen_update(shown, wall += 50 * MILLISECOND);
    }
    assert_int_equal(occurrences(screen(shown, 64, 18), "█  ✓ done"), 2);
    assert_int_equal(occurrences(screen(shown, 64, 18), " of 4 Ps"), 3);
    close_screen(shown);
}

static void a_short_queue_is_drawn_on_the_scale_of_the_other_sides_long_one(void **state)
{
    (void)state;
    Screen *shown = open_screen("param n 1\nset steal none\nfunc job\ncpu 10ms\nend\n"
                                "func main\ngo job x{n}\nwait\nend\n",
                                "n=9,90");
    play(shown, 0, SECOND / 10);
    const char *text = screen(shown, 120, 36);
    const char *found = strstr(text, "▊ = ");
    assert_non_null(found);
    char *scale = strndup(found, strcspn(found, "G"));
    assert_int_equal(occurrences(text, scale), 2);
    free(scale);
    close_screen(shown);
}

static void a_figures_bars_are_in_proportion(void **state)
{
    (void)state;
    Screen *shown = open_screen(JOBS, "procs=2,4");
    play(shown, 0, NEVER);
    const char *text = screen(shown, 120, 36);
    const char *name = strstr(text, "2   threads    4");
    assert_non_null(name);
    int32_t cells[PAIR] = {0};
    for (const char *at = name; *at != '\n'; at--)
        cells[0] += strncmp(at, "▆", strlen("▆")) == 0;
    for (const char *at = name; *at != '\n'; at++)
        cells[1] += strncmp(at, "▆", strlen("▆")) == 0;
    assert_in_range(cells[1], 30, 60);
    assert_int_equal(cells[0], (cells[1] + 1) / 2);
    close_screen(shown);
}

static void any_size_and_any_number_of_ps_can_be_drawn(void **state)
{
    (void)state;
    for (const char *const *vary = LIST("procs=1,256", "procs=16,64"); *vary; vary++) {
        Screen *shown = open_screen(JOBS, *vary);
        for (const char *const *key = LIST("g", "?", "?", "e"); *key; key++) {
            screen_key(shown, *key);
            for (int32_t width = 1; width < 130; width += 13)
                for (int32_t height = 3; height < 40; height += 5)
                    if (width >= 30 && height >= 8)
                        assert_says(screen(shown, width, height), "help");
                    else
                        assert_null(strstr(screen(shown, width, height), "procs"));
        }
        close_screen(shown);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_quicker_side_wins_whichever_it_is),
        cmocka_unit_test(up_to_four_sides_are_ranked),
        cmocka_unit_test(each_of_three_or_four_sides_has_its_die_in_sight),
        cmocka_unit_test(a_margin_within_a_hundredth_is_a_tie),
        cmocka_unit_test(a_deadlock_never_wins_by_ending_first),
        cmocka_unit_test(endless_runs_are_stopped_and_have_no_winner),
        cmocka_unit_test(a_win_that_left_work_undone_says_so),
        cmocka_unit_test(the_function_whose_waits_differ_is_named),
        cmocka_unit_test(both_sides_get_the_same_tasks_in_one_order_of_time),
        cmocka_unit_test(a_side_that_refills_itself_for_ever_is_given_up_unless_it_has_a_length),
        cmocka_unit_test(two_scenarios_or_two_parts_share_the_first_seed),
        cmocka_unit_test(what_cannot_be_compared_is_refused),
        cmocka_unit_test(a_comparison_is_slow_enough_to_follow_and_ends_as_it_does_headless),
        cmocka_unit_test(a_pause_holds_and_a_clickers_spare_buttons_change_nothing),
        cmocka_unit_test(a_burst_reaches_both_sides_at_one_moment_or_neither),
        cmocka_unit_test(a_comparison_takes_the_dashboards_commands),
        cmocka_unit_test(the_screen_is_whole_at_every_usual_size),
        cmocka_unit_test(a_race_with_dice_shows_each_sides_die),
        cmocka_unit_test(of_three_sides_those_that_are_done_keep_their_bars),
        cmocka_unit_test(a_short_queue_is_drawn_on_the_scale_of_the_other_sides_long_one),
        cmocka_unit_test(a_figures_bars_are_in_proportion),
        cmocka_unit_test(any_size_and_any_number_of_ps_can_be_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
