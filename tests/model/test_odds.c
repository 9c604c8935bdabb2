#include "tests/support/test.h"

#include "engine/base/random.h"
#include "engine/model/odds.h"
#include "engine/report/summary.h"
#include "tests/support/script.h"

TEST(the_odds_are_those_worked_out_on_paper)
{
    Settings rules = settings_default();
    assert_float_equal(odds_of_roll(&rules), 0.5, 1e-6);
    assert_float_equal(odds_of_search(&rules), 0.9375, 1e-6);
    rules.advantage = ADVANTAGE_ON;
    assert_float_equal(odds_of_roll(&rules), 0.75, 1e-6);
    assert_float_equal(odds_of_face(&rules, 20), 0.0975, 1e-6);
    rules.advantage = ADVANTAGE_AGAINST;
    assert_float_equal(odds_of_roll(&rules), 0.25, 1e-6);
    rules = (Settings){.dc = 21};
    assert_true(odds_of_search(&rules) == 0);
    rules.crit = true;
    assert_float_equal(odds_of_roll(&rules), 0.05, 1e-6);
    rules = (Settings){.dc = 1, .fumble = true};
    assert_float_equal(odds_of_search(&rules), 0.95, 1e-6);
}

static void roll(Model *model, Random *random)
{
    const Settings *rules = &model->settings;
    uint32_t face = 1 + random_below(random, DIE_FACES);
    const uint32_t second = 1 + random_below(random, DIE_FACES);
    if ((rules->advantage == ADVANTAGE_ON && second > face) ||
        (rules->advantage == ADVANTAGE_AGAINST && second < face)) {
        face = second;
    }
    const bool fumble = rules->fumble && face == 1;
    const bool passed = !fumble && face >= (uint32_t)rules->dc;
    const int16_t thief = (int16_t)(1 + random_below(random, 2));
    PLAY(model, EV_ROLL, ON(thief), .other = 0, .how = passed ? ROLL_EMPTY : ROLL_FAILED,
         .extra = roll_pack(face, 0, (uint32_t)rules->dc, fumble ? ROLL_FUMBLE : 0));
}

TEST(observed_rates_meet_the_odds_under_every_rule)
{
    for (uint32_t rules = 0; rules < 18; rules++) {
        Random random = random_stream(rules, 0);
        Model *model = script_model(MODEL_FIGURES, 3);
        PLAY(model, EV_SET, .other = SETTING_ADVANTAGE, .value = rules % 3);
        PLAY(model, EV_SET, .other = SETTING_FUMBLE, .value = rules / 3 % 2);
        PLAY(model, EV_SET, .other = SETTING_DC, .value = 6 + rules / 6 * 6);
        for (uint32_t i = 0; i < 50000; i++) {
            roll(model, &random);
        }
        Summary summary = summary_of(model, 0);
        assert_float_equal(summary.pass_rate, odds_of_roll(&model->settings), 0.01);
        assert_float_equal(summary.search_rate, odds_of_search(&model->settings), 0.015);
        assert_float_equal(summary.search_odds, odds_of_search(&model->settings), 1e-6);
        summary_free(&summary);
        model_free(model);
    }
}
