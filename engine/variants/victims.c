#include "engine/variants/victims.h"

#include "engine/sched/netpoll.h"

typedef struct {
    P *items[MAX_PROCS];
    uint32_t count;
} Victims;

/* All the other Ps, going round from the thief's neighbour. */
static void list_others(const M *m, Victims *victims)
{
    const int32_t procs = m->sched->settings.procs;
    victims->count = 0;
    for (int32_t step = 1; step < procs; step++)
        victims->items[victims->count++] = m->sched->allp[(m->p->id + step) % procs];
}

static void swap(Victims *victims, uint32_t one, uint32_t other)
{
    P *kept = victims->items[one];
    victims->items[one] = victims->items[other];
    victims->items[other] = kept;
}

/* The Gs that a thief could get at. */
static uint32_t wealth(const M *m, const P *p)
{
    const uint32_t ring = runq_length(&p->runq);
    if (p->status != PROC_HELD || p_is_surplus(m->sched, p))
        return 0;
    if (m->sched->settings.steal == STEAL_MIDDLE)
        return ring >= 2 ? ring : 0;
    return ring + (p->runq.runnext != NULL);
}

/* Draws up to `most` of the others in a random order. Idle Ps are left out, as Go skips them. */
static void draw_others(M *m, Victims *victims, uint32_t most)
{
    list_others(m, victims);
    uint32_t held = 0;
    for (uint32_t i = 0; i < victims->count; i++)
        if (victims->items[i]->status == PROC_HELD)
            victims->items[held++] = victims->items[i];
    victims->count = held < most ? held : most;
    for (uint32_t i = 0; i < victims->count; i++)
        swap(victims, i, i + random_below(&m->p->victims, held - i));
}

/* Each of these returns false if the search is over. */

/* `next` and `last` know nothing of the queues, and so try every P in turn. */
static bool try_blindly(M *m, int32_t pass, G **stolen)
{
    Victims victims;
    if (m->sched->settings.victim == VICTIM_NEXT) {
        list_others(m, &victims);
    } else {
        draw_others(m, &victims, MAX_PROCS);
        for (uint32_t i = 0; i < victims.count; i++)
            if (victims.items[i] == m->p->variants.last_victim)
                swap(&victims, 0, i);
    }
    for (uint32_t i = 0; i < victims.count; i++)
        if (victims.items[i]->status == PROC_HELD &&
            (!loot_visit(m, victims.items[i], pass, stolen) || *stolen || search_is_interrupted(m)))
            return false;
    return true;
}

/* The richest, or under `manual` the first that has anything; NULL if none has. */
static P *best_of(const M *m, const Victims *victims, uint32_t *with_work)
{
    P *best = NULL;
    uint32_t most = 0;
    *with_work = 0;
    for (uint32_t i = 0; i < victims->count; i++) {
        const uint32_t has = wealth(m, victims->items[i]);
        *with_work += has > 0;
        if (has > most && (!best || m->sched->settings.victim != VICTIM_MANUAL)) {
            best = victims->items[i];
            most = has;
        }
    }
    return best;
}

/* The roll's time is taken first, so that no time passes between the pick, the throw and the steal.
 * With only one victim to be had, there is nothing to ask. */
static P *pick_by_hand(M *m)
{
    if (!dice_pay(m))
        return NULL;
    Victims victims;
    uint32_t with_work = 0;
    draw_others(m, &victims, MAX_PROCS);
    P *drawn = best_of(m, &victims, &with_work);
    if (with_work < 2 || m->sched->game->careless)
        return drawn;
    Request request = {.kind = EV_ASK_VICTIM, .victim = drawn->id};
    return game_ask(m, &request) ? m->sched->allp[request.victim] : NULL;
}

/* `two`, `richest` and `manual` pay look-cost for each queue that they size up, and try one. */
static bool try_the_best(M *m, int32_t pass, G **stolen)
{
    const VictimRule rule = m->sched->settings.victim;
    Victims victims;
    uint32_t with_work = 0;
    draw_others(m, &victims, rule == VICTIM_TWO ? 2 : MAX_PROCS);
    if (!thief_take_time(m, victims.count * m->sched->settings.look_cost, "searching"))
        return false;
    P *victim = best_of(m, &victims, &with_work);
    if (!victim)
        return rule == VICTIM_TWO;
    if (rule == VICTIM_MANUAL)
        victim = pick_by_hand(m);
    if (!victim)
        return false;
    emit(m, (Event){.kind = EV_CHOOSE,
                    .how = (uint8_t)rule,
                    .other = victim->id,
                    .value = victims.count,
                    .extra = wealth(m, victim)});
    /* It has seen that only runnext is left, which a thief takes in its last pass. */
    if (runq_length(&victim->runq) == 0 && wealth(m, victim) > 0)
        pass = STEAL_PASSES;
    return (rule == VICTIM_MANUAL ? loot_visit_paid : loot_visit)(m, victim, pass, stolen) &&
           !*stolen && !search_is_interrupted(m);
}

Found victims_search(M *m)
{
    const Settings *settings = &m->sched->settings;
    const int32_t passes = settings->steal == STEAL_MIDDLE ? 1 : STEAL_PASSES;
    G *stolen = NULL;
    bool goes_on = true;
    for (int32_t pass = 1; goes_on && pass <= passes && settings->victim != VICTIM_RANDOM; pass++)
        goes_on = settings->victim == VICTIM_NEXT || settings->victim == VICTIM_LAST
                      ? try_blindly(m, pass, &stolen)
                      : try_the_best(m, pass, &stolen);
    if (stolen || search_is_interrupted(m))
        return (Found){.g = stolen, .from = FROM_STEAL};

    Victims others;
    list_others(m, &others);
    for (uint32_t i = 0; i < others.count; i++)
        if (run_timers(m, others.items[i]))
            return runqget(m);
    return (Found){0};
}
