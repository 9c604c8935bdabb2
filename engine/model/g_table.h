/* The model's goroutines: their slots, the index by id, and the lists that they wait in. Private to
 * the fold. Everything is linked by slot number, never by pointer, so a copy of the arrays is a
 * copy of the table. */
#pragma once

#include "engine/model/fold.h"

void g_table_init(Model *model);

/* Makes room for more slots and spreads the index over more buckets. */
void g_table_grow(Model *model);

/* Ids are handed out in order, so their low bits spread them evenly with no hashing. */
static inline Slot g_table_find(const Model *model, GId id)
{
    Slot slot = model->buckets[id & model->bucket_mask];
    while (slot && model->gs[slot].id != id)
        slot = model->gs[slot].chain;
    return slot;
}

/* A slot for the id, which is not in the table, with all its other fields zero. */
static inline Slot g_table_add(Model *model, GId id)
{
    Slot slot = model->free_slots;
    if (slot) {
        model->free_slots = model->gs[slot].chain;
    } else {
        if (model->g_capacity >= model->g_room)
            g_table_grow(model);
        slot = (Slot)model->g_capacity++;
    }
    Slot *bucket = &model->buckets[id & model->bucket_mask];
    model->gs[slot] = (ModelG){.id = id, .chain = *bucket};
    *bucket = slot;
    /* An id that comes soon will be compared with those in its bucket, which are old and cold. */
    enum { IDS_AHEAD = 6 };
    __builtin_prefetch(&model->gs[model->buckets[(id + IDS_AHEAD) & model->bucket_mask]].id);
    return slot;
}

/* The G must be in no list. */
static inline void g_table_remove(Model *model, Slot slot)
{
    ModelG *g = &model->gs[slot];
    Slot *link = &model->buckets[g->id & model->bucket_mask];
    while (*link != slot)
        link = &model->gs[*link].chain;
    *link = g->chain;
    g->place = G_FREE;
    g->chain = model->free_slots;
    model->free_slots = slot;
}

static inline void g_list_append(ModelG *gs, GList *list, Slot slot)
{
    gs[slot].prev = list->tail;
    gs[slot].next = 0;
    *(list->tail ? &gs[list->tail].next : &list->head) = slot;
    list->tail = slot;
    list->length++;
}

static inline void g_list_prepend(ModelG *gs, GList *list, Slot slot)
{
    gs[slot].prev = 0;
    gs[slot].next = list->head;
    *(list->head ? &gs[list->head].prev : &list->tail) = slot;
    list->head = slot;
    list->length++;
}

static inline void g_list_remove(ModelG *gs, GList *list, Slot slot)
{
    ModelG *g = &gs[slot];
    *(g->prev ? &gs[g->prev].next : &list->head) = g->next;
    *(g->next ? &gs[g->next].prev : &list->tail) = g->prev;
    g->prev = g->next = 0;
    list->length--;
}

/* Adds the event's G, in no place yet, and counts it. Returns 0 if the event is refused. */
static ALWAYS_INLINE Slot g_create(Model *model, const Event *event, int64_t func)
{
    Totals *totals = &model->totals;
    if (event->g == NO_G || g_table_find(model, event->g))
        return fold_refuse(model, event, "G%u cannot be created: its id is taken", event->g);
    if ((uint64_t)func >= model->func_count)
        return fold_refuse(model, event, "there is no function %d", (int32_t)func);
    if (totals->created - totals->finished >= MAX_GOROUTINES)
        return fold_refuse(model, event, "more than %d goroutines are alive", MAX_GOROUTINES);
    const Slot slot = g_table_add(model, event->g);
    ModelG *g = &model->gs[slot];
    g->born = g->since = model->now;
    g->func = model->last.func = (int32_t)func;
    g->object = g->p = NO_ID;
    model->funcs[func].created++;
    if (++totals->created - totals->finished > totals->peak_alive)
        totals->peak_alive++;
    return slot;
}

/* Removes a G that is in no place, and counts it. Its life is measured only if its start was seen.
 */
static inline void g_finish(Model *model, Slot slot, bool start_seen)
{
    ModelFunc *func = &model->funcs[model->gs[slot].func];
    if (start_seen)
        histogram_add(&func->life, model->now - model->gs[slot].born);
    func->finished++;
    model->totals.finished++;
    g_table_remove(model, slot);
}

/* A real goroutine is shown on the last line on which it was seen to do anything. */
static inline void fold_follow_line(Model *model, const Event *event)
{
    const Slot slot = model_is_probed(model) && event->line > 0 ? g_table_find(model, event->g) : 0;
    if (slot)
        model->gs[slot].line = event->line;
}
