#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "app/compare/match.h"
#include "app/compare/race.h"
#include "tests/support/folder.h"

#include <cmocka.h>

#define JOBS "func job\ncpu 8ms..12ms\nend\nfunc main\ngo job x20\nwait\nend\n"
#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The arguments follow a file that holds `text`. */
static bool try_load(Contest *contest, const char *text, const char *const *more, Problem *problem)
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
    const bool loaded = contest_load(contest, &options, problem);
    options_free(&options);
    folder_remove(folder);
    return loaded;
}

static Contest load(const char *text, const char *const *more)
{
    Contest contest;
    Problem problem;
    if (!try_load(&contest, text, more, &problem))
        fail_msg("%s", problem.message);
    return contest;
}

static void finish(Race *race)
{
    while (race_take(race, NEVER) != NO_SIDE)
        continue;
    assert_null(race_violation(race));
}

static Verdict verdict_on(const char *text, const char *const *more)
{
    Contest contest = load(text, more);
    contest_bound(&contest, 50 * MILLISECOND);
    Race race = race_start(&contest, 0, MODEL_FIGURES);
    finish(&race);
    const Verdict verdict = duel_verdict(&race.duel);
    race_stop(&race);
    contest_free(&contest);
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

static void note_length(void *context, int32_t side, const Event *event)
{
    Nanos(*lengths)[32] = context;
    assert_true(event->t >= lengths[0][0]);
    lengths[0][0] = event->t;
    if (event->kind == EV_WORK && lengths[side][event->g] == 0)
        lengths[side][event->g] = event->value;
}

static void both_sides_get_the_same_tasks_in_one_order_of_time(void **state)
{
    (void)state;
    Contest contest = load("set dice on\n" JOBS, LIST("--vary", "dc=1,19"));
    Nanos lengths[SIDES][32] = {0};
    Race race = race_start(&contest, 0, MODEL_FIGURES);
    race.listener = note_length;
    race.context = lengths;
    finish(&race);
    for (GId g = 2; g <= 21; g++) {
        assert_in_range(lengths[0][g], 8 * MILLISECOND, 12 * MILLISECOND);
        assert_int_equal(lengths[0][g], lengths[1][g]);
    }
    assert_int_not_equal(lengths[0][2], lengths[0][3]);
    race_stop(&race);
    contest_free(&contest);
}

static void two_scenarios_or_two_parts_share_the_first_seed(void **state)
{
    (void)state;
    Contest contest = load("set seed 9\n" JOBS, LIST("steal"));
    assert_int_equal(contest_scenario(&contest, 1)->settings.seed, 9);
    assert_string_equal(contest.title, "mine against steal");
    contest_free(&contest);
    const char *parts = JOBS "part one procs=1\npart two procs=2 seed=5\n";
    contest = load(parts, LIST("--vary", "part=one,two"));
    assert_int_equal(contest_scenario(&contest, 1)->settings.procs, 2);
    assert_true(contest_shares_seed(&contest));
    contest_free(&contest);
    contest = load(parts, LIST("--vary", "seed=3,4", "--part", "two"));
    assert_int_equal(contest_scenario(&contest, 0)->settings.procs, 2);
    assert_false(contest_shares_seed(&contest));
    contest_free(&contest);
}

static void what_cannot_be_compared_is_refused(void **state)
{
    (void)state;
    static const struct {
        const char *arguments[5], *words;
    } cases[] = {
        {{NULL}, "one --vary"},
        {{"steal", "--vary", "dc=1,2"}, "two scenarios with none"},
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
        Contest contest;
        Problem problem;
        assert_false(try_load(&contest, JOBS, cases[i].arguments, &problem));
        assert_says(problem.message, cases[i].words);
    }
}

/* --- With an audience --- */

static Match *open_match(const char *text, const char *vary)
{
    Contest contest = load(text, LIST("--vary", vary));
    return match_new(&contest, &(MatchOptions){0}, 0);
}

static const Duel *duel_of(const Match *match)
{
    return &match_comparison(match)->duel;
}

/* Returns the wall time at which it stopped. */
static Nanos play(Match *match, Nanos wall, Nanos until)
{
    for (Nanos next = wall; next <= until && next != NEVER; next = match_update(match, wall, NEVER))
        wall = next;
    return wall;
}

static const char *screen(const Match *match, int32_t width, int32_t height)
{
    static char buffer[1 << 16];
    Text text = TEXT_IN(buffer);
    Grid grid = {0};
    grid_resize(&grid, width, height);
    comparison_draw(&grid, match_comparison(match));
    for (int32_t y = 0; y < height; y++) {
        grid_row_text(&grid, y, &text);
        text_add(&text, "\n");
    }
    grid_free(&grid);
    return buffer;
}

static void a_race_is_slow_enough_to_follow_and_ends_as_it_does_headless(void **state)
{
    (void)state;
    const Verdict expected = verdict_on(JOBS, LIST("--vary", "procs=4,8"));
    Match *match = open_match(JOBS, "procs=4,8");
    assert_in_range(play(match, 0, NEVER), 8 * SECOND, 21 * SECOND);
    assert_string_equal(duel_verdict(duel_of(match)).result, expected.result);
    match_key(match, "s");
    play(match, 30 * SECOND, NEVER);
    assert_string_not_equal(duel_verdict(duel_of(match)).result, expected.result);
    assert_says(screen(match, 80, 24), "Seed 2 is one sample");
    match_free(match);
}

static void a_pause_holds_and_a_clickers_spare_buttons_change_nothing(void **state)
{
    (void)state;
    Match *match = open_match(JOBS, "procs=2,4");
    const Nanos wall = play(match, 0, SECOND);
    match_key(match, "Space");
    char *before = strdup(screen(match, 80, 24));
    for (const char *const *key = LIST(".", "b", "B", "F5", "Escape"); *key; key++)
        match_key(match, *key);
    assert_int_equal(match_update(match, wall + SECOND, NEVER), NEVER);
    assert_string_equal(screen(match, 80, 24), before);
    match_key(match, "n");
    play(match, wall + SECOND, NEVER);
    assert_string_not_equal(screen(match, 80, 24), before);
    assert_int_equal(match_comparison(match)->state->play, PLAY_PAUSED);
    match_key(match, "PageUp");
    assert_int_equal(duel_of(match)->now, 0);
    free(before);
    match_free(match);
}

static void a_burst_reaches_both_sides_at_one_moment_or_neither(void **state)
{
    (void)state;
    for (int32_t steps = 0; steps < 90; steps += 9) {
        Match *match = open_match(JOBS, "procs=1,4");
        for (int32_t i = 0; i < steps; i++) {
            match_key(match, "n");
            play(match, 0, NEVER);
        }
        match_key(match, "g");
        Nanos born[SIDES] = {0};
        for (int32_t side = 0; side < SIDES; side++) {
            const Model *model = duel_of(match)->models[side];
            assert_int_equal(model->fired[EV_BURST], 1);
            born[side] = model_g(model, (GId)model->totals.created)->born;
        }
        assert_in_range(llabs(born[0] - born[1]), 0, MICROSECOND);
        match_free(match);
    }
    Match *match = open_match(JOBS, "procs=1,4");
    match_key(match, "PageDown");
    play(match, 0, 0);
    match_key(match, "g");
    assert_says(screen(match, 80, 24), "one has ended");
    assert_int_equal(duel_of(match)->models[0]->totals.created, 21);
    match_key(match, "e");
    assert_int_equal(duel_verdict(duel_of(match)).kind, VERDICT_WALKOVER);
    match_free(match);
}

static void the_screen_is_whole_at_every_usual_size(void **state)
{
    (void)state;
    static const int32_t sizes[][2] = {{64, 18}, {80, 24}, {120, 36}, {200, 50}};
    Match *match = open_match(JOBS, "procs=2,4");
    const Nanos wall = play(match, 0, SECOND);
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        for (const char *const *words = LIST("A: procs=2", "B: procs=4", " P3 ", " of 21 Gs",
                                             "queue", "P99 wait", "q quit");
             *words; words++)
            assert_says(screen(match, sizes[i][0], sizes[i][1]), *words);
    play(match, wall, NEVER);
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        for (const char *const *words =
                 LIST("WINS", "procs=4 wins by", "who ran when", "With procs=4", "hundreds.");
             *words; words++)
            assert_says(screen(match, sizes[i][0], sizes[i][1]), *words);
    match_free(match);
}

static void any_size_and_any_number_of_ps_can_be_drawn(void **state)
{
    (void)state;
    for (const char *const *vary = LIST("procs=1,256", "procs=16,64"); *vary; vary++) {
        Match *match = open_match(JOBS, *vary);
        for (const char *const *key = LIST("g", "?", "?", "e"); *key; key++) {
            match_key(match, *key);
            for (int32_t width = 1; width < 130; width += 13)
                for (int32_t height = 3; height < 40; height += 5)
                    if (width >= 30 && height >= 8)
                        assert_says(screen(match, width, height), "help");
                    else
                        assert_null(strstr(screen(match, width, height), "procs"));
        }
        match_free(match);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_quicker_side_wins_whichever_it_is),
        cmocka_unit_test(a_margin_within_a_hundredth_is_a_tie),
        cmocka_unit_test(a_deadlock_never_wins_by_ending_first),
        cmocka_unit_test(endless_runs_are_stopped_and_have_no_winner),
        cmocka_unit_test(a_win_that_left_work_undone_says_so),
        cmocka_unit_test(the_function_whose_waits_differ_is_named),
        cmocka_unit_test(both_sides_get_the_same_tasks_in_one_order_of_time),
        cmocka_unit_test(two_scenarios_or_two_parts_share_the_first_seed),
        cmocka_unit_test(what_cannot_be_compared_is_refused),
        cmocka_unit_test(a_race_is_slow_enough_to_follow_and_ends_as_it_does_headless),
        cmocka_unit_test(a_pause_holds_and_a_clickers_spare_buttons_change_nothing),
        cmocka_unit_test(a_burst_reaches_both_sides_at_one_moment_or_neither),
        cmocka_unit_test(the_screen_is_whole_at_every_usual_size),
        cmocka_unit_test(any_size_and_any_number_of_ps_can_be_drawn),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
