/* Channels and mutexes: their own events, and what a PARK or a READY tells of them. Only what is
 * `exact` is checked against its past. */
#include <stdlib.h>

#include "engine/base/memory.h"
#include "engine/model/fold.h"
#include "engine/model/g_table.h"
#include "engine/model/wait_lines.h"

bool fold_name_sync(Model *model, const Event *event)
{
    SyncTable *table = event->how == NAME_CHAN ? &model->chans : &model->mutexes;
    if (event->other < 0 || (size_t)event->other > table->count || event->other >= MAX_SYNC_OBJECTS)
        return fold_refuse(model, event, "name %d came where %zu was due", event->other,
                           table->count);
    if ((size_t)event->other == table->count) {
        table->items =
            memory_reserve(table->items, &table->capacity, ++table->count, sizeof(ModelSync));
    }
    ModelSync *sync = &table->items[event->other];
    if (sync->blocked.count > 0)
        return fold_refuse(model, event, "goroutines still wait for %s", sync->name);
    char name[MAX_NAME];
    fold_copy_text(name, sizeof name, event);
    free(sync->name);
    *sync = (ModelSync){.name = memory_copy_text(name), .used_at = model->now};
    return true;
}

/* What is wrong with the event, or NULL. */
static const char *chan_fault(const ModelSync *chan, const Event *event)
{
    const ChanOp op = (ChanOp)event->how;
    if (event->value < 0 || event->value > event->extra)
        return "cannot hold that many";
    if (!chan->exact || op == CHAN_OP_MAKE || op == CHAN_OP_SEEN)
        return NULL;
    if (chan->closed && op != CHAN_OP_RECV)
        return "is closed";
    const int64_t expected = (int64_t)chan->buffered + (op == CHAN_OP_SEND) - (op == CHAN_OP_RECV);
    if (event->extra != chan->capacity || event->value != expected)
        return "has another number of items, or room for them";
    return NULL;
}

static bool join_select(Model *model, const Event *event)
{
    const Slot slot = g_table_find(model, event->g);
    if (model->gs[slot].place != G_WAITING || model->gs[slot].reason != WAIT_SELECT)
        return fold_refuse(model, event, "G%u is not parked in a select", event->g);
    if (model->detail == MODEL_FULL) {
        wait_lines_join(model, slot, event->how == CHAN_OP_SELECT_SEND ? WAIT_SEND : WAIT_RECV,
                        event->other, LINE_BACK);
    }
    return true;
}

bool fold_chan(Model *model, const Event *event)
{
    fold_follow_line(model, event);
    ModelSync *chan = fold_find_sync(model, event, &model->chans);
    if (!chan)
        return false;
    const char *fault = chan_fault(chan, event);
    if (fault)
        return fold_refuse(model, event, "the channel %s %s", chan->name, fault);
    switch ((ChanOp)event->how) {
    case CHAN_OP_MAKE:
    case CHAN_OP_SEEN:
        chan->exact = event->how == CHAN_OP_MAKE;
        break;
    case CHAN_OP_SEND:
    case CHAN_OP_RECV:
        chan->uses++;
        break;
    case CHAN_OP_CLOSE:
        chan->closed = true;
        break;
    case CHAN_OP_SELECT_SEND:
    case CHAN_OP_SELECT_RECV:
        if (!join_select(model, event))
            return false;
        break;
    }
    chan->measured = true;
    chan->capacity = event->extra;
    chan->buffered = (uint32_t)event->value;
    chan->used_at = model->now;
    return true;
}

/* `g` may be NO_G, or one that has finished. */
static inline void set_holder(const Model *model, ModelSync *mutex, GId g, uint32_t line)
{
    const Slot slot = g_table_find(model, g);
    mutex->locked = true;
    mutex->holder = g;
    mutex->holder_func = slot ? model->gs[slot].func : NO_ID;
    mutex->holder_home = model->gs[slot].home;
    mutex->holder_line = line;
    mutex->held_since = model->now;
}

static inline void set_free(ModelSync *mutex)
{
    mutex->locked = false;
    mutex->holder = NO_G;
}

