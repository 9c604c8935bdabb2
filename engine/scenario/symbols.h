/* A set of names, numbered in the order of their adding and found in any letter case. It is a hash
 * table, so that a scenario with a hundred thousand names loads as quickly as it is read. */
#pragma once

#include "engine/base/problem.h"

/* All zeros is an empty set. */
typedef struct {
    char **names;
    size_t count, capacity;
    uint32_t *slots; /* a name's number plus 1, or 0; twice the capacity of them */
} Symbols;

/* Copies a name that is not yet there, and returns its number. */
uint32_t symbols_add(Symbols *symbols, const char *name);

/* The name's number, or -1. */
int32_t symbols_find(const Symbols *symbols, const char *name);

/* The same, or a problem that offers the nearest name. `what` is "function", "channel", ... */
bool symbols_require(const Symbols *symbols, const char *what, const char *name, uint32_t *number,
                     Problem *problem);

void symbols_free(Symbols *symbols);
