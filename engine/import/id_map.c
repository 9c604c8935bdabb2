#include "engine/import/id_map.h"

#include <stdlib.h>

#include "engine/base/memory.h"

enum { FIRST_CAPACITY = 64 };

static void grow(IdMap *map)
{
    const IdMap old = *map;
    map->capacity = old.capacity > 0 ? 2 * old.capacity : FIRST_CAPACITY;
    map->entries = memory_alloc(map->capacity, sizeof *map->entries);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.entries[i].used)
            *id_map_probe(map, old.entries[i].id) = old.entries[i];
    free(old.entries);
}

IdEntry *id_map_add(IdMap *map, uint64_t id)
{
    if (2 * map->count >= map->capacity)
        grow(map);
    IdEntry *entry = id_map_probe(map, id);
    if (!entry->used) {
        *entry = (IdEntry){.id = id, .used = true};
        map->count++;
    }
    return entry;
}

/* Closes the gap, so that goroutines which come and go by the million leave no tombstones. */
void id_map_remove(IdMap *map, IdEntry *entry)
{
    const size_t mask = map->capacity - 1;
    size_t gap = (size_t)(entry - map->entries);
    for (size_t at = (gap + 1) & mask; map->entries[at].used; at = (at + 1) & mask) {
        if (((at - id_map_home(map, map->entries[at].id)) & mask) >= ((at - gap) & mask)) {
            map->entries[gap] = map->entries[at];
            gap = at;
        }
    }
    map->entries[gap].used = false;
    map->count--;
}

void id_map_free(IdMap *map)
{
    free(map->entries);
    *map = (IdMap){0};
}
