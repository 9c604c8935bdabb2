/* A cycle stops the world to switch marking on, lets the Ps mark beside the program (mark.c), and
 * stops the world again to switch it off.
 *
 * Unlike Go: there is no heap, so a cycle comes only when asked for, and has nothing to sweep. A
 * thread of its own leads it, where Go borrows that of the G that sets it off. */
#include "engine/sched/gc.h"

#include "engine/sched/goroutine.h"
#include "engine/sched/mark.h"
#include "engine/sched/world.h"

/* What Go does while the world stands still takes about this long, whatever the heap's size. */
static const Nanos PAUSE_WORK = 20 * MICROSECOND;

/* All who ask during one cycle share the next. */
void gcStart(M *m, G *g, Nanos work, uint32_t line)
{
    Collection *gc = &m->sched->gc;
    sched_lock(m);
    gc->next_work = gc->wanted ? nanos_max(gc->next_work, work) : work;
    gc->wanted = true;
    if (g) {
        gopark(m, g, (Event){.how = WAIT_GC, .other = NO_ID, .line = line});
        gqueue_push(&gc->waiters, g);
    }
    sched_unlock(m);
    thread_wake(m->sched->collector->thread);
}

static Nanos await_request(M *m, GQueue *waiters)
{
    Collection *gc = &m->sched->gc;
    sched_lock(m);
    while (!gc->wanted) {
        sched_unlock(m);
        host_park(m, NEVER, "idle");
        sched_lock(m);
    }
    const Nanos work = gc->next_work;
    *waiters = gc->waiters;
    gc->waiters = (GQueue){0};
    gc->wanted = false;
    gc->under_way = true;
    sched_unlock(m);
    return work;
}

static void pause_world(M *m, const char *reason)
{
    stopTheWorld(m, reason);
    for (const Nanos until = m->now + PAUSE_WORK; m->now < until;)
        host_park(m, until, "pause");
}

static void finish_cycle(M *m, GQueue waiters)
{
    emit(m, (Event){.kind = EV_GC, .how = GC_MARK_END});
    sched_lock(m);
    for (G *g; (g = gqueue_pop(&waiters));)
        globrunqput(m, g, &(Event){.kind = EV_READY, .how = QUEUE_GLOBAL, .other = WAKER_GC});
    m->sched->gc.under_way = false;
    sched_unlock(m);
}

void collector(M *m)
{
    for (;;) {
        GQueue waiters;
        const Nanos work = await_request(m, &waiters);

        pause_world(m, "GC sweep termination");
        mark_begin(m, work);
        startTheWorld(m);

        while (!mark_is_done(m))
            host_park(m, NEVER, "waiting");

        pause_world(m, "GC mark termination");
        finish_cycle(m, waiters);
        startTheWorld(m);
    }
}
