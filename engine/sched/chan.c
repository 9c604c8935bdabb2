#include "engine/sched/chan.h"

#include "engine/sched/goroutine.h"

static ChanResult read_news(G *g)
{
    const bool closed = g->news == NEWS_CLOSED;
    g->news = NEWS_NONE;
    return closed ? CHAN_CLOSED : CHAN_DONE;
}

static Chan *lock_chan(M *m, const Op *op)
{
    Chan *chan = &m->sched->chans[op->target];
    race_point(m->sched->shuffler);
    lock_acquire(&chan->lock, m->thread);
    return chan;
}

static void wake(M *m, G *waiter, News news, const G *waker)
{
    waiter->news = (uint8_t)news;
    goready(m, waiter, news == NEWS_CLOSED ? WAKER_CLOSE : WAKER_CHAN, waker);
}

static void wait_in(M *m, G *g, GQueue *waiters, WaitReason reason, const Op *op)
{
    gopark(m, g, (Event){.how = (uint8_t)reason, .other = (int32_t)op->target, .line = op->line});
    gqueue_push(waiters, g);
}

ChanResult chansend(M *m, G *g, const Op *op)
{
    if (g->news != NEWS_NONE)
        return read_news(g);
    Chan *chan = lock_chan(m, op);
    ChanResult result = CHAN_DONE;
    G *receiver = gqueue_pop(&chan->receivers); /* gets the item directly, past the buffer */
    if (chan->closed) {
        result = CHAN_CLOSED;
    } else if (!receiver && chan->buffered < chan->capacity) {
        chan->buffered++;
    } else if (!receiver) {
        wait_in(m, g, &chan->senders, WAIT_SEND, op);
        result = CHAN_PARKED;
    }
    lock_release(&chan->lock);
    if (receiver)
        wake(m, receiver, NEWS_DONE, g);
    return result;
}

ChanResult chanrecv(M *m, G *g, const Op *op)
{
    if (g->news != NEWS_NONE)
        return read_news(g);
    Chan *chan = lock_chan(m, op);
    ChanResult result = CHAN_DONE;
    G *sender = gqueue_pop(&chan->senders); /* its item takes the place of the one received */
    if (!sender && chan->buffered > 0) {
        chan->buffered--;
    } else if (!sender && chan->closed) {
        result = CHAN_CLOSED;
    } else if (!sender) {
        wait_in(m, g, &chan->receivers, WAIT_RECV, op);
        result = CHAN_PARKED;
    }
    lock_release(&chan->lock);
    if (sender)
        wake(m, sender, NEWS_DONE, g);
    return result;
}

ChanResult closechan(M *m, const G *g, const Op *op)
{
    Chan *chan = lock_chan(m, op);
    const bool was_closed = chan->closed;
    chan->closed = true;
    /* Go gathers the waiters on a stack, so the one that came last is woken first. */
    GQueue waiters = {0};
    while (chan->receivers.head)
        gqueue_push_front(&waiters, gqueue_pop(&chan->receivers));
    while (chan->senders.head)
        gqueue_push_front(&waiters, gqueue_pop(&chan->senders));
    lock_release(&chan->lock);
    while (waiters.head)
        wake(m, gqueue_pop(&waiters), NEWS_CLOSED, g);
    return was_closed ? CHAN_CLOSED : CHAN_DONE;
}
