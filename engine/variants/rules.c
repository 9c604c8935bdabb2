/* The variants' side of engine/sched/hooks.h: which of them the settings ask for. */
#include "engine/sched/netpoll.h"
#include "engine/variants/dice.h"
#include "engine/variants/naive.h"

/* A look into a victim's queue, with the dice in front of it if they are on. */
static bool visit(M *m, P *victim, int32_t pass, G **stolen)
{
    const Settings *settings = &m->sched->settings;
    if (settings->steal == STEAL_NONE)
        return true;
    const Roll roll = dice_roll(m, victim, pass);
    if (roll.verdict == VERDICT_PASSED) {
        const Grabbed grabbed = settings->steal == STEAL_MIDDLE
                                    ? naive_grab(m, victim)
                                    : steal_grab(m, victim, roll.special == ROLL_CRIT, pass);
        dice_emit(m, &roll, grabbed.count > 0 ? ROLL_STOLE : ROLL_EMPTY);
        *stolen = steal_keep(m, victim, grabbed, pass);
    }
    return roll.verdict != VERDICT_GIVE_UP;
}

void variant_change_rules(const Settings *settings, StealRules *rules)
{
    if (settings->idle == IDLE_RETIRE) /* a worker that may be about to retire always looks */
        rules->limit_thieves = false;
    if (settings->dice != DICE_OFF || settings->steal != STEAL_HALF)
        rules->visit = visit;
    if (settings->steal != STEAL_HALF) {
        rules->passes = 1; /* with `steal none`, only for the other Ps' timers */
        rules->random_order = settings->steal == STEAL_NONE;
        rules->fewest_queued = settings->steal == STEAL_MIDDLE ? 2 : UINT32_MAX;
    }
}

Found variant_steal_first(M *m)
{
    Found found = stealWork(m);
    if (found.g || search_is_interrupted(m))
        return found;
    found = globrunqgetbatch(m);
    return found.g ? found : netpoll(m);
}

bool variant_before_idling(M *m)
{
    return dice_rest(m) || (m->sched->settings.idle == IDLE_RETIRE && naive_retire(m));
}
