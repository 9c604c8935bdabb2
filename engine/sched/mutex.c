/* A woken waiter has to compete with Gs that are running already, and usually loses. That is fast,
 * since the winner needs no switch, but unfair. So once a waiter has lost for a millisecond, the
 * mutex starves: it goes from holder to waiter directly, and newcomers queue. */
#include "engine/sched/mutex.h"

#include "engine/sched/goroutine.h"

static const Nanos STARVATION = MILLISECOND;

/* With the mutex's own lock held. */
static ALWAYS_INLINE void emit_mutex(M *m, const G *g, const Mutex *mutex, Event event)
{
    event.kind = EV_MUTEX;
    event.g = g->id;
    event.other = mutex->id;
    event.extra = mutex->starving;
    emit_from(m, m->p, m, &event);
}

bool mutex_lock(M *m, G *g, Mutex *mutex, uint32_t line)
{
    const WakeReason woken = g->woken;
    g->woken = NOT_WOKEN;
    if (woken == NOT_WOKEN)
        g->wait_start = m->now;
    const bool starved = m->now - g->wait_start > STARVATION;

    m_lock(m, &mutex->lock);
    if (woken == WOKEN_TO_RETRY)
        mutex->woken = false;
    if (woken == WOKEN_DONE)
        mutex->handed = false;
    if (woken == WOKEN_DONE && (!starved || !mutex->waiters.head))
        mutex->starving = false;
    const bool won = woken == WOKEN_DONE || !mutex->locked;
    if (won) {
        mutex->locked = true;
        mutex->holder = g->id;
        g->left = 0;
        emit_mutex(m, g, mutex, (Event){.how = MUTEX_OP_LOCK, .line = line});
    } else {
        if (starved && !mutex->starving) {
            mutex->starving = true;
            emit_mutex(m, g, mutex, (Event){.how = MUTEX_OP_STARVE, .line = line});
        }
        gopark(
            m, g,
            (Event){.how = WAIT_MUTEX, .other = mutex->id, .value = mutex->holder, .line = line});
        if (woken == WOKEN_TO_RETRY)
            gqueue_push_front(&mutex->waiters, g);
        else
            gqueue_push(&mutex->waiters, g);
    }
    lock_release(&mutex->lock);
    return won;
}

UnlockResult mutex_unlock(M *m, const G *g, Mutex *mutex, uint32_t line)
{
    m_lock(m, &mutex->lock);
    const bool was_locked = mutex->locked && !mutex->handed;
    G *waiter = was_locked && !mutex->woken ? gqueue_pop(&mutex->waiters) : NULL;
    const bool hand_over = waiter && mutex->starving;
    if (was_locked)
        mutex->locked = mutex->handed = hand_over;
    if (hand_over)
        mutex->holder = waiter->id;
    else if (waiter)
        mutex->woken = true;
    if (was_locked) {
        const GId heir = hand_over ? waiter->id : NO_G;
        emit_mutex(m, g, mutex, (Event){.how = MUTEX_OP_UNLOCK, .value = heir, .line = line});
    }
    lock_release(&mutex->lock);

    if (waiter) {
        waiter->woken = hand_over ? WOKEN_DONE : WOKEN_TO_RETRY;
        goready(m, waiter, hand_over ? WAKER_STARVING : WAKER_UNLOCK, g);
    }
    return !was_locked ? UNLOCK_NOT_LOCKED : hand_over ? UNLOCK_HANDED_OVER : UNLOCK_DONE;
}
