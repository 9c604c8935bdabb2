#include "engine/model/g_table.h"

#include <stdlib.h>

#include "engine/base/memory.h"

enum { FIRST_ROOM = 32 };

void g_table_init(Model *model)
{
    model->gs = memory_alloc(1, sizeof *model->gs);
    model->g_capacity = 1; /* slot 0 stands for none */
    g_table_grow(model);
}

void g_table_grow(Model *model)
{
    size_t room = FIRST_ROOM;
    while (room <= model->g_capacity)
        room *= 2;
    /* Not zeroed, so that the pages of slots never used are never touched. */
    model->gs = memory_resize(model->gs, room, sizeof *model->gs);
    memory_in_bulk(model->gs, room * sizeof *model->gs);
    model->g_room = room;

    free(model->buckets);
    model->buckets = memory_alloc(room, sizeof *model->buckets);
    memory_in_bulk(model->buckets, room * sizeof *model->buckets);
    model->bucket_mask = (uint32_t)room - 1;
    /* The table grows only when no slot is free, so every one belongs in the index. */
    for (Slot slot = 1; slot < model->g_capacity; slot++) {
        Slot *bucket = &model->buckets[model->gs[slot].id & model->bucket_mask];
        model->gs[slot].chain = *bucket;
        *bucket = slot;
    }
}
