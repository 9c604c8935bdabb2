/* The lesson `quest`: that skill counts in it, that its score is fair, and that it can be played.
 */
#include "tests/support/test.h"

#include <math.h>

#include "app/source/engine_source.h"
#include "engine/model/odds.h"
#include "engine/model/summary.h"
#include "tests/support/driver.h"
#include "views/canvas/draw.h"

enum { ENCOUNTERS = 5 };

typedef enum {
    PLAY_CARELESS, /* only ever presses Enter */
    PLAY_GREEDY,   /* robs the longest queue, whatever is in it and whoever guards it */
    PLAY_GOOD,     /* weighs the work in a queue by the odds against it */
    PLAY_COUNT
} Play;

typedef struct {
    double elapsed, turns;
    Score score;
} Played;

static Playlist load_quest(const char *set)
{
    const char *name = "quest";
    Playlist playlist;
    Problem problem;
    if (!playlist_load(&playlist, &name, 1, &(Options){.sets = {&set, 1}}, &problem))
        fail_msg("%u: %s", problem.line, problem.message);
    assert_int_equal(playlist.count, ENCOUNTERS);
    return playlist;
}

/* By what the captions tell of each monster: the middle of its range. */
static double work_on(const Scenario *scenario, const Model *model, int32_t p)
{
    double work = 0;
    for (Slot s = model->ps[p].local.head; s; s = model->gs[s].next) {
        const Op *first = &scenario->ops[scenario->funcs[model->gs[s].func].entry];
        work += (double)(first->shortest + first->longest) / 2;
    }
    return work;
}

/* The share of the victim's queue that one try takes, on average. */
static double share_due(const Model *model, int32_t p)
{
    const Settings rules = model_roll_rules(model, model->asked_roll.p, p);
    double share = 0;
    for (int32_t face = 1; face <= DIE_FACES; face++) {
        const double taken = rules.crit && face == DIE_FACES ? 1
                             : rules.steal == STEAL_MARGIN   ? fmin((face - rules.dc + 1) / 10.0, 1)
                             : rules.steal == STEAL_ONE ? 1 / fmax(model->ps[p].local.length, 1)
                                                        : 0.5;
        share += odds_face_passes(&rules, face) ? odds_of_face(&rules, face) * taken : 0;
    }
    return share;
}

static double worth(Play play, const Scenario *scenario, const Model *model, int32_t p)
{
    return play == PLAY_GREEDY ? model->ps[p].local.length
                               : share_due(model, p) * work_on(scenario, model, p);
}

/* It sees no more than the screen shows. */
static void answer(Text *line, Play play, const Scenario *scenario, const Model *model)
{
    const Event *asked = &model->asked_roll;
    int32_t best = asked->other;
    for (int32_t p = 0; play != PLAY_CARELESS && p < model->settings.procs; p++)
        best = worth(play, scenario, model, p) > worth(play, scenario, model, best) ? p : best;
    if (asked->kind == EV_ASK_VICTIM)
        text_addf(line, "rob P%d", best);
    else if (asked->kind == EV_ASK_ROLL)
        text_add(line, "roll");
    else
        text_add(line, play == PLAY_CARELESS ? "reroll no" : "reroll");
}

static Played play_encounter(const Scenario *scenario, int64_t seed, Play play)
{
    EngineOptions options = {.settings = scenario->settings};
    options.settings.seed = seed;
    Engine *engine = engine_start(scenario, &options);
    Model *model = model_new(MODEL_FIGURES);
    while (!model->ended) {
        const Event *event = engine_peek(engine, NEVER);
        assert_non_null(event);
        if (!model_apply(model, event))
            fail_msg("%s", model->violation);
        const bool asks = event_is_request(event->kind);
        engine_pop(engine);
        char line[MAX_NAME];
        Text text = TEXT_IN(line);
        if (asks) {
            answer(&text, play, scenario, model);
            engine_command(engine, line);
        }
    }
    assert_int_equal(model->ending, END_DONE);
    const Played played = {(double)model_elapsed(model, model->now),
                           (double)model->fired[EV_ASK_ROLL], model->score};
    model_free(model);
    engine_stop(engine);
    return played;
}

static double go_takes(const Scenario *scenario, int64_t seed)
{
    Scenario plain = *scenario;
    plain.settings.score = false;
    plain.settings.dice = DICE_OFF;
    plain.settings.victim = VICTIM_RANDOM;
    plain.settings.steal = STEAL_HALF;
    return play_encounter(&plain, seed, PLAY_CARELESS).elapsed;
}

