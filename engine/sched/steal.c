#include "engine/sched/steal.h"

#include "engine/sched/dice.h"
#include "engine/sched/emit.h"
#include "engine/sched/netpoll.h"
#include "engine/sched/standstill.h"
#include "engine/sched/textbook.h"

enum { PASSES = 4 };

/* How long the owner gets to run the G that it has just put in runnext. */
static const Nanos RUNNEXT_GRACE = 3 * MICROSECOND;

/* An order in which to visit the other Ps. Stepping by a stride that shares no factor with their
 * number reaches each just once, and needs no shuffled list. */
typedef struct {
    uint32_t others, position, stride;
} Tour;

/* What one look into a queue gave. The Gs are in the thief's batch. */
typedef struct {
    Loot loot;
    uint32_t count, had;
} Haul;

static uint32_t gcd(uint32_t a, uint32_t b)
{
    while (b != 0) {
        const uint32_t rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

static Tour plan_tour(M *m)
{
    const Settings *settings = &m->sched->settings;
    Tour tour = {.others = (uint32_t)settings->procs - 1, .stride = 1};
    if (settings->steal == STEAL_MIDDLE || tour.others < 2)
        return tour;
    tour.position = random_below(&m->p->victims, tour.others);
    do
        tour.stride = 1 + random_below(&m->p->victims, tour.others - 1);
    while (gcd(tour.stride, tour.others) != 1);
    return tour;
}

static P *next_victim(const M *m, Tour *tour)
{
    const uint32_t index = tour->position;
    tour->position = (index + tour->stride) % tour->others;
    return m->sched->allp[index < (uint32_t)m->p->id ? index : index + 1];
}

/* The G in runnext is usually about to run, with warm caches, as soon as its waker blocks. Taking
 * it at once would bounce a communicating pair between Ps. */
static bool steal_runnext(M *m, P *victim)
{
    G *next = victim->runq.runnext;
    if (!next)
        return false;
    if (!victim->syscall_m) {
        const Nanos deadline = m->now + RUNNEXT_GRACE;
        while (m->now < deadline && !m->blocked)
            m_park(m, deadline, "searching");
        if (thief_is_called_away(m) || m->sched->settings.steal != STEAL_HALF)
            return false;
    }
    m->p->batch[0] = next;
    return runq_claim_next(&victim->runq, next);
}

static Haul grab(M *m, P *victim, bool all, bool take_runnext)
{
    Haul haul = {.loot = all ? LOOT_ALL : LOOT_HALF};
    if (m->sched->settings.steal == STEAL_MIDDLE) {
        haul.loot = LOOT_MIDDLE;
        haul.count = textbook_grab(m, victim, &haul.had);
        return haul;
    }
    haul.count = runqgrab(&victim->runq, m->p->batch, all, &haul.had);
    if (haul.count == 0 && take_runnext && steal_runnext(m, victim))
        return (Haul){.loot = LOOT_RUNNEXT, .count = 1, .had = 1};
    return haul;
}

/* Looks into the victim's queue. Returns the last of the Gs taken, and queues the rest. */
static G *runqsteal(M *m, P *victim, const Roll *roll, int32_t pass)
{
    const Haul haul = grab(m, victim, roll->special == ROLL_CRIT, pass == PASSES);
    dice_tell(m, roll, haul.count > 0 ? ROLL_STOLE : ROLL_EMPTY);
    emit_batch(m, m->p, haul.count,
               (Event){.kind = EV_STEAL,
                       .other = victim->id,
                       .how = (uint8_t)haul.loot,
                       .value = pass,
                       .extra = haul.had});
    if (haul.count == 0)
        return NULL;
    G *last = m->p->batch[haul.count - 1];
    runqputbatch(m, haul.count - 1);
    return last;
}

/* One visit. Returns false if it ends the search, with or without a G. */
static bool visit(M *m, P *victim, int32_t pass, Found *found)
{
    if (victim->status != PROC_HELD || m->sched->settings.steal == STEAL_NONE)
        return true;
    const Roll roll = dice_roll(m, victim, pass);
    if (roll.verdict == VERDICT_PASSED)
        *found = (Found){.g = runqsteal(m, victim, &roll, pass), .from = FROM_STEAL};
    return !found->g && roll.verdict != VERDICT_GIVE_UP && !thief_is_called_away(m);
}

Found stealWork(M *m)
{
    emit(m, (Event){.kind = EV_SEARCH, .how = SEARCH_SPINNING});
    Found found = {0};
    const int32_t passes = m->sched->settings.steal == STEAL_HALF ? PASSES : 1;
    for (int32_t pass = 1; pass <= passes; pass++) {
        Tour tour = plan_tour(m);
        for (uint32_t i = 0; i < tour.others; i++) {
            P *victim = next_victim(m, &tour);
            /* Timers come last, since running another P's takes its lock. */
            if (pass == passes && run_timers(m, victim))
                return runqget(m);
            if (!visit(m, victim, pass, &found))
                return found;
        }
    }
    return found;
}

bool anything_to_steal(const Sched *sched)
{
    const StealRule rule = sched->settings.steal;
    for (int32_t i = 0; i < sched->settings.procs && rule != STEAL_NONE; i++) {
        const RunQueue *queue = &sched->allp[i]->runq;
        if (rule == STEAL_MIDDLE ? runq_length(queue) >= 2 : !runqempty(queue))
            return true;
    }
    return false;
}
