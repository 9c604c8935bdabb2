/* What a tape knows without reading its chunks: its keys, forks, marks and outline. */
#include <string.h>
#include <strings.h>

#include "engine/base/memory.h"
#include "engine/record/tape_internal.h"

void tape_index_entry(Tape *tape, const Event *entry, Locator locator)
{
    tape->end.position++;
    if (entry->kind == ENTRY_FORK) {
        tape->forks =
            memory_reserve(tape->forks, &tape->fork_capacity, tape->fork_count + 1, sizeof(Fork));
        tape->forks[tape->fork_count++] =
            (Fork){(uint64_t)entry->value, tape->end.position, tape->end.t, locator};
        tape->end.t = entry->t;
    }
    tape->end.t = nanos_max(tape->end.t, entry->t);
    outline_add(&tape->outline, entry, tape->key_count > 0 ? tape->keys[0].at.t : 0);
}

/* So that the index of a file of any length has a bound, a full one loses every other key. */
void tape_index_key(Tape *tape, Key key)
{
    if (tape->key_count == MAX_KEYS) {
        tape->key_count /= 2;
        for (size_t i = 1; i < tape->key_count; i++)
            tape->keys[i] = tape->keys[2 * i];
    }
    tape->keys = memory_reserve(tape->keys, &tape->key_capacity, tape->key_count + 1, sizeof key);
    tape->keys[tape->key_count++] = key;
}

void tape_index_mark(Tape *tape, Spot at, const char *name)
{
    Mark mark = {.at = at};
    Text text = TEXT_IN(mark.name);
    text_add_printable(&text, name, strnlen(name, MAX_NAME));
    size_t old = 0;
    while (old < tape->mark_count && strcasecmp(tape->marks[old].name, mark.name) != 0)
        old++;
    old %= MAX_MARKS;
    if (old < tape->mark_count)
        memmove(&tape->marks[old], &tape->marks[old + 1], (--tape->mark_count - old) * sizeof mark);
    tape->marks[tape->mark_count++] = mark;
    tape->marks_made++;
}

const Mark *tape_mark_at(const Tape *tape, size_t i)
{
    return i < tape->mark_count ? &tape->marks[i] : NULL;
}

size_t tape_mark_count(const Tape *tape)
{
    return tape->mark_count;
}

uint64_t tape_marks_made(const Tape *tape)
{
    return tape->marks_made;
}

bool tape_on_branch(const Tape *tape, uint64_t tip, uint64_t position)
{
    for (size_t i = 0; i < tape->fork_count && tape->forks[i].to <= tip; i++)
        if (tape->forks[i].from < position && position < tape->forks[i].to)
            return false;
    return position <= tip;
}

Spot tape_tip(const Tape *tape, uint64_t position)
{
    for (size_t i = 0; i < tape->fork_count; i++)
        if (tape->forks[i].to > position)
            return (Spot){tape->forks[i].to - 1, tape->forks[i].dropped_end};
    return tape->end;
}

Spot tape_oldest(const Tape *tape, uint64_t tip)
{
    for (size_t i = 0; i < tape->key_count; i++)
        if (tape_on_branch(tape, tip, tape->keys[i].at.position))
            return tape->keys[i].at;
    return tape_tip(tape, tip);
}

bool tape_holds(const Tape *tape, uint64_t tip, uint64_t position)
{
    return position >= tape_oldest(tape, tip).position && position <= tape->end.position &&
           tape_on_branch(tape, tip, position);
}

const Outline *tape_outline(const Tape *tape)
{
    return &tape->outline;
}

const Problem *tape_warning(const Tape *tape)
{
    return tape->warning.message[0] ? &tape->warning : NULL;
}
