/* The d20 in front of every steal. */
#include "tests/sched/common.h"

#include <math.h>

#include "engine/model/odds.h"

/* P1 rolls for as long as the run lasts: it wakes every microsecond, and searches in vain. */
#define ENDLESS_ROLLS                                                                              \
    "set procs 2\nset dice on\nset roll-cost 1us\nset preempt off\nat 0 hog P0\n"                  \
    "at 1ms burst 1 restless on P1\n" FUNC("hog", "spin 1000s")                                    \
        FUNC("restless", "repeat forever\nsleep 1us\nend")

/* P0 is busy with eight in its queue when P1 comes to look. */
#define EIGHT_TO_STEAL "set procs 2\nset preempt off\nat 0 hog P0\nat 1ms burst 8 on P0\n"

static Run *roll_often(const char *sets, uint64_t seed, uint64_t rolls)
{
    Run *run = START(ENDLESS_ROLLS, .sets = sets, .seed = seed);
    while (run->model->totals.dice.rolls < rolls)
        run_to(run, EV_ROLL);
    return run;
}

static void assert_rate(uint64_t hits, uint64_t tries, double odds)
{
    const double deviation = sqrt(odds * (1 - odds) / (double)tries);
    assert_true(fabs((double)hits / (double)tries - odds) <= 4 * deviation + 1e-9);
}

TEST(a_hundred_thousand_faces_are_uniform)
{
    enum { ROLLS = 100000, EACH = ROLLS / DIE_FACES };
    Run *run = roll_often("", 1, ROLLS);
    double chi_squared = 0;
    for (size_t face = 0; face < DIE_FACES; face++)
        chi_squared += pow((double)run->model->totals.dice.faces[face] - EACH, 2) / EACH;
    assert_true(chi_squared > 5.4 && chi_squared < 43.8); /* 0.1 % each, with 19 degrees */
    run_free(run);
}

TEST(pass_rates_match_the_exact_odds_for_every_dc_and_rule)
{
    static const char *const rules[] = {"", "advantage=on", "advantage=against",
                                        "crit=on fumble=on"};
    for (size_t rule = 0; rule < COUNT_OF(rules); rule++) {
        for (uint32_t dc = 1; dc <= DIE_FACES + 1; dc++) {
            char sets[MAX_NAME];
            (void)snprintf(sets, sizeof sets, "dc=%u %s", dc, rules[rule]);
            Run *run = roll_often(sets, 100 * rule + dc, 1200);
            const DiceTally *dice = &run->model->totals.dice;
            assert_rate(dice->rolls - dice->failed, dice->rolls,
                        odds_of_roll(&run->model->settings));
            assert_rate(dice->searches_passed, dice->searches,
                        odds_of_search(&run->model->settings));
            run_free(run);
        }
    }
}

TEST(at_dc_21_nothing_is_stolen_and_the_thieves_rest)
{
    for (int32_t live = 0; live < 2; live++) {
        Run *run = RUN(WORKERS(20, "cpu 5ms"), .sets = "dice=on dc=21 roll-cost=0 preempt=off",
                       .live = live);
        assert_all_done(run);
        assert_int_equal(run->model->totals.attempts, 0);
        assert_true(live || (run_count(run, EV_ROLL) > 0 && run_count(run, EV_ROLL) < 1000));
        run_free(run);
    }
}

/* There a roll costs next to nothing, and 15 % of them steal while 37 % find nothing. */
TEST(the_demos_rolls_come_out_as_in_the_patched_go)
{
    DiceTally sum = {0};
    for (uint64_t seed = 1; seed <= 100; seed++) {
        Run *run = RUN(WORKERS(20, "cpu 10ms"), .sets = "dice=on roll-cost=1us", .seed = seed);
        sum.rolls += run->model->totals.dice.rolls;
        sum.empty += run->model->totals.dice.empty;
        sum.stole += run->model->totals.dice.stole;
        run_free(run);
    }
    assert_in_range(100 * sum.stole / sum.rolls, 10, 20);
    assert_in_range(100 * sum.empty / sum.rolls, 32, 42);
}

static Run *roll_these(const char *sets, const char *roll)
{
    Run *run = START(EIGHT_TO_STEAL, .sets = sets, .attended = true);
    run_to(run, EV_ASK_ROLL);
    run_command(run, roll);
    return run;
}

TEST(a_roll_passes_at_the_dc_and_takes_roll_cost)
{
    Run *run = roll_these("dice=manual dc=12 roll-cost=30us", "roll 11 12");
    const Event low = run_to(run, EV_ROLL);
    const Event high = run_to(run, EV_ROLL);
    assert_int_equal(low.how, ROLL_FAILED);
    assert_int_equal(high.how, ROLL_STOLE);
    assert_int_equal(high.t - low.t, 30 * US);
    assert_int_equal(run_to(run, EV_STEAL).count, 4);
    run_free(run);
}

TEST(a_natural_20_takes_all_whatever_the_dc)
{
    Run *run = roll_these("dice=manual dc=21 crit=on", "roll 20");
    assert_int_equal(run_to(run, EV_STEAL).count, 8);
    run_free(run);
}

TEST(a_natural_1_ends_the_search_and_costs_a_turn)
{
    Run *run = roll_these("dice=manual dc=1 fumble=on", "roll 1 2");
    const Event fumble = run_to(run, EV_ROLL);
    const Event next = run_to(run, EV_ROLL);
    assert_int_equal(fumble.how, ROLL_FAILED);
    assert_int_equal(next.value, 1);
    assert_in_range(next.t - fumble.t, 200 * US, 201 * US);
    run_free(run);
}

TEST(advantage_keeps_the_higher_die_and_against_the_lower)
{
    for (int32_t against = 0; against < 2; against++) {
        Run *run = roll_these(
            against ? "dice=manual advantage=against" : "dice=manual advantage=on", "roll 4");
        assert_int_equal(run_to(run, EV_ASK_ROLL).value, 1);
        run_command(run, "roll 17");
        const Event roll = run_to(run, EV_ROLL);
        assert_int_equal(roll_face(&roll), against ? 4 : 17);
        assert_int_equal(roll_dropped(&roll), against ? 17 : 4);
        run_free(run);
    }
}

TEST(the_clock_stands_still_until_the_class_has_rolled)
{
    for (int32_t live = 0; live < 2; live++) {
        Run *run = START(EIGHT_TO_STEAL FUNC("hog", "spin 1000s"), .sets = "dice=manual",
                         .attended = true, .live = live);
        run_to(run, EV_ASK_ROLL);
        const Nanos asked = run_command(run, "set dc 5").t;
        assert_false(run_take(run, NEVER));
        assert_int_equal(run_command(run, "set dc 6").t, asked);
        run_command(run, "roll 6");
        Event roll = run_to(run, EV_ROLL);
        assert_int_equal(roll_face(&roll), 6);
        assert_int_equal(roll.how, ROLL_STOLE);
        run_free(run);
    }
}

TEST(a_cue_can_do_the_rolling_one_die_at_a_time)
{
    Run *run = RUN(EIGHT_TO_STEAL "when ask-roll roll 15\n", .sets = "dice=manual advantage=on");
    assert_all_done(run);
    assert_int_equal(run->model->totals.stolen, 8);
    run_free(run);
}

TEST(with_no_one_to_ask_a_manual_roll_ends_the_run)
{
    Run *run = RUN(EIGHT_TO_STEAL, .sets = "dice=manual");
    assert_int_equal(run->model->ending, END_LIMIT);
    assert_non_null(strstr(run->model->end_message, "no face left"));
    run_free(run);
}