/* It prints the table of docs/dice.md. */
TEST(good_play_beats_careless_play_over_a_thousand_seeds_and_each_encounter_is_harder)
{
    enum { SEEDS = 1000 };
    SKIP_IF_SANITISED();
    static double totals[SEEDS][PLAY_COUNT];
    Playlist quest = load_quest("score=off");
    double points_before[PLAY_COUNT] = {INFINITY, INFINITY, INFINITY};
    bool holds = true;
    print_message("encounter  careless  greedy  good  good wins  throws\n");
    for (size_t part = 0; part < ENCOUNTERS; part++) {
        double sums[PLAY_COUNT] = {0}, go = 0, turns = 0;
        int32_t wins = 0;
        for (int64_t seed = 0; seed < SEEDS; seed++) {
            Played played[PLAY_COUNT];
            for (Play play = 0; play < PLAY_COUNT; play++) {
                played[play] = play_encounter(quest.runs[part], seed + 1, play);
                sums[play] += played[play].elapsed;
                totals[seed][play] += played[play].elapsed;
            }
            go += go_takes(quest.runs[part], seed + 1);
            turns += played[PLAY_GOOD].turns;
            wins += played[PLAY_GOOD].elapsed < played[PLAY_CARELESS].elapsed;
        }
        print_message("%-10s %8.1f %7.1f %5.1f %9.1f%% %7.1f\n", quest.runs[part]->parts[part],
                      100 * go / sums[PLAY_CARELESS], 100 * go / sums[PLAY_GREEDY],
                      100 * go / sums[PLAY_GOOD], 100.0 * wins / SEEDS, turns / SEEDS);
        holds &= sums[PLAY_GOOD] < 0.92 * sums[PLAY_CARELESS] && wins > SEEDS * 2 / 3;
        holds &= part == 0 || sums[PLAY_GOOD] < sums[PLAY_GREEDY];
        holds &= go / sums[PLAY_CARELESS] < points_before[PLAY_CARELESS] &&
                 go / sums[PLAY_GOOD] < points_before[PLAY_GOOD];
        for (Play play = 0; play < PLAY_COUNT; play++)
            points_before[play] = go / sums[play];
    }
    int32_t wins = 0;
    for (int64_t seed = 0; seed < SEEDS; seed++)
        wins += totals[seed][PLAY_GOOD] < totals[seed][PLAY_CARELESS];
    print_message("good play wins the whole quest on %d of %d seeds\n", wins, SEEDS);
    assert_true(holds);
    assert_true(wins > SEEDS * 9 / 10);
    playlist_free(&quest);
}

/* Luck owes nothing to anyone in the long run, and the choices of careless play are worth nothing.
 */
TEST(the_score_gives_luck_and_the_choices_their_due)
{
    enum { SEEDS = 30, CELLAR = 1 };
    SKIP_IF_SANITISED();
    Playlist quest = load_quest("score=on");
    const Scenario *cellar = quest.runs[CELLAR];
    double luck = 0, choices[PLAY_COUNT] = {0}, careless = 0;
    for (int64_t seed = 1; seed <= SEEDS; seed++) {
        for (Play play = PLAY_CARELESS; play <= PLAY_GOOD; play += PLAY_GOOD) {
            const Played played = play_encounter(cellar, seed, play);
            assert_true((double)played.score.go == go_takes(cellar, seed));
            luck += (double)(played.score.same_dice - played.score.careless) / 2;
            careless += (double)played.score.careless / 2;
            choices[play] += played.elapsed - (double)played.score.same_dice;
        }
    }
    assert_true(fabs(luck) < 0.03 * careless && fabs(choices[PLAY_CARELESS]) < 0.04 * careless);
    assert_true(choices[PLAY_GOOD] < -0.08 * careless);
    playlist_free(&quest);
}

static const Model *model_of(const Driver *driver)
{
    return screen_source(driver->player)->model;
}

/* Plays the first encounter with a die that always shows this face. */
static Nanos luck_of_always(const char *face)
{
    Driver *driver = driver_for_lesson("quest", 1);
    while (!model_of(driver)->ended) {
        driver_wait(driver, SECOND);
        if (driver->player->state->view.turn == TURN_THROW)
            driver_type(driver, face);
        driver_press(driver, "Enter");
    }
    const Score score = model_of(driver)->score;
    assert_non_null(strstr(driver_screen(driver),
                           score.same_dice > score.careless ? "luck cost" : "luck saved"));
    driver_free(driver);
    return score.same_dice - score.careless;
}

TEST(good_faces_count_as_good_luck_and_bad_ones_as_bad)
{
    assert_true(luck_of_always("20") < -MILLISECOND);
    assert_true(luck_of_always("2") > 10 * MILLISECOND);
}

TEST(a_clicker_alone_plays_it_to_the_end_and_every_caption_fits)
{
    Driver *driver = driver_for_lesson("quest", 2);
    const ViewState *view = &driver->player->state->view;
    for (int32_t presses = 0; view->play != PLAY_ENDED || view->run < ENCOUNTERS; presses++) {
        char shown[2 * MAX_TEXT];
        (void)snprintf(shown, sizeof shown, "%s%s", view->caption,
                       view->play == PLAY_ASKING ? " _enter_goes_on_" : "");
        if (wrap_height(shown, 76) > (view->turn == TURN_NONE ? 2 : 1))
            fail_msg("too long: %s", shown);
        assert_string_equal(view->notice, "");
        assert_in_range(presses, 0, 500);
        driver_press(driver, "PageDown");
        driver_wait(driver, 5 * SECOND);
    }
    const char *screen = driver_screen(driver);
    for (const char *const *word =
             (const char *const[]){"camp", "lair", "in all", "plain Go", "your choices", NULL};
         *word; word++)
        assert_non_null(strstr(screen, *word));
    driver_press(driver, "r");
    assert_int_equal(view->run, 1);
    driver_free(driver);
}

TEST(trying_an_encounter_again_keeps_the_points_of_those_before)
{
    Driver *driver = driver_for_lesson("quest", 2);
    while (model_of(driver)->part_index == 0) {
        driver_press(driver, "PageDown");
        driver_wait(driver, 5 * SECOND);
    }
    driver_press(driver, "r");
    assert_non_null(strstr(driver_screen(driver), "points so far"));
    driver_free(driver);
}
