/* The lines of a Go whose scheduler has been patched to roll a d20 before it steals:
 *
 *     🎲 [P 3 ] Rolling to steal from P 0 ... rolled 13 . Stole! */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *start; /* NULL if the text has no roll */
    const char *end;   /* of what is surely the runtime's */
    bool whole;
    uint64_t thief, victim, face;
    bool stole;
} RollLine;

/* The first roll in the text, whole or torn. */
RollLine roll_line_find(const char *text);
