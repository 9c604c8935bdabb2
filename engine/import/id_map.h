/* A hash table from Go's 64-bit ids to a few numbers. A zeroed IdMap is empty. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* All but `id` and `used` are the owner's to give a meaning. */
typedef struct {
    uint64_t id;
    uint64_t number;
    uint32_t stamp;
    uint8_t state;
    bool flag;
    bool used;
} IdEntry;

typedef struct {
    IdEntry *entries; /* walk all `capacity` of them, and skip those not used */
    size_t count, capacity;
} IdMap;

static inline size_t id_map_home(const IdMap *map, uint64_t id)
{
    return (size_t)(id * UINT64_C(0x9e3779b97f4a7c15) >> 32) & (map->capacity - 1);
}

/* The id's entry, or the unused one where it belongs. */
static inline IdEntry *id_map_probe(const IdMap *map, uint64_t id)
{
    size_t at = id_map_home(map, id);
    while (map->entries[at].used && map->entries[at].id != id)
        at = (at + 1) & (map->capacity - 1);
    return &map->entries[at];
}

/* An entry stays where it is until the next add or remove. */
static inline IdEntry *id_map_find(const IdMap *map, uint64_t id)
{
    IdEntry *entry = map->count > 0 ? id_map_probe(map, id) : NULL;
    return entry && entry->used ? entry : NULL;
}

/* The id's entry, which is zeroed if it is new. */
IdEntry *id_map_add(IdMap *map, uint64_t id);

/* A later entry may move into its place, so a walk looks at that place again. */
void id_map_remove(IdMap *map, IdEntry *entry);

/* Leaves the map empty and fit for use. */
void id_map_free(IdMap *map);
