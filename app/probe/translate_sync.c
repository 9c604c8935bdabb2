/* Records of channels and mutexes. A program may make them without end, and nothing says when one
 * is gone, so a new one takes the index of one that has been out of use. */
#include <stdlib.h>

#include "app/probe/translator.h"

enum { KEPT_BEFORE_REUSE = 256, TRIES_TO_REUSE = 8 };

/* Goes round as a clock's hand does, and spares those that were used since it last passed. */
static size_t free_index(SyncIndex *table, const SyncTable *states)
{
    for (int32_t tries = 0; table->count >= KEPT_BEFORE_REUSE && tries < TRIES_TO_REUSE; tries++) {
        const size_t index = table->hand++ % table->count;
        SyncEntry *entry = &table->entries[index];
        const ModelSync *state = &states->items[index];
        if (!entry->used && entry->waiters == 0 && !state->locked && state->readers == 0) {
            id_map_remove(&table->indexes, id_map_find(&table->indexes, entry->id));
            return index;
        }
        entry->used = false;
    }
    return table->count;
}

/* "jobs@12", and for the second of that line "jobs#2@12". */
static void announce(Translator *translator, NameKind kind, int32_t index, uint32_t where)
{
    const GoFiles *files = translator->options.files;
    SyncIndex *table = kind == NAME_CHAN ? &translator->chans : &translator->mutexes;
    char buffer[MAX_NAME];
    Text name = TEXT_IN(buffer);
    (kind == NAME_CHAN ? go_files_add_chan : go_files_add_mutex)(&name, files, where);
    const uint64_t number = ++id_map_add(&table->made_at, where)->number;
    text_add(&name, number > 1 ? "#" : "");
    text_add(&name, number > 1 ? number_label((int64_t)number).text : "");
    text_add(&name, "@");
    go_files_add_place(&name, files, where);
    translator_emit(translator, event_saying(EV_NAME, kind, index, buffer));
    if (kind == NAME_MUTEX)
        translator_emit(translator, event_saying(EV_MUTEX, MUTEX_OP_MAKE, index, NULL));
}

/* Returns NO_ID if there is no room for it. */
static int32_t index_of(Translator *translator, NameKind kind, const Record *record)
{
    SyncIndex *table = kind == NAME_CHAN ? &translator->chans : &translator->mutexes;
    const IdEntry *known = id_map_find(&table->indexes, record->value);
    if (known) {
        table->entries[known->number].used = true;
        return (int32_t)known->number;
    }
    const Model *model = translator->model;
    const size_t index = free_index(table, kind == NAME_CHAN ? &model->chans : &model->mutexes);
    if (index == MAX_SYNC_OBJECTS)
        return NO_ID;
    table->count += index == table->count;
    table->entries =
        memory_reserve(table->entries, &table->capacity, table->count, sizeof(SyncEntry));
    table->entries[index] = (SyncEntry){.id = record->value};
    id_map_add(&table->indexes, record->value)->number = index;
    announce(translator, kind, (int32_t)index,
             kind == NAME_CHAN ? (uint32_t)(record->value >> 32) : record->where);
    return translator->fault[0] ? NO_ID : (int32_t)index;
}

static void join(Translator *translator, GId id, bool is_mutex, int32_t index)
{
    const ModelG *g = model_g(translator->model, id);
    if (!g || index == NO_ID)
        return;
    const size_t slot = (size_t)(g - translator->model->gs);
    translator->first_joins = memory_reserve(
        translator->first_joins, &translator->first_join_capacity, slot + 1, sizeof(uint32_t));
    uint32_t at = translator->free_join;
    if (at) {
        translator->free_join = translator->joins[at].next;
    } else {
        at = (uint32_t)translator->join_count++;
        translator->joins = memory_reserve(translator->joins, &translator->join_capacity,
                                           translator->join_count, sizeof(Join));
    }
    translator->joins[at] = (Join){translator->first_joins[slot], index, is_mutex};
    translator->first_joins[slot] = at;
    (is_mutex ? &translator->mutexes : &translator->chans)->entries[index].waiters++;
}

int32_t translate_begin_wait(Translator *translator, const Record *park)
{
    const bool is_mutex = park->how == WAIT_MUTEX;
    const int32_t index = index_of(translator, is_mutex ? NAME_MUTEX : NAME_CHAN, park);
    join(translator, park->g, is_mutex, index);
    return index;
}

void translate_end_wait(Translator *translator, const ModelG *g)
{
    const size_t slot = (size_t)(g - translator->model->gs);
    while (slot < translator->first_join_capacity && translator->first_joins[slot]) {
        const uint32_t at = translator->first_joins[slot];
        Join *ended = &translator->joins[at];
        (ended->is_mutex ? &translator->mutexes : &translator->chans)
            ->entries[ended->index]
            .waiters--;
        translator->first_joins[slot] = ended->next;
        ended->next = translator->free_join;
        translator->free_join = at;
    }
}

void translate_chan(Translator *translator, const Record *record)
{
    Event event = translate_event(translator, record, EV_CHAN);
    event.other = index_of(translator, NAME_CHAN, record);
    event.value = record->a;
    event.extra = record->b;
    if (record->how == CHAN_OP_SELECT_SEND || record->how == CHAN_OP_SELECT_RECV)
        join(translator, record->g, false, event.other);
    if (event.other != NO_ID)
        translator_emit(translator, event);
}

/* Only what the user's code does to a mutex has a record, and a new one may have an old one's
 * address. So a lock shows that it was free, and an unlock of a free one shows nothing. */
void translate_mutex(Translator *translator, const Record *record)
{
    const bool unlocks = record->how == MUTEX_OP_UNLOCK || record->how == MUTEX_OP_RUNLOCK;
    if (unlocks && !id_map_find(&translator->mutexes.indexes, record->value))
        return;
    Event event = translate_event(translator, record, EV_MUTEX);
    event.other = index_of(translator, NAME_MUTEX, record);
    event.extra = record->a;
    if (event.other == NO_ID)
        return;
    const ModelSync *mutex = &translator->model->mutexes.items[event.other];
    if (!unlocks && (mutex->locked || (record->how == MUTEX_OP_LOCK && mutex->readers > 0)))
        translator_emit(translator, event_saying(EV_MUTEX, MUTEX_OP_MAKE, event.other, NULL));
    if (record->how != MUTEX_OP_UNLOCK || mutex->locked)
        translator_emit(translator, event);
}

static void free_table(SyncIndex *table)
{
    id_map_free(&table->indexes);
    id_map_free(&table->made_at);
    free(table->entries);
    *table = (SyncIndex){0};
}

void translate_free_sync(Translator *translator)
{
    free_table(&translator->chans);
    free_table(&translator->mutexes);
    free(translator->joins);
    free(translator->first_joins);
    translator->joins = NULL;
    translator->first_joins = NULL;
    translator->join_capacity = translator->first_join_capacity = translator->free_join = 0;
    translator->join_count = 1;
}
