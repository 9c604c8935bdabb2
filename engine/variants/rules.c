/* The variants' side of engine/sched/hooks.h: which of them the settings ask for. */
#include "engine/sched/netpoll.h"
#include "engine/variants/naive.h"
#include "engine/variants/victims.h"

void variant_change_rules(const Settings *settings, StealRules *rules)
{
    if (settings->idle == IDLE_RETIRE) /* a worker that may be about to retire always looks */
        rules->limit_thieves = false;
    if (settings->dice != DICE_OFF || settings->steal != STEAL_HALF)
        rules->visit = loot_visit;
    if (settings->victim != VICTIM_RANDOM && settings->steal != STEAL_NONE)
        rules->other_search = victims_search;
    if (settings->steal == STEAL_MIDDLE || settings->steal == STEAL_NONE) {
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