static bool hand_over(Model *model, const Event *event, ModelSync *mutex)
{
    const ModelG *heir = model_g(model, (GId)event->value);
    if (!heir || heir->place != G_WAITING || heir->reason != WAIT_MUTEX ||
        heir->object != event->other)
        return fold_refuse(model, event, "G%u does not wait for %s", (GId)event->value,
                           mutex->name);
    set_holder(model, mutex, heir->id, heir->line);
    mutex->woken = heir->id;
    return true;
}

bool fold_mutex(Model *model, const Event *event)
{
    fold_follow_line(model, event);
    ModelSync *mutex = fold_find_sync(model, event, &model->mutexes);
    if (!mutex)
        return false;
    const MutexOp op = (MutexOp)event->how;
    if (mutex->exact && !mutex->locked && (op == MUTEX_OP_UNLOCK || op == MUTEX_OP_STARVE))
        return fold_refuse(model, event, "the mutex %s is not locked", mutex->name);
    switch (op) {
    case MUTEX_OP_MAKE:
        set_free(mutex);
        mutex->readers = 0;
        break;
    case MUTEX_OP_LOCK:
        if (mutex->exact && mutex->locked &&
            (mutex->holder != event->g || mutex->woken != event->g))
            return fold_refuse(model, event, "G%u holds %s already", mutex->holder, mutex->name);
        set_holder(model, mutex, event->g, event->line);
        mutex->woken = mutex->woken == event->g ? NO_G : mutex->woken;
        mutex->uses++;
        break;
    case MUTEX_OP_UNLOCK:
        if (event->value == NO_G)
            set_free(mutex);
        else if (!hand_over(model, event, mutex))
            return false;
        break;
    case MUTEX_OP_RLOCK:
        mutex->woken = mutex->woken == event->g ? NO_G : mutex->woken;
        mutex->readers++;
        mutex->uses++;
        break;
    case MUTEX_OP_RUNLOCK:
        mutex->readers -= mutex->readers > 0;
        break;
    case MUTEX_OP_STARVE:
        break;
    }
    mutex->exact |= op != MUTEX_OP_STARVE;
    mutex->starving = event->extra != 0;
    mutex->used_at = model->now;
    return true;
}

static bool is_queued(const ModelG *g)
{
    return g && (g->place == G_RUNNEXT || g->place == G_LOCAL || g->place == G_GLOBAL);
}

/* Where locks and unlocks are not events, a PARK names the holder. That stays true until a READY,
 * unless a waiter has been woken and has yet to run: an unlock then wakes no one. */
static void infer_holder(const Model *model, ModelSync *mutex, GId holder)
{
    if (holder == mutex->woken)
        mutex->woken = NO_G;
    if (is_queued(model_g(model, mutex->woken)))
        set_free(mutex);
    else if (!mutex->locked || holder != mutex->holder)
        set_holder(model, mutex, holder, 0);
}

void fold_begin_blocking(Model *model, const Event *event, Slot slot)
{
    LineEnd end = LINE_BACK;
    if (event->how == WAIT_MUTEX) {
        ModelSync *mutex = &model->mutexes.items[event->other];
        if (mutex->woken == event->g) { /* it lost the race, and keeps its turn */
            mutex->woken = NO_G;
            end = LINE_FRONT;
        }
        if (!mutex->exact)
            infer_holder(model, mutex, (GId)event->value);
    }
    if (model->detail == MODEL_FULL && event->how != WAIT_SELECT)
        wait_lines_join(model, slot, (WaitReason)event->how, event->other, end);
}

void fold_end_blocking(Model *model, const Event *event, Slot slot)
{
    const ModelG *g = &model->gs[slot];
    const Waker waker = event->kind == EV_READY ? (Waker)event->other : WAKER_NET;
    if (g->reason == WAIT_MUTEX && (uint32_t)g->object < model->mutexes.count) {
        ModelSync *mutex = &model->mutexes.items[g->object];
        mutex->woken = mutex->exact || waker != WAKER_STARVING ? g->id : NO_G;
        if (!mutex->exact && waker == WAKER_STARVING)
            set_holder(model, mutex, g->id, g->line);
        else if (!mutex->exact)
            set_free(mutex);
    } else if (waker == WAKER_CLOSE && (uint32_t)g->object < model->chans.count) {
        model->chans.items[g->object].closed = true;
    }
    if (model->detail == MODEL_FULL)
        wait_lines_leave(model, slot);
}
