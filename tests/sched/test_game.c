/* Character sheets, the rules for victims and loot, and what a thief asks of the player. */
#include "tests/sched/common.h"

#include <math.h>
#include <stdlib.h>

#include "engine/model/odds.h"

/* P0, P1 and P2 are busy for long, with 4, 20 and 8 in their queues, when P3 comes to look. */
#define THREE_TO_ROB                                                                               \
    "set preempt off\nat 0 hog P0\nat 0 hog P1\nat 0 hog P2\nat 0 burst 1 brief on P3\n"           \
    "at 1ms burst 4 on P0\nat 1ms burst 20 on P1\nat 1ms burst 8 on P2\n" FUNC("brief", "cpu 2ms")

/* P1 rolls against P0 for as long as the run lasts, and never finds anything. */
#define ENDLESS_ROLLS                                                                              \
    "set procs 2\nset dice on\nset roll-cost 1us\nset preempt off\nat 0 hog P0\n"                  \
    "at 1ms burst 1 restless on P1\n" FUNC("hog", "spin 1000s")                                    \
        FUNC("restless", "repeat forever\nsleep 1us\nend")

/* The odds by the rule book: every pair of faces is tried. */
static double odds_by_counting(int32_t bonus, int32_t guard, AdvantageRule advantage)
{
    int32_t passes = 0;
    for (int32_t a = 1; a <= DIE_FACES; a++)
        for (int32_t b = 1; b <= DIE_FACES; b++)
            passes +=
                (advantage == ADVANTAGE_OFF || (a > b) == (advantage == ADVANTAGE_ON) ? a : b) +
                    bonus >=
                11 + guard;
    return passes / 400.0;
}

/* Returns by how many standard deviations the passes missed their due. */
static double miss_of_mix(int32_t bonus, int32_t guard, AdvantageRule advantage, uint64_t seed,
                          uint64_t rolls)
{
    char text[MAX_TEXT];
    (void)snprintf(text, sizeof text,
                   ENDLESS_ROLLS "at 0 sheet P1 bonus=%d advantage=%s\nat 0 sheet P0 guard=%d\n",
                   bonus, setting_label(SETTING_ADVANTAGE, advantage).text, guard);
    Run *run = START(text, .seed = seed);
    run->model->detail = MODEL_FIGURES;
    run_to(run, EV_ROLL);
    const DiceTally *dice = &run->model->ps[1].dice;
    for (; dice->rolls < rolls; engine_pop(run->engine))
        assert_true(model_apply(run->model, engine_peek(run->engine, NEVER)));
    const double odds = odds_by_counting(bonus, guard, advantage);
    const Settings rules = model_roll_rules(run->model, 1, 0);
    const double due = odds * (double)rolls;
    const double miss = (double)(rolls - dice->failed) - due;
    assert_true(fabs(odds_of_roll(&rules) - odds) < 1e-9 &&
                fabs(dice->expected_passes - due) < 1e-3);
    assert_true((odds > 0 && odds < 1) || miss == 0);
    run_free(run);
    return miss == 0 ? 0 : miss / sqrt(due * (1 - odds));
}

/* There are 1,323 mixes. GMPSCOPE_ROLLS sets the rolls for each, as docs/dice.md tells. */
TEST(pass_rates_match_the_exact_odds_for_every_bonus_guard_and_advantage)
{
    SKIP_IF_SANITISED();
    const char *asked = getenv("GMPSCOPE_ROLLS");
    const uint64_t rolls = asked ? strtoull(asked, NULL, 10) : 400;
    double squares = 0, worst = 0, uncertain = 0;
    uint64_t seed = 0;
    for (int32_t bonus = -MOST_MODIFIER; bonus <= MOST_MODIFIER; bonus++) {
        for (int32_t guard = -MOST_MODIFIER; guard <= MOST_MODIFIER; guard++) {
            for (AdvantageRule advantage = 0; advantage <= ADVANTAGE_AGAINST; advantage++) {
                const double miss = miss_of_mix(bonus, guard, advantage, ++seed, rolls);
                squares += miss * miss;
                worst = fmax(worst, fabs(miss));
                uncertain += abs(guard - bonus) < 10;
            }
        }
    }
    print_message("chi-squared %.0f for %.0f mixes; the worst is %.1f deviations out\n", squares,
                  uncertain, worst);
    assert_true(fabs(squares - uncertain) < 4 * sqrt(2 * uncertain) && worst < 5.5);
}

TEST(searches_pass_as_often_as_is_due_where_the_guards_differ)
{
    Run *run = START(ENDLESS_ROLLS "at 0 hog P2\nat 0 sheet P0 guard=8\nat 0 sheet P2 guard=2\n",
                     .sets = "procs=3");
    const DiceTally *dice = &run->model->totals.dice;
    while (dice->rolls < 20000)
        run_to(run, EV_ROLL);
    assert_true(fabs((double)dice->searches_passed / dice->expected_searches_passed - 1) < 0.05);
    run_free(run);
}

