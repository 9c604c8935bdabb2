#include "engine/sched/chan.h"

#include "engine/sched/goroutine.h"

void waitq_add(WaitQueue *queue, Sudog *sudog)
{
    sudog->queue = queue;
    sudog->prev = queue->last;
    sudog->next = NULL;
    *(queue->last ? &queue->last->next : &queue->first) = sudog;
    queue->last = sudog;
}

void waitq_remove(WaitQueue *queue, Sudog *sudog)
{
    *(sudog != queue->first ? &sudog->prev->next : &queue->first) = sudog->next;
    *(sudog->next ? &sudog->next->prev : &queue->last) = sudog->prev;
    sudog->queue = NULL;
}

/* Takes the first waiter, or returns NULL. It passes over a G whose select has been decided by
 * another case, and that has not yet run to leave its other lines. */
static G *dequeue(WaitQueue *queue)
{
    for (Sudog *sudog; (sudog = queue->first);) {
        waitq_remove(queue, sudog);
        if (sudog->choice == NO_CASE || g_choose(sudog->g, sudog->choice))
            return sudog->g;
    }
    return NULL;
}

Sudog *sudog_add(M *m, G *g, Chan *chan, uint8_t choice)
{
    Sudog *sudog = acquireSudog(m);
    sudog->g = g;
    sudog->sibling = g->waiting;
    sudog->chan = chan;
    sudog->choice = choice;
    return g->waiting = sudog;
}

ChanResult chan_end_wait(M *m, G *g)
{
    while (g->waiting) {
        Sudog *sudog = g->waiting;
        g->waiting = sudog->sibling;
        releaseSudog(m, sudog);
    }
    const bool closed = g->woken == WOKEN_BY_CLOSE;
    g->woken = NOT_WOKEN;
    return closed ? CHAN_CLOSED : CHAN_DONE;
}

void chan_emit(M *m, const G *g, const Chan *chan, ChanOp op, uint32_t line)
{
    emit(m, (Event){.kind = EV_CHAN,
                    .how = (uint8_t)op,
                    .g = g->id,
                    .other = chan->id,
                    .value = chan->buffered,
                    .extra = chan->capacity,
                    .line = line});
}

void chan_wake(M *m, G *waiter, WakeReason woken, const G *waker)
{
    waiter->woken = (uint8_t)woken;
    goready(m, waiter, woken == WOKEN_BY_CLOSE ? WAKER_CLOSE : WAKER_CHAN, waker);
}

Attempt chan_try_send(M *m, const G *g, Chan *chan, uint32_t line)
{
    if (chan->closed)
        return (Attempt){CHAN_CLOSED, NULL};
    G *receiver = dequeue(&chan->recvq); /* gets the item directly, past the buffer */
    if (receiver)
        return (Attempt){CHAN_DONE, receiver};
    if (chan->buffered == chan->capacity)
        return (Attempt){CHAN_PARKED, NULL};
    chan->buffered++;
    chan_emit(m, g, chan, CHAN_OP_SEND, line);
    return (Attempt){CHAN_DONE, NULL};
}

Attempt chan_try_recv(M *m, const G *g, Chan *chan, uint32_t line)
{
    G *sender = dequeue(&chan->sendq); /* its item takes the place of the one received */
    if (sender)
        return (Attempt){CHAN_DONE, sender};
    if (chan->buffered == 0)
        return (Attempt){chan->closed ? CHAN_CLOSED : CHAN_PARKED, NULL};
    chan->buffered--;
    chan_emit(m, g, chan, CHAN_OP_RECV, line);
    return (Attempt){CHAN_DONE, NULL};
}

static ALWAYS_INLINE ChanResult send_or_recv(M *m, G *g, Chan *chan, WaitReason how, uint32_t line)
{
    if (g->woken != NOT_WOKEN)
        return chan_end_wait(m, g);
    m_lock(m, &chan->lock);
    const Attempt attempt =
        how == WAIT_SEND ? chan_try_send(m, g, chan, line) : chan_try_recv(m, g, chan, line);
    if (attempt.result == CHAN_PARKED) {
        gopark(m, g, (Event){.how = (uint8_t)how, .other = chan->id, .line = line});
        waitq_add(how == WAIT_SEND ? &chan->sendq : &chan->recvq, sudog_add(m, g, chan, NO_CASE));
    }
    lock_release(&chan->lock);
    if (attempt.partner)
        chan_wake(m, attempt.partner, WOKEN_DONE, g);
    return attempt.result;
}

ChanResult chansend(M *m, G *g, Chan *chan, uint32_t line)
{
    return send_or_recv(m, g, chan, WAIT_SEND, line);
}

ChanResult chanrecv(M *m, G *g, Chan *chan, uint32_t line)
{
    return send_or_recv(m, g, chan, WAIT_RECV, line);
}

ChanResult closechan(M *m, const G *g, Chan *chan, uint32_t line)
{
    m_lock(m, &chan->lock);
    const bool was_closed = chan->closed;
    chan->closed = true;
    if (!was_closed)
        chan_emit(m, g, chan, CHAN_OP_CLOSE, line);
    /* Go gathers the waiters on a stack, so the one that came last is woken first. */
    GQueue waiters = {0};
    for (G *waiter; (waiter = dequeue(&chan->recvq));)
        gqueue_push_front(&waiters, waiter);
    for (G *waiter; (waiter = dequeue(&chan->sendq));)
        gqueue_push_front(&waiters, waiter);
    lock_release(&chan->lock);
    while (waiters.head)
        chan_wake(m, gqueue_pop(&waiters), WOKEN_BY_CLOSE, g);
    return was_closed ? CHAN_CLOSED : CHAN_DONE;
}
