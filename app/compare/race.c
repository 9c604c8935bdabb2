#include "app/compare/race.h"

Race race_start(const Contest *contest, int64_t seeds_on, ModelDetail detail)
{
    Race race = {0};
    for (int32_t side = 0; side < SIDES; side++) {
        const Scenario *scenario = contest_scenario(contest, side);
        EngineOptions options = {
            .settings = scenario->settings, .duration = contest->duration, .unattended = true};
        const uint64_t seeds = (uint64_t)setting_info(SETTING_SEED)->max + 1;
        options.settings.seed =
            (int64_t)(((uint64_t)options.settings.seed + (uint64_t)seeds_on) % seeds);
        race.engines[side] = engine_start(scenario, &options);
        race.duel.models[side] = race.models[side] = model_new(detail);
        race.duel.labels[side] = contest->labels[side];
    }
    return race;
}

void race_stop(Race *race)
{
    for (int32_t side = 0; side < SIDES; side++) {
        engine_stop(race->engines[side]);
        model_free(race->models[side]);
    }
}

static void fold(Race *race, int32_t side, const Event *event)
{
    (void)model_apply(race->models[side], event); /* the model keeps the violation */
    race->duel.now = nanos_max(race->duel.now, event->t);
    if (race->listener)
        race->listener(race->context, side, event);
}

static const Event *peek(Race *race, int32_t side, Nanos until)
{
    const Event *event = race->models[side]->ended ? NULL : engine_peek(race->engines[side], until);
    return event && event->t <= until ? event : NULL;
}

int32_t race_take(Race *race, Nanos until)
{
    const Event *events[SIDES] = {peek(race, 0, until), peek(race, 1, until)};
    if (!events[0] && !events[1]) {
        if (!duel_is_over(&race->duel) && until != NEVER)
            race->duel.now = nanos_max(race->duel.now, until);
        return NO_SIDE;
    }
    const int32_t side = !events[0] || (events[1] && events[1]->t < events[0]->t);
    fold(race, side, events[side]);
    engine_pop(race->engines[side]);
    return side;
}

static void take_all_until(Race *race, Nanos until)
{
    while (race_take(race, until) != NO_SIDE)
        continue;
}

bool race_command(Race *race, const char *line)
{
    const Nanos now = nanos_max(
        race->duel.now, nanos_max(engine_now(race->engines[0]), engine_now(race->engines[1])));
    take_all_until(race, now);
    if (race->models[0]->ended || race->models[1]->ended)
        return false;
    for (int32_t side = 0; side < SIDES; side++)
        engine_command(race->engines[side], line);
    take_all_until(race, now);
    return true;
}

void race_call_off(Race *race, Ending ending)
{
    const Event end = {.t = race->duel.now,
                       .kind = EV_END,
                       .how = (uint8_t)ending,
                       .p = NO_ID,
                       .m = NO_ID,
                       .other = NO_ID,
                       .text = ""};
    for (int32_t side = 0; side < SIDES; side++)
        if (!race->models[side]->ended)
            fold(race, side, &end);
}

const char *race_violation(const Race *race)
{
    for (int32_t side = 0; side < SIDES; side++)
        if (race->models[side]->violation[0])
            return race->models[side]->violation;
    return NULL;
}