static Run *run_to_request(const char *sets, EventKind request)
{
    Run *run = START(THREE_TO_ROB, .sets = sets, .attended = true);
    run_until(run, MS + MS / 2);
    while (!model_awaits(run->model, request)) {
        if (run->model->awaiting_roll)
            run_command(run, model_awaits(run->model, EV_ASK_ROLL) ? "roll 1" : "rob");
        run_next(run);
    }
    return run;
}

TEST(a_roll_is_its_face_and_the_bonus_against_the_dc_and_the_guard)
{
    Run *run = run_to_request("dice=manual victim=richest", EV_ASK_ROLL);
    run_command(run, "sheet P3 bonus=5");
    run_command(run, "sheet P1 guard=5 name=\"The Vault\"");
    run_command(run, "roll 10 11");
    const Event low = run_to(run, EV_ROLL);
    assert_true(low.how == ROLL_FAILED && roll_bonus(&low) == 5 && roll_dc(&low) == 16);
    assert_int_equal(run_to(run, EV_ROLL).how, ROLL_STOLE);
    assert_string_equal(run->model->ps[1].sheet.name, "The Vault");
    run_free(run);
}

TEST(a_request_follows_each_change_of_advantage_and_the_two_kinds_cancel)
{
    Run *run = run_to_request("dice=manual", EV_ASK_ROLL);
    run_command(run, "set advantage on");
    assert_int_equal(run_next(run).value, 2);
    run_command(run, "sheet P3 advantage=against");
    assert_int_equal(run_next(run).value, 1);
    run_command(run, "sheet P3 name=Pip");
    assert_false(run_take(run, NEVER));
    run_command(run, "set advantage off");
    assert_int_equal(run_next(run).value, 2);
    run_command(run, "roll 17 4");
    const Event roll = run_to(run, EV_ROLL);
    assert_int_equal(roll_face(&roll), 4);
    run_free(run);
}

static Event first_steal(const char *sets, uint64_t seed)
{
    Run *run = START(THREE_TO_ROB, .sets = sets, .seed = seed);
    const Event steal = run_to(run, EV_STEAL);
    run_free(run);
    return steal;
}

TEST(each_rule_picks_its_victim_without_the_dice)
{
    uint32_t by_two[3] = {0};
    for (uint64_t seed = 1; seed <= 60; seed++) {
        assert_int_equal(first_steal("victim=next", seed).other, 0);
        assert_int_equal(first_steal("victim=richest", seed).other, 1);
        by_two[first_steal("victim=two", seed).other]++;
    }
    assert_true(by_two[0] == 0 && by_two[1] > by_two[2] && by_two[2] > 0);
}

TEST(last_goes_back_to_the_victim_that_paid_until_it_is_empty)
{
    for (uint64_t seed = 1; seed <= 10; seed++) {
        Run *run = START(THREE_TO_ROB, .sets = "victim=last steal=one", .seed = seed);
        const Event first = run_to(run, EV_STEAL);
        for (uint32_t left = first.extra - 1; left > 0; left--)
            assert_int_equal(run_to(run, EV_STEAL).other, first.other);
        assert_int_not_equal(run_to(run, EV_STEAL).other, first.other);
        run_free(run);
    }
}

TEST(each_queue_that_is_sized_up_costs_its_time)
{
    const Nanos blind = first_steal("look-cost=100us", 1).t;
    assert_int_equal(first_steal("victim=next look-cost=100us", 1).t, blind);
    assert_int_equal(first_steal("victim=two look-cost=100us", 1).t, blind + 200 * US);
    assert_int_equal(first_steal("victim=richest look-cost=100us", 1).t, blind + 300 * US);
}

TEST(a_thief_takes_one_all_or_a_share_by_its_margin)
{
    assert_int_equal(first_steal("victim=richest steal=one", 1).count, 1);
    assert_int_equal(first_steal("victim=richest steal=all", 1).count, 20);
    assert_int_equal(first_steal("victim=richest steal=margin", 1).count, 10);
    static const struct {
        const char *roll;
        uint32_t loot;
    } cases[] = {{"roll 6", 2}, {"roll 7", 4}, {"roll 10", 10}, {"roll 15", 20}, {"roll 19", 20}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Run *run = run_to_request("dice=manual victim=richest steal=margin", EV_ASK_ROLL);
        run_command(run, "sheet P3 bonus=5");
        run_command(run, cases[i].roll);
        assert_int_equal(run_to(run, EV_STEAL).count, cases[i].loot);
        run_free(run);
    }
}

TEST(every_rule_gets_at_a_goroutine_in_runnext_and_finishes_on_both_clocks)
{
    for (StealRule steal = STEAL_ONE; steal <= STEAL_MARGIN; steal++) {
        for (VictimRule victim = 0; victim <= VICTIM_MANUAL; victim++) {
            char sets[MAX_TEXT];
            (void)snprintf(sets, sizeof sets, "preempt=off steal=%s victim=%s",
                           setting_label(SETTING_STEAL, steal).text,
                           setting_label(SETTING_VICTIM, victim).text);
            assert_true(time_taken(FUNC("w", "cpu 5ms") FUNC("main", "go w\ncpu 5ms\nwait"), sets) <
                        6 * MS);
            Run *run =
                RUN(WORKERS(20, "cpu 100us") "when ask-victim rob\n", .sets = sets, .live = true);
            assert_all_done(run);
            run_free(run);
        }
    }
}

