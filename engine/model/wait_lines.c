/* The lines in which goroutines wait at channels and mutexes. Only a MODEL_FULL has them. */
#include "engine/model/wait_lines.h"

#include "engine/base/memory.h"

static ModelSync *object_of(const Model *model, WaitReason reason, int32_t object)
{
    return &(reason == WAIT_MUTEX ? &model->mutexes : &model->chans)->items[object];
}

static WaitLine *line_of(ModelSync *sync, WaitReason reason)
{
    return reason == WAIT_MUTEX  ? &sync->lockers
           : reason == WAIT_SEND ? &sync->senders
                                 : &sync->receivers;
}

static WaiterId new_waiter(Waiters *waiters, Slot g)
{
    WaiterId id = waiters->free;
    if (id) {
        waiters->free = waiters->items[id].sibling;
    } else {
        id = (WaiterId)waiters->count++;
        waiters->items =
            memory_reserve(waiters->items, &waiters->capacity, waiters->count, sizeof(Waiter));
    }
    if (g >= waiters->g_count) {
        waiters->g_count = (size_t)g + 1;
        waiters->of_g =
            memory_reserve(waiters->of_g, &waiters->g_capacity, waiters->g_count, sizeof(WaiterId));
    }
    waiters->items[id] = (Waiter){.g = g, .sibling = waiters->of_g[g]};
    return waiters->of_g[g] = id;
}

void wait_lines_join(Model *model, Slot g, WaitReason reason, int32_t object, LineEnd end)
{
    ModelSync *sync = object_of(model, reason, object);
    WaitLine *line = line_of(sync, reason);
    const WaiterId id = new_waiter(&model->waiters, g);
    Waiter *items = model->waiters.items;
    Waiter *waiter = &items[id];
    waiter->reason = (uint8_t)reason;
    waiter->object = object;
    waiter->prev = end == LINE_BACK ? line->tail : 0;
    waiter->next = end == LINE_BACK ? 0 : line->head;
    *(waiter->prev ? &items[waiter->prev].next : &line->head) = id;
    *(waiter->next ? &items[waiter->next].prev : &line->tail) = id;
    line->length++;
    blocked_change(&sync->blocked, model->now, 1);
    sync->uses++;
    sync->used_at = model->now;
}

void wait_lines_leave(Model *model, Slot g)
{
    Waiters *waiters = &model->waiters;
    Waiter *items = waiters->items;
    while (g < waiters->g_count && waiters->of_g[g]) {
        const WaiterId id = waiters->of_g[g];
        Waiter *waiter = &items[id];
        ModelSync *sync = object_of(model, waiter->reason, waiter->object);
        WaitLine *line = line_of(sync, waiter->reason);
        *(waiter->prev ? &items[waiter->prev].next : &line->head) = waiter->next;
        *(waiter->next ? &items[waiter->next].prev : &line->tail) = waiter->prev;
        line->length--;
        blocked_change(&sync->blocked, model->now, -1);
        sync->used_at = model->now;
        waiters->of_g[g] = waiter->sibling;
        *waiter = (Waiter){.sibling = waiters->free};
        waiters->free = id;
    }
}

static void rebuild_one(Model *model, Slot slot)
{
    const ModelG *g = &model->gs[slot];
    const Nanos waited = model->now - g->since;
    Blocked *of_func = &model->funcs[g->func].blocked;
    blocked_change(of_func, model->now, 1);
    of_func->total = nanos_after(of_func->total, waited);
    if ((uint32_t)g->object >= (g->reason == WAIT_MUTEX ? model->mutexes : model->chans).count)
        return;
    wait_lines_join(model, slot, g->reason, g->object, LINE_BACK);
    Blocked *of_object = &object_of(model, g->reason, g->object)->blocked;
    of_object->total = nanos_after(of_object->total, waited);
}

void wait_lines_rebuild(Model *model)
{
    static const WaitReason reasons[] = {WAIT_SEND, WAIT_RECV, WAIT_MUTEX};
    for (size_t i = 0; i < COUNT_OF(reasons); i++)
        for (Slot slot = model->waiting[reasons[i]].head; slot; slot = model->gs[slot].next)
            rebuild_one(model, slot);
}

/* Counts the line's waiters off `unseen`. */
static bool line_is_sound(const Model *model, const WaitLine *line, WaitReason reason,
                          size_t object, size_t *unseen)
{
    WaiterId previous = 0;
    uint32_t length = 0;
    for (WaiterId id = line->head; id; previous = id, id = model->waiters.items[id].next) {
        const Waiter *waiter = &model->waiters.items[id];
        if ((*unseen)-- == 0 || waiter->prev != previous || waiter->reason != reason ||
            (size_t)waiter->object != object || !waiter->g)
            return false;
        length++;
    }
    return line->tail == previous && line->length == length;
}

static bool table_is_sound(const Model *model, const SyncTable *table, size_t *unseen)
{
    const bool mutexes = table == &model->mutexes;
    for (size_t i = 0; i < table->count; i++) {
        const ModelSync *sync = &table->items[i];
        const size_t before = *unseen;
        if (sync->buffered > sync->capacity ||
            (mutexes ? sync->senders.head || sync->receivers.head : sync->lockers.head) ||
            !line_is_sound(model, &sync->senders, WAIT_SEND, i, unseen) ||
            !line_is_sound(model, &sync->receivers, WAIT_RECV, i, unseen) ||
            !line_is_sound(model, &sync->lockers, WAIT_MUTEX, i, unseen) ||
            sync->blocked.count != before - *unseen)
            return false;
    }
    return true;
}

/* Every waiter is on one chain, its G's or that of the free ones; and those in use are in lines. */
bool wait_lines_are_sound(const Model *model)
{
    const Waiters *waiters = &model->waiters;
    size_t chained = 1;
    size_t in_use = 0;
    if (waiters->g_count > model->g_capacity)
        return false;
    for (Slot g = 0; g == 0 || g < waiters->g_count; g++) {
        const ModelG *owner = &model->gs[g];
        for (WaiterId id = g ? waiters->of_g[g] : waiters->free; id;
             id = waiters->items[id].sibling) {
            if (id >= waiters->count || ++chained > waiters->count || waiters->items[id].g != g ||
                (g && (owner->place != G_WAITING || !wait_is_on_sync(owner->reason))))
                return false;
            in_use += g != 0;
        }
    }
    return chained == waiters->count && table_is_sound(model, &model->chans, &in_use) &&
           table_is_sound(model, &model->mutexes, &in_use) && in_use == 0;
}
