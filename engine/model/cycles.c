#include "engine/model/cycles.h"

#include <stdlib.h>

#include "engine/base/memory.h"

const ModelG *mutex_holder(const Model *model, int32_t mutex)
{
    const bool exists = mutex >= 0 && (size_t)mutex < model->mutexes.count;
    return exists ? model_g(model, model->mutexes.items[mutex].holder) : NULL;
}

/* The mutex that this one's holder waits for, or NO_ID. A G that has just been handed a mutex is
 * still parked on it, until its READY. */
static int32_t next_mutex(const Model *model, int32_t mutex)
{
    const ModelG *holder = mutex_holder(model, mutex);
    const bool waits = holder && holder->place == G_WAITING && holder->reason == WAIT_MUTEX &&
                       holder->id != model->mutexes.items[mutex].woken;
    return waits && (uint32_t)holder->object < model->mutexes.count ? holder->object : NO_ID;
}

static void add_cycle(Cycles *cycles, const Model *model, int32_t member)
{
    int32_t first = member;
    for (int32_t at = next_mutex(model, member); at != member; at = next_mutex(model, at))
        first = mutex_holder(model, at)->id < mutex_holder(model, first)->id ? at : first;
    CycleLink *start = &cycles->links[cycles->count];
    int32_t at = first;
    do {
        cycles->links[cycles->count++] = (CycleLink){.g = mutex_holder(model, at), .holds = at};
        at = next_mutex(model, at);
    } while (at != first);
    start->length = (uint32_t)(&cycles->links[cycles->count] - start);
}

/* Each mutex leads to at most one other, so a walk that meets its own trail has found a cycle. */
Cycles cycles_find(const Model *model)
{
    const int32_t count = model->waiting[WAIT_MUTEX].length > 0 ? (int32_t)model->mutexes.count : 0;
    Cycles cycles = {0};
    int32_t *reached_from = memory_alloc((size_t)count + 1, sizeof(int32_t)); /* from 1 */
    for (int32_t start = 0; start < count; start++) {
        int32_t at = start;
        for (; at != NO_ID && reached_from[at] == 0; at = next_mutex(model, at))
            reached_from[at] = start + 1;
        if (at == NO_ID || reached_from[at] != start + 1)
            continue;
        if (!cycles.links)
            cycles.links = memory_resize(NULL, (size_t)count, sizeof(CycleLink));
        add_cycle(&cycles, model, at);
    }
    free(reached_from);
    return cycles;
}

size_t cycles_count_gs(const Model *model)
{
    const Cycles cycles = cycles_find(model);
    free(cycles.links);
    return cycles.count;
}