TEST(no_time_passes_between_a_pick_its_throw_and_a_reroll)
{
    Run *run = run_to_request("dice=manual victim=manual inspiration=1 fumble=on", EV_ASK_VICTIM);
    const Nanos asked = run->model->now;
    assert_non_null(strstr(run_command(run, "rob P3").text, "cannot rob itself"));
    assert_non_null(strstr(run_command(run, "rob P4").text, "the last is P3"));
    assert_non_null(strstr(run_command(run, "reroll").text, "has just failed"));
    assert_true(model_awaits(run->model, EV_ASK_VICTIM));
    run_command(run, "rob P2");
    assert_int_equal(run_to(run, EV_ASK_ROLL).other, 2);
    run_command(run, "roll 1");
    run_to(run, EV_ASK_REROLL);
    run_command(run, "reroll");
    run_to(run, EV_ASK_ROLL);
    run_command(run, "roll 11");
    const Event steal = run_to(run, EV_STEAL);
    assert_true(steal.other == 2 && steal.count == 4 && steal.t == asked);
    assert_non_null(strstr(run_command(run, "reroll").text, "no Inspiration is left"));
    run_free(run);
}

TEST(an_inspiration_that_is_kept_is_offered_again)
{
    Run *run = run_to_request("dice=manual inspiration=1", EV_ASK_REROLL);
    run_command(run, "reroll no");
    run_to(run, EV_ASK_ROLL);
    run_command(run, "roll 2");
    run_to(run, EV_ASK_REROLL);
    assert_int_equal(run->model->totals.dice.rerolls, 0);
    run_free(run);
}

TEST(a_face_goes_to_the_thief_that_asked_for_it_however_many_wait)
{
    for (uint64_t seed = 1; seed <= 20; seed++) {
        Run *run = START(WORKERS(64, "cpu 1ms"), .sets = "dice=manual procs=16", .seed = seed,
                         .attended = true);
        for (Event event = run_next(run); event.kind != EV_END; event = run_next(run)) {
            if (event.kind != EV_ASK_ROLL)
                continue;
            run_command(run, "roll 20");
            Event next = run_next(run);
            for (; next.kind != EV_ROLL || next.p != event.p; next = run_next(run))
                assert_int_not_equal(next.kind, EV_ASK_ROLL);
            assert_int_equal(roll_face(&next), 20);
        }
        run_free(run);
    }
}

TEST(with_no_one_to_ask_a_pick_ends_the_run_unless_it_is_scored)
{
    Run *run = RUN(THREE_TO_ROB, .sets = "victim=manual");
    assert_int_equal(run->model->ending, END_LIMIT);
    assert_non_null(strstr(run->model->end_message, "when ask-victim rob"));
    run_free(run);
    for (int32_t live = 0; live < 2; live++) {
        run = RUN(WORKERS(20, "cpu 100us"), .sets = "victim=manual dice=manual score=on",
                  .live = live);
        assert_all_done(run);
        assert_int_equal(run->model->score.go, time_taken(WORKERS(20, "cpu 100us"), ""));
        run_free(run);
    }
}

TEST(a_bad_sheet_or_rule_is_refused_with_what_is_valid)
{
    static const char *const cases[][2] = {
        {"sheet P1 bonus=11", "from -10 to 10"},
        {"sheet P1 guard=-11", "from -10 to 10"},
        {"sheet P1 bonus=1.5", "from -10 to 10"},
        {"sheet P1 bonus=+-1", "from -10 to 10"},
        {"sheet P1 bonus 5", "KEY=VALUE"},
        {"sheet P1", "bonus=-10 to 10"},
        {"sheet P1 advantage=yes", "against"},
        {"sheet P1 strength=18", "guard"},
        {"sheet P1 name=Aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa", "0 to 31 bytes"},
        {"sheet P4 bonus=1", "the last is P3"},
        {"set victim poorest", "richest"},
        {"set steal most", "margin"},
        {"set inspiration 21", "0 to 20"},
        {"roll", "no thief waits"},
        {"rob P1", "victim manual"}};
    Run *run = START(THREE_TO_ROB, .attended = true);
    run_to(run, EV_RUN);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Event answer = run_command(run, cases[i][0]);
        if (answer.extra != ANSWER_REFUSED || !strstr(answer.text, cases[i][1]))
            fail_msg("%s: %s", cases[i][0], answer.text);
    }
    assert_int_equal(run_count(run, EV_SHEET), 0);
    run_command(run, "SHEET p1 Bonus = −3 guard=+2 name=“Sir Robin”");
    const Sheet *sheet = &run->model->ps[1].sheet;
    assert_true(sheet->bonus == -3 && sheet->guard == 2 && strcmp(sheet->name, "Sir Robin") == 0);
    run_free(run);
}
