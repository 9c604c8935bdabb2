/* The model's goroutines: their slots, the index by id, and the lists that they wait in. Private to
 * the fold. Everything is linked by slot number, never by pointer, so a copy of the arrays is a
 * copy of the table. */
#pragma once

#include "engine/model/model.h"

void g_table_init(Model *model);

/* Makes room for more slots and spreads the index over more buckets. */
void g_table_grow(Model *model);

/* Ids are handed out in order, so their low bits spread them evenly with no hashing. */
static inline Slot g_table_find(const Model *model, GId id)
{
    Slot slot = model->buckets[id & model->bucket_mask];
    while (slot && model->gs[slot].id != id) {
        slot = model->gs[slot].chain;
    }
    return slot;
}

/* A slot for the id, which is not in the table, with all its other fields zero. */
static inline Slot g_table_add(Model *model, GId id)
{
    Slot slot = model->free_slots;
    if (slot) {
        model->free_slots = model->gs[slot].chain;
    } else {
        if (model->g_capacity >= model->g_room) {
            g_table_grow(model);
        }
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
    while (*link != slot) {
        link = &model->gs[*link].chain;
    }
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

static inline void g_list_remove(ModelG *gs, GList *list, Slot slot)
{
    ModelG *g = &gs[slot];
    *(g->prev ? &gs[g->prev].next : &list->head) = g->next;
    *(g->next ? &gs[g->next].prev : &list->tail) = g->prev;
    g->prev = g->next = 0;
    list->length--;
}
