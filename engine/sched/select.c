/* A select makes up to three passes over its cases.
 *
 *   1. Try each, in a random order, so that a busy channel cannot starve a quiet one.
 *   2. If none is ready and there is no default, join the line at every channel, and park.
 *   3. Once one of them has woken the G, leave the other lines. */
#include "engine/sched/select.h"

#include "engine/sched/goroutine.h"
#include "engine/sched/netpoll.h"

/* A select's channels, each once and by id. All selects lock theirs in this order, so two can
 * never hold a lock each and wait for the other's. */
typedef struct {
    Chan *chans[MAX_CASES];
    size_t count;
} LockOrder;

static void add_in_order(LockOrder *order, Chan *chan)
{
    size_t at = 0;
    while (at < order->count && order->chans[at]->id < chan->id)
        at++;
    if (at < order->count && order->chans[at] == chan)
        return;
    for (size_t i = order->count++; i > at; i--)
        order->chans[i] = order->chans[i - 1];
    order->chans[at] = chan;
}

static void sellock(M *m, const Select *select, LockOrder *order)
{
    order->count = 0;
    for (uint8_t i = 0; i < select->count; i++)
        if (select->cases[i].chan)
            add_in_order(order, select->cases[i].chan);
    for (size_t i = 0; i < order->count; i++)
        m_lock(m, &order->chans[i]->lock);
}

static void selunlock(const LockOrder *order)
{
    for (size_t i = 0; i < order->count; i++)
        lock_release(&order->chans[i]->lock);
}

static Attempt try_case(M *m, const G *g, const Case *option, uint32_t line)
{
    if (option->kind == CASE_SEND)
        return chan_try_send(m, g, option->chan, line);
    if (option->kind == CASE_RECV)
        return chan_try_recv(m, g, option->chan, line);
    const bool due = option->kind == CASE_AFTER && option->until <= m->now;
    return (Attempt){due ? CHAN_DONE : CHAN_PARKED, NULL};
}

/* Pass 1. Sets *choice to the case that went ahead, or else to the default if there is one. */
static Attempt try_all(M *m, const G *g, const Select *select, Random *random, uint8_t *choice)
{
    uint8_t untried[MAX_CASES];
    for (uint8_t i = 0; i < select->count; i++)
        untried[i] = i;
    for (uint8_t left = select->count; left > 0; left--) {
        uint8_t *drawn = &untried[random_below(random, left)];
        const Attempt attempt = try_case(m, g, &select->cases[*drawn], select->line);
        if (attempt.result != CHAN_PARKED || select->cases[*drawn].kind == CASE_DEFAULT)
            *choice = *drawn;
        if (attempt.result != CHAN_PARKED)
            return attempt;
        *drawn = untried[left - 1];
    }
    return (Attempt){*choice == NO_CASE ? CHAN_PARKED : CHAN_DONE, NULL};
}

/* Pass 2. Returns when its timeout falls due, or NEVER. Of several, only the earliest matters. */
static Nanos park_on_all(M *m, G *g, const Select *select)
{
    Nanos until = NEVER;
    uint8_t earliest = NO_CASE;
    for (uint8_t i = 0; i < select->count; i++) {
        if (select->cases[i].kind == CASE_AFTER && select->cases[i].until < until) {
            until = select->cases[i].until;
            earliest = i;
        }
    }
    g->chosen = NO_CASE;
    g->woken = WOKEN_DONE; /* unless a close says otherwise */
    gopark(m, g, (Event){.how = WAIT_SELECT, .other = NO_ID, .value = until, .line = select->line});
    for (uint8_t i = 0; i < select->count; i++) {
        Chan *chan = select->cases[i].chan;
        const bool sends = select->cases[i].kind == CASE_SEND;
        if (!chan)
            continue;
        chan_emit(m, g, chan, sends ? CHAN_OP_SELECT_SEND : CHAN_OP_SELECT_RECV, select->line);
        waitq_add(sends ? &chan->sendq : &chan->recvq, sudog_add(m, g, chan, i));
    }
    /* The timer comes last: the channels' locks do not keep it from waking g. */
    if (earliest != NO_CASE) {
        Timeout *timeout = &sudog_add(m, g, NULL, earliest)->timeout;
        timeout->choice = earliest;
        timers_add(&m->p->timers, m->thread, until, g, timeout);
    }
    return until;
}

Selected selectgo(M *m, G *g, const Select *select, Random *random)
{
    LockOrder order;
    uint8_t choice = NO_CASE;
    sellock(m, select, &order);
    const Attempt attempt = try_all(m, g, select, random, &choice);
    const Nanos until = attempt.result == CHAN_PARKED ? park_on_all(m, g, select) : NEVER;
    selunlock(&order);
    if (attempt.partner)
        chan_wake(m, attempt.partner, WOKEN_DONE, g);
    if (until != NEVER)
        wakeNetPoller(m, until);
    return (Selected){attempt.result, choice};
}

/* Pass 3. */
Selected select_resume(M *m, G *g)
{
    for (Sudog *sudog = g->waiting; sudog; sudog = sudog->sibling) {
        if (!sudog->chan) {
            timers_cancel(&sudog->timeout, m->thread);
            continue;
        }
        m_lock(m, &sudog->chan->lock);
        if (sudog->queue)
            waitq_remove(sudog->queue, sudog);
        lock_release(&sudog->chan->lock);
    }
    return (Selected){chan_end_wait(m, g), g->chosen};
}
