#include "engine/variants/dice.h"

enum { SEARCHES_BEFORE_REST = 32 };
static const Nanos LONGEST_REST = 10 * MILLISECOND;

bool thief_take_time(M *m, Nanos duration, const char *activity)
{
    while (duration > 0 && !search_is_interrupted(m)) {
        m->thread->interrupted = false; /* meant for a G that has left */
        duration = host_work(m, duration, false, activity);
    }
    return !search_is_interrupted(m);
}

bool dice_pay(M *m)
{
    const Settings *settings = &m->sched->settings;
    return settings->dice == DICE_OFF || thief_take_time(m, settings->roll_cost, "rolling");
}

/* Gets one face, or two under advantage. Returns how many: 0 if the roll is off. */
static uint32_t throw_dice(M *m, const P *victim, uint8_t faces[2])
{
    const Settings *settings = &m->sched->settings;
    const bool careless = m->sched->game->careless;
    while (settings->dice != DICE_OFF && settings->steal != STEAL_NONE &&
           !search_is_interrupted(m)) {
        uint32_t count = game_dice_count(m->sched, m->p);
        /* The class is asked only for rolls that matter. */
        const bool matters = !runqempty(&victim->runq) && !p_is_surplus(m->sched, victim);
        const bool ask = settings->dice == DICE_MANUAL && matters && !careless;
        uint32_t have = matters || (settings->dice == DICE_ON && !careless)
                            ? game_take_faces(m, faces, count, ask)
                            : 0;
        if (ask && have < count) {
            Request request = {.kind = EV_ASK_ROLL, .victim = victim->id};
            if (!game_ask(m, &request))
                continue;
            memcpy(faces, request.faces, sizeof request.faces);
            have = count = request.face_count;
        }
        for (; have < count; have++)
            faces[have] = game_throw(m->p);
        if (matters && settings->score)
            game_keep_faces(m, faces, count);
        return count;
    }
    return 0;
}

static Roll roll_once(M *m, const P *victim, int32_t pass)
{
    uint8_t faces[2] = {0};
    const uint32_t count = throw_dice(m, victim, faces);
    if (count == 0)
        return (Roll){.verdict = VERDICT_GIVE_UP};

    const Settings *settings = &m->sched->settings;
    const Sheet *sheets = m->sched->game->sheets;
    const bool wants_higher = sheet_advantage(settings, &sheets[m->p->id]) == ADVANTAGE_ON;
    const bool keep_second = count == 2 && (faces[1] > faces[0]) == wants_higher;
    Roll roll = {.face = faces[keep_second],
                 .dropped = count == 2 ? faces[!keep_second] : 0,
                 .bonus = sheets[m->p->id].bonus,
                 .dc = settings->dc + sheets[victim->id].guard,
                 .victim = victim->id,
                 .pass = pass};
    roll.verdict = (int32_t)roll.face + roll.bonus >= roll.dc ? VERDICT_PASSED : VERDICT_FAILED;
    if (settings->crit && roll.face == DIE_FACES) {
        roll.special = ROLL_CRIT;
        roll.verdict = VERDICT_PASSED;
    } else if (settings->fumble && roll.face == 1) {
        roll.special = ROLL_FUMBLE;
        roll.verdict = VERDICT_GIVE_UP;
    }
    return roll;
}

static bool spends_inspiration(M *m, const P *victim)
{
    const Game *game = m->sched->game;
    Request request = {.kind = EV_ASK_REROLL, .victim = victim->id};
    return game->rerolls < m->sched->settings.inspiration && !game->careless &&
           !runqempty(&victim->runq) && game_ask(m, &request) && request.rerolls;
}

Roll dice_roll(M *m, P *victim, int32_t pass)
{
    const Settings *settings = &m->sched->settings;
    if (settings->dice == DICE_OFF)
        return (Roll){.verdict = VERDICT_PASSED};
    for (;;) {
        const Roll roll = roll_once(m, victim, pass);
        if (roll.verdict == VERDICT_PASSED || roll.face == 0)
            return roll;
        m->variants.roll_failed = true;
        dice_emit(m, &roll, ROLL_FAILED);
        if (spends_inspiration(m, victim))
            continue;
        if (roll.special == ROLL_FUMBLE)
            thief_take_time(m, settings->roll_cost, "rolling");
        return roll;
    }
}

void dice_emit(M *m, const Roll *roll, Outcome outcome)
{
    if (roll->face != 0)
        emit(m, (Event){.kind = EV_ROLL,
                        .other = roll->victim,
                        .how = (uint8_t)outcome,
                        .value = roll->pass,
                        .extra = roll_pack(roll->face, roll->dropped, (uint32_t)roll->dc,
                                           roll->special) |
                                 roll_pack_bonus(roll->bonus)});
}

bool dice_rest(M *m)
{
    const bool unlucky = m->variants.roll_failed && anything_to_steal(m->sched);
    m->variants.roll_failed = false;
    m->variants.failed_searches = unlucky ? m->variants.failed_searches + 1 : 0;
    if (m->variants.failed_searches < SEARCHES_BEFORE_REST)
        return false;
    Nanos rest = MILLISECOND;
    for (uint32_t i = SEARCHES_BEFORE_REST; i < m->variants.failed_searches && rest < LONGEST_REST;
         i++)
        rest = nanos_min(2 * rest, LONGEST_REST);
    emit(m, (Event){.kind = EV_SLEEP, .how = SLEEP_RESTING, .value = m->now + rest});
    return !thief_take_time(m, rest, "resting");
}
