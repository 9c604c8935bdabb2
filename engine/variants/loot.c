#include "engine/variants/loot.h"

#include "engine/variants/naive.h"

enum { HALF = 50, WHOLE = 100 }; /* per cent */

/* `steal margin`: a tenth for just making the DC, and a tenth more for each point above it. */
static uint32_t share_by_margin(const Roll *roll)
{
    const int32_t percent = 10 * (1 + (int32_t)roll->face + roll->bonus - roll->dc);
    return percent < WHOLE ? (uint32_t)percent : WHOLE;
}

static Grabbed grab(M *m, P *victim, const Roll *roll)
{
    const StealRule rule = m->sched->settings.steal;
    if (rule == STEAL_MIDDLE)
        return naive_grab(m, victim);
    Grabbed grabbed = {.loot = LOOT_HALF};
    uint32_t percent = HALF;
    if (rule == STEAL_ALL || roll->special == ROLL_CRIT) {
        grabbed.loot = LOOT_ALL;
        percent = WHOLE;
    } else if (rule == STEAL_ONE) {
        grabbed.loot = LOOT_ONE;
    } else if (rule == STEAL_MARGIN && roll->face != 0) {
        grabbed.loot = LOOT_MARGIN;
        percent = share_by_margin(roll);
    }
    grabbed.count = runq_take_share(&victim->runq, m->p->batch, percent,
                                    grabbed.loot == LOOT_ONE ? 1 : UINT32_MAX, &grabbed.had);
    return grabbed;
}

bool loot_visit_paid(M *m, P *victim, int32_t pass, G **stolen)
{
    if (m->sched->settings.steal == STEAL_NONE)
        return false;
    const Roll roll = dice_roll(m, victim, pass);
    if (roll.verdict == VERDICT_PASSED) {
        Grabbed grabbed = grab(m, victim, &roll);
        if (grabbed.count == 0 && grabbed.loot != LOOT_MIDDLE && pass == STEAL_PASSES &&
            steal_runnext(m, victim))
            grabbed = (Grabbed){.loot = LOOT_RUNNEXT, .count = 1, .had = 1};
        dice_emit(m, &roll, grabbed.count > 0 ? ROLL_STOLE : ROLL_EMPTY);
        *stolen = steal_keep(m, victim, grabbed, pass);
        if (*stolen)
            m->p->variants.last_victim = victim;
    }
    return roll.verdict != VERDICT_GIVE_UP;
}

bool loot_visit(M *m, P *victim, int32_t pass, G **stolen)
{
    if (m->sched->settings.steal == STEAL_NONE)
        return true; /* the search goes on, for the other Ps' timers */
    return dice_pay(m) && loot_visit_paid(m, victim, pass, stolen);
}
