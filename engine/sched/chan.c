#include "engine/sched/chan.h"

#include "engine/sched/goroutine.h"

static ChanResult take_wake_reason(G *g)
{
    const bool closed = g->woken == WOKEN_BY_CLOSE;
    g->woken = NOT_WOKEN;
    return closed ? CHAN_CLOSED : CHAN_DONE;
}

/* With the channel's lock held. */
static ALWAYS_INLINE void emit_chan(M *m, const G *g, const Chan *chan, ChanOp op, uint32_t line)
{
    emit(m, (Event){.kind = EV_CHAN,
                    .how = (uint8_t)op,
                    .g = g->id,
                    .other = chan->id,
                    .value = chan->buffered,
                    .extra = chan->capacity,
                    .line = line});
}

static void wake(M *m, G *waiter, WakeReason woken, const G *waker)
{
    waiter->woken = (uint8_t)woken;
    goready(m, waiter, woken == WOKEN_BY_CLOSE ? WAKER_CLOSE : WAKER_CHAN, waker);
}

ChanResult chansend(M *m, G *g, Chan *chan, uint32_t line)
{
    if (g->woken != NOT_WOKEN)
        return take_wake_reason(g);
    m_lock(m, &chan->lock);
    ChanResult result = CHAN_DONE;
    G *receiver = gqueue_pop(&chan->receivers); /* gets the item directly, past the buffer */
    if (chan->closed) {
        result = CHAN_CLOSED;
    } else if (!receiver && chan->buffered < chan->capacity) {
        chan->buffered++;
        emit_chan(m, g, chan, CHAN_OP_SEND, line);
    } else if (!receiver) {
        gopark(m, g, (Event){.how = WAIT_SEND, .other = chan->id, .line = line});
        gqueue_push(&chan->senders, g);
        result = CHAN_PARKED;
    }
    lock_release(&chan->lock);
    if (receiver)
        wake(m, receiver, WOKEN_DONE, g);
    return result;
}

ChanResult chanrecv(M *m, G *g, Chan *chan, uint32_t line)
{
    if (g->woken != NOT_WOKEN)
        return take_wake_reason(g);
    m_lock(m, &chan->lock);
    ChanResult result = CHAN_DONE;
    G *sender = gqueue_pop(&chan->senders); /* its item takes the place of the one received */
    if (!sender && chan->buffered > 0) {
        chan->buffered--;
        emit_chan(m, g, chan, CHAN_OP_RECV, line);
    } else if (!sender && chan->closed) {
        result = CHAN_CLOSED;
    } else if (!sender) {
        gopark(m, g, (Event){.how = WAIT_RECV, .other = chan->id, .line = line});
        gqueue_push(&chan->receivers, g);
        result = CHAN_PARKED;
    }
    lock_release(&chan->lock);
    if (sender)
        wake(m, sender, WOKEN_DONE, g);
    return result;
}

ChanResult closechan(M *m, const G *g, Chan *chan, uint32_t line)
{
    m_lock(m, &chan->lock);
    const bool was_closed = chan->closed;
    chan->closed = true;
    if (!was_closed)
        emit_chan(m, g, chan, CHAN_OP_CLOSE, line);
    /* Go gathers the waiters on a stack, so the one that came last is woken first. */
    GQueue waiters = {0};
    while (chan->receivers.head)
        gqueue_push_front(&waiters, gqueue_pop(&chan->receivers));
    while (chan->senders.head)
        gqueue_push_front(&waiters, gqueue_pop(&chan->senders));
    lock_release(&chan->lock);
    while (waiters.head)
        wake(m, gqueue_pop(&waiters), WOKEN_BY_CLOSE, g);
    return was_closed ? CHAN_CLOSED : CHAN_DONE;
}
