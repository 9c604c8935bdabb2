#include "engine/sched/goroutine.h"

#include "engine/sched/idle.h"

/* G.family is a G's WaitGroup and its reference count in one word: ONE_CHILD for each child that is
 * alive, and two flags. The last child wakes a waiting parent, or frees a dead one. */
enum { WAITING = 1, EXITED = 2, ONE_CHILD = 4 };

GId newproc(M *m, G *parent, Function *function, uint32_t count, P *p, Queue queue)
{
    const uint64_t before = atomic_fetch_add(&m->sched->created, count);
    if (!host_allows_gs(m, before + count))
        return NO_G;
    const uint32_t started = atomic_fetch_add(&function->started, count);
    const GId parent_id = parent ? parent->id : NO_G;
    if (parent)
        parent->family += count * ONE_CHILD;

    for (uint32_t i = 1; i <= count; i++) {
        G *g = gfget(m);
        g->parent = parent;
        g->left = 0;
        atomic_init(&g->family, 0);
        g->id = (GId)before + i;
        g->func = function->index;
        g->n = started + i;
        g->pc = function->entry;
        g->draws = 0;
        g->woken = NOT_WOKEN;
        g->lockedm = NO_ID;
        enqueue(m, p, g,
                (Event){.kind = EV_SPAWN,
                        .how = (uint8_t)queue,
                        .other = (int32_t)function->index,
                        .value = parent_id,
                        .extra = g->n,
                        .line = function->line});
    }
    return (GId)before + 1;
}

static void leave_parent(M *m, const G *child)
{
    G *parent = child->parent;
    const uint32_t family = atomic_fetch_sub(&parent->family, ONE_CHILD) - ONE_CHILD;
    if (family == EXITED) {
        gfput(m, parent);
    } else if (family == WAITING) {
        parent->family = 0;
        goready(m, parent, WAKER_CHILDREN, child);
    }
}

void goexit(M *m, G *g)
{
    emit(m, (Event){.kind = EV_EXIT, .g = g->id});
    m->exited = g->lockedm != NO_ID;
    if (g->parent)
        leave_parent(m, g);
    if (g->family == 0 || atomic_fetch_add(&g->family, EXITED) == 0)
        gfput(m, g);
}

void goready(M *m, G *g, Waker how, const G *waker)
{
    enqueue(m, m->p, g,
            (Event){.kind = EV_READY,
                    .how = (uint8_t)queue_for_woken(m->sched),
                    .other = (int32_t)how,
                    .value = waker ? waker->id : NO_G});
    wakep(m);
}

void gosched(M *m, G *g, Queue queue, uint32_t line)
{
    enqueue(m, m->p, g, (Event){.kind = EV_YIELD, .how = (uint8_t)queue, .line = line});
    wakep(m);
}

void gopreempt(M *m, G *g, Preemption how, uint32_t line)
{
    sched_lock(m);
    globrunqput(m, g, &(Event){.kind = EV_PREEMPT, .how = (uint8_t)how, .line = line});
    sched_unlock(m);
    wakep(m);
}

bool await_children(M *m, G *g, uint32_t line)
{
    const uint32_t children = g->family / ONE_CHILD;
    if (children == 0)
        return true;
    gopark(m, g, (Event){.how = WAIT_CHILDREN, .other = NO_ID, .value = children, .line = line});
    race_point(m->sched->shuffler);
    if (atomic_fetch_add(&g->family, WAITING) == 0) {
        /* The last child left in between, and saw no one to wake. */
        g->family = 0;
        goready(m, g, WAKER_CHILDREN, NULL);
    }
    return false;
}
