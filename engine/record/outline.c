#include "engine/record/outline.h"

#include <string.h>

enum { HALF = OUTLINE_CELLS / 2 };

static OutlineKind kind_of(const Event *entry)
{
    switch (entry->kind) {
    case EV_ROLL:
        return OUTLINE_ROLL;
    case EV_STEAL:
        return entry->count > 0 ? OUTLINE_STEAL : OUTLINE_NONE;
    case EV_PREEMPT:
        return OUTLINE_PREEMPT;
    case EV_HANDOFF:
        return OUTLINE_HANDOFF;
    case EV_COMMAND:
        return entry->extra == ANSWER_DONE ? OUTLINE_COMMAND : OUTLINE_NONE;
    case EV_START:
        return OUTLINE_START;
    case ENTRY_CUE:
        return entry_is_caption(entry) ? OUTLINE_CAPTION : OUTLINE_NONE;
    default:
        return OUTLINE_NONE;
    }
}

static Nanos cell_of(const Outline *outline, Nanos t)
{
    return nanos_max(t - outline->origin, 0) >> outline->shift;
}

static uint8_t higher(uint8_t one, uint8_t other)
{
    return one > other ? one : other;
}

static void make_room(Outline *outline, Nanos oldest)
{
    uint8_t *cells = outline->cells;
    if (cell_of(outline, oldest) >= HALF && cell_of(outline, oldest) < OUTLINE_CELLS) {
        memcpy(cells, cells + HALF, HALF);
        outline->origin += (Nanos)HALF << outline->shift;
    } else {
        for (size_t i = 0; i < HALF; i++)
            cells[i] = higher(cells[2 * i], cells[2 * i + 1]);
        outline->shift++;
    }
    memset(cells + HALF, 0, HALF);
}

void outline_add(Outline *outline, const Event *entry, Nanos oldest)
{
    if (entry->kind == ENTRY_FORK) {
        for (Nanos cell = cell_of(outline, entry->t) + 1; cell < OUTLINE_CELLS; cell++)
            outline->cells[cell] = OUTLINE_NONE;
        return;
    }
    const OutlineKind kind = kind_of(entry);
    if (kind == OUTLINE_NONE)
        return;
    while (cell_of(outline, entry->t) >= OUTLINE_CELLS)
        make_room(outline, oldest);
    uint8_t *cell = &outline->cells[cell_of(outline, entry->t)];
    *cell = higher(*cell, (uint8_t)kind);
}

OutlineKind outline_between(const Outline *outline, Nanos from, Nanos to)
{
    uint8_t highest = OUTLINE_NONE;
    if (to <= outline->origin)
        return OUTLINE_NONE;
    const Nanos first = from <= outline->origin ? 0 : cell_of(outline, from - 1) + 1;
    for (Nanos cell = first; cell <= cell_of(outline, to - 1) && cell < OUTLINE_CELLS; cell++)
        highest = higher(highest, outline->cells[cell]);
    return (OutlineKind)highest;
}
