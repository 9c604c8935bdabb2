#include "engine/rivals.h"

#include "engine/base/random.h"

/* A mean is of this many runs, or of as many as come to that number of events. */
enum { MOST_RUNS = 100, EVENTS_IN_A_MEAN = 1000000 };
enum { EVENTS_BEFORE_GIVING_UP = 20000000 };

typedef struct {
    Nanos last_exit;
    uint64_t events;
    bool done;
} Finish;

static Finish run_to_end(const Scenario *scenario, const EngineOptions *options)
{
    Engine *engine = engine_start(scenario, options);
    Finish finish = {0};
    const Event *event = NULL;
    for (; (event = engine_peek(engine, NEVER)) && event->kind != EV_END &&
           finish.events < EVENTS_BEFORE_GIVING_UP;
         engine_pop(engine)) {
        finish.last_exit = event->kind == EV_EXIT ? event->t : finish.last_exit;
        finish.events++;
    }
    finish.done = event && event->kind == EV_END && event->how == END_DONE;
    engine_stop(engine);
    return finish;
}

static Settings as_in_go(Settings settings)
{
    for (SettingId id = 0; id < SETTING_COUNT; id++)
        if (setting_info(id)->in_go)
            settings_put(&settings, id, setting_info(id)->initial);
    return settings;
}

/* Both careless rivals draw the same victims in run after run, so that the faces are all that
 * differs between their means. Where the faces run out, fair ones follow. */
bool rivals_run(const Scenario *scenario, const Settings *settings, const uint8_t *faces,
                uint32_t face_count, Nanos patience, Nanos times[RIVAL_COUNT])
{
    EngineOptions careless = {
        .settings = *settings, .duration = patience, .unattended = true, .careless = true};
    careless.settings.clock = CLOCK_LOCKSTEP;
    careless.settings.op_cost = nanos_max(settings->op_cost, 1);
    careless.settings.score = false;
    EngineOptions go = careless;
    go.settings = as_in_go(go.settings);
    EngineOptions same_dice = careless;
    same_dice.faces = faces;
    same_dice.face_count = face_count;

    const Finish plain = run_to_end(scenario, &go);
    bool done = plain.done;
    double sums[RIVAL_COUNT] = {0};
    uint64_t runs = 0;
    for (uint64_t events = 0; done && runs < MOST_RUNS && events < EVENTS_IN_A_MEAN; runs++) {
        careless.luck = same_dice.luck = random_mix(0, runs);
        const Finish fair = run_to_end(scenario, &careless);
        const Finish loaded = run_to_end(scenario, &same_dice);
        sums[RIVAL_CARELESS] += (double)fair.last_exit;
        sums[RIVAL_SAME_DICE] += (double)loaded.last_exit;
        events += fair.events;
        done = fair.done && loaded.done;
    }
    if (!done)
        return false;
    times[RIVAL_GO] = plain.last_exit;
    times[RIVAL_CARELESS] = (Nanos)(sums[RIVAL_CARELESS] / (double)runs);
    times[RIVAL_SAME_DICE] = (Nanos)(sums[RIVAL_SAME_DICE] / (double)runs);
    return true;
}
