#include "engine/variants/dice.h"

enum { SEARCHES_BEFORE_REST = 32 };
static const Nanos LONGEST_REST = 10 * MILLISECOND;

/* Lets time pass, unless a command interrupts the search; returns whether it all did. */
static bool take_time(M *m, Nanos duration, const char *activity)
{
    while (duration > 0 && !search_is_interrupted(m)) {
        m->thread->interrupted = false; /* meant for a G that has left */
        duration = host_work(m, duration, false, activity);
    }
    return !search_is_interrupted(m);
}

bool dice_add_faces(ThrownFaces *thrown, const uint8_t *faces, uint32_t count)
{
    if (count > sizeof thrown->faces - thrown->count)
        return false;
    memcpy(thrown->faces + thrown->count, faces, count);
    thrown->count += count;
    return true;
}

/* Takes the faces that people threw, as far as they go. If they are `required`, it takes all or
 * none, and records that it waits. Returns how many it took. */
static uint32_t take_thrown(M *m, const P *victim, uint8_t *faces, uint32_t count, bool required)
{
    ThrownFaces *thrown = m->sched->thrown;
    lock_acquire(&thrown->lock, m->thread);
    uint32_t taken = thrown->count < count ? thrown->count : count;
    if (required && taken < count) {
        taken = 0;
        thrown->wanted = count;
        thrown->thief = m;
        thrown->victim = victim->id;
    }
    memcpy(faces, thrown->faces, taken);
    thrown->count -= taken;
    memmove(thrown->faces, thrown->faces + taken, thrown->count);
    lock_release(&thrown->lock);
    return taken;
}

/* Gets one face, or two under advantage. Returns how many: 0 if the roll is off. */
static uint32_t throw_dice(M *m, const P *victim, uint8_t faces[2])
{
    const Settings *settings = &m->sched->settings;
    while (settings->dice != DICE_OFF && !search_is_interrupted(m)) {
        const uint32_t count = settings->advantage == ADVANTAGE_OFF ? 1 : 2;
        /* The class is asked only for rolls that matter. */
        const bool ask = settings->dice == DICE_MANUAL && !runqempty(&victim->runq);
        uint32_t have =
            ask || settings->dice == DICE_ON ? take_thrown(m, victim, faces, count, ask) : 0;
        if (ask && have < count) {
            host_call(m->sched);
            host_await(m);
            continue;
        }
        for (; have < count; have++)
            faces[have] = (uint8_t)(1 + random_below(&m->p->variants.dice, DIE_FACES));
        return count;
    }
    return 0;
}

static void score_roll(Roll *roll, const Settings *settings, const uint8_t faces[2], uint32_t count)
{
    const bool keep_second =
        count == 2 && (faces[1] > faces[0]) == (settings->advantage == ADVANTAGE_ON);
    roll->face = faces[keep_second];
    roll->dropped = count == 2 ? faces[!keep_second] : 0;
    roll->dc = (uint32_t)settings->dc;
    roll->verdict = roll->face >= roll->dc ? VERDICT_PASSED : VERDICT_FAILED;
    if (settings->crit && roll->face == DIE_FACES) {
        roll->special = ROLL_CRIT;
        roll->verdict = VERDICT_PASSED;
    } else if (settings->fumble && roll->face == 1) {
        roll->special = ROLL_FUMBLE;
        roll->verdict = VERDICT_GIVE_UP;
    }
}

Roll dice_roll(M *m, P *victim, int32_t pass)
{
    const Settings *settings = &m->sched->settings;
    Roll roll = {.verdict = VERDICT_PASSED, .victim = victim->id, .pass = pass};
    if (settings->dice == DICE_OFF)
        return roll;

    uint8_t faces[2] = {0};
    const uint32_t count =
        take_time(m, settings->roll_cost, "rolling") ? throw_dice(m, victim, faces) : 0;
    if (count == 0 || settings->steal == STEAL_NONE)
        return (Roll){.verdict = VERDICT_GIVE_UP};
    score_roll(&roll, settings, faces, count);
    if (roll.verdict != VERDICT_PASSED) {
        m->variants.roll_failed = true;
        dice_emit(m, &roll, ROLL_FAILED);
    }
    if (roll.special == ROLL_FUMBLE)
        take_time(m, settings->roll_cost, "rolling");
    return roll;
}

void dice_emit(M *m, const Roll *roll, Outcome outcome)
{
    if (roll->face != 0)
        emit(m, (Event){.kind = EV_ROLL,
                        .other = roll->victim,
                        .how = (uint8_t)outcome,
                        .value = roll->pass,
                        .extra = roll_pack(roll->face, roll->dropped, roll->dc, roll->special)});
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
    return !take_time(m, rest, "resting");
}
