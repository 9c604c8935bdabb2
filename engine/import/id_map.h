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

/* An entry stays where it is until the next add or remove. */
IdEntry *id_map_find(const IdMap *map, uint64_t id);

/* The id's entry, which is zeroed if it is new. */
IdEntry *id_map_add(IdMap *map, uint64_t id);

/* A later entry may move into its place, so a walk looks at that place again. */
void id_map_remove(IdMap *map, IdEntry *entry);

/* Leaves the map empty and fit for use. */
void id_map_free(IdMap *map);
