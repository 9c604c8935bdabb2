#include "engine/sched/steal.h"

#include "engine/sched/idle.h"
#include "engine/sched/netpoll.h"

/* How long the owner gets to run the G that it has just put in runnext. */
static const Nanos RUNNEXT_GRACE = 3 * MICROSECOND;

/* An order in which to visit the other Ps. Stepping by a stride that shares no factor with their
 * number reaches each just once, and needs no shuffled list. */
typedef struct {
    uint32_t others, position, stride;
} VictimOrder;

static uint32_t gcd(uint32_t a, uint32_t b)
{
    while (b != 0) {
        const uint32_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static VictimOrder new_order(M *m, bool random)
{
    VictimOrder order = {.others = (uint32_t)m->sched->settings.procs - 1, .stride = 1};
    if (!random || order.others < 2)
        return order;
    order.position = random_below(&m->p->victims, order.others);
    do
        order.stride = 1 + random_below(&m->p->victims, order.others - 1);
    while (gcd(order.stride, order.others) != 1);
    return order;
}

static P *next_victim(const M *m, VictimOrder *order)
{
    const uint32_t index = order->position;
    order->position = (index + order->stride) % order->others;
    return m->sched->allp[index < (uint32_t)m->p->id ? index : index + 1];
}

/* The G in runnext is usually about to run, with warm caches, as soon as its waker blocks. Taking
 * it at once would bounce a communicating pair between Ps. */
bool steal_runnext(M *m, P *victim)
{
    G *next = victim->runq.runnext;
    if (!next)
        return false;
    if (!victim->syscall_m) {
        const Nanos deadline = m->now + RUNNEXT_GRACE;
        while (m->now < deadline && !m->blocked)
            host_park(m, deadline, "searching");
        if (search_is_interrupted(m) || m->sched->settings.steal == STEAL_MIDDLE ||
            m->sched->settings.steal == STEAL_NONE)
            return false; /* a command came meanwhile */
    }
    m->p->batch[0] = next;
    return runq_claim_next(&victim->runq, next);
}

static Grabbed steal_grab(M *m, P *victim, int32_t pass)
{
    Grabbed grabbed = {.loot = LOOT_HALF};
    grabbed.count = runqgrab(&victim->runq, m->p->batch, &grabbed.had);
    if (grabbed.count == 0 && pass == STEAL_PASSES && steal_runnext(m, victim))
        return (Grabbed){.loot = LOOT_RUNNEXT, .count = 1, .had = 1};
    return grabbed;
}

G *steal_keep(M *m, const P *victim, Grabbed grabbed, int32_t pass)
{
    emit_batch(m, m->p, grabbed.count,
               (Event){.kind = EV_STEAL,
                       .other = victim->id,
                       .how = (uint8_t)grabbed.loot,
                       .value = pass,
                       .extra = grabbed.had});
    if (grabbed.count == 0)
        return NULL;
    G *last = m->p->batch[grabbed.count - 1];
    runqputbatch(m, grabbed.count - 1);
    return last;
}

/* Takes the oldest half of the victim's ring: the last of them to run, the rest for m's own ring.
 * (`flatten` inlines both halves, for speed.) */
__attribute__((flatten)) static bool runqsteal(M *m, P *victim, int32_t pass, G **stolen)
{
    *stolen = steal_keep(m, victim, steal_grab(m, victim, pass), pass);
    return true;
}

/* Go's rules, unless a setting changes them. A command may do so in the middle of a search. */
static StealRules rules_of(const Sched *sched)
{
    StealRules rules = {.limit_thieves = true,
                        .passes = STEAL_PASSES,
                        .random_order = true,
                        .fewest_queued = 1,
                        .visit = runqsteal};
    variant_change_rules(&sched->settings, &rules);
    return rules;
}

Found stealWork(M *m)
{
    /* Thieves are limited to half the busy Ps: when there is little work, more would only burn the
     * CPU. */
    const Sched *sched = m->sched;
    const StealRules rules = rules_of(sched);
    if (!m->spinning && rules.limit_thieves && 2 * sched->nmspinning >= sched->npheld)
        return (Found){0};
    start_spinning(m);
    emit(m, (Event){.kind = EV_SEARCH, .how = SEARCH_SPINNING});
    if (rules.other_search)
        return rules.other_search(m);

    for (int32_t pass = 1; pass <= rules.passes; pass++) {
        VictimOrder order = new_order(m, rules_of(sched).random_order);
        for (uint32_t i = 0; i < order.others; i++) {
            P *victim = next_victim(m, &order);
            /* Timers come last, since running another P's takes its lock. */
            if (pass == rules.passes && run_timers(m, victim))
                return runqget(m);
            if (victim->status != PROC_HELD)
                continue;
            G *stolen = NULL;
            if (!rules_of(sched).visit(m, victim, pass, &stolen) || stolen ||
                search_is_interrupted(m))
                return (Found){.g = stolen, .from = FROM_STEAL};
        }
    }
    return (Found){0};
}

bool anything_to_steal(const Sched *sched)
{
    const uint32_t fewest = rules_of(sched).fewest_queued;
    for (int32_t i = 0; i < sched->settings.procs; i++) {
        const RunQueue *queue = &sched->allp[i]->runq;
        if (fewest == 1 ? !runqempty(queue) : runq_length(queue) >= fewest)
            return true;
    }
    return false;
}
