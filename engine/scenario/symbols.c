#include "engine/scenario/symbols.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#include "engine/base/memory.h"
#include "engine/base/random.h"

/* The slot that holds the name, or the empty one where it belongs. */
static uint32_t *slot_of(const Symbols *symbols, const char *name)
{
    uint64_t hash = 0;
    for (const char *byte = name; *byte; byte++)
        hash = random_mix(hash, (uint64_t)tolower((uint8_t)*byte));
    for (;; hash++) {
        uint32_t *slot = &symbols->slots[hash % (2 * symbols->capacity)];
        if (*slot == 0 || strcasecmp(symbols->names[*slot - 1], name) == 0)
            return slot;
    }
}

uint32_t symbols_add(Symbols *symbols, const char *name)
{
    if (symbols->count == symbols->capacity) {
        symbols->names = memory_reserve(symbols->names, &symbols->capacity, symbols->count + 8,
                                        sizeof *symbols->names);
        free(symbols->slots);
        symbols->slots = memory_alloc(2 * symbols->capacity, sizeof *symbols->slots);
        for (uint32_t i = 0; i < symbols->count; i++)
            *slot_of(symbols, symbols->names[i]) = i + 1;
    }
    const uint32_t number = (uint32_t)symbols->count++;
    symbols->names[number] = memory_copy_text(name);
    *slot_of(symbols, name) = number + 1;
    return number;
}

int32_t symbols_find(const Symbols *symbols, const char *name)
{
    return symbols->count == 0 ? -1 : (int32_t)*slot_of(symbols, name) - 1;
}

bool symbols_require(const Symbols *symbols, const char *what, const char *name, uint32_t *number,
                     Problem *problem)
{
    const int32_t found = symbols_find(symbols, name);
    if (found < 0)
        return problem_unknown(problem, what, name, (const char *const *)symbols->names,
                               symbols->count);
    *number = (uint32_t)found;
    return true;
}

void symbols_free(Symbols *symbols)
{
    for (size_t i = 0; i < symbols->count; i++)
        free(symbols->names[i]);
    free(symbols->names);
    free(symbols->slots);
    *symbols = (Symbols){0};
}
