/* Waits for a P that are still open. The histograms have only those that ended, so a goroutine that
 * never runs again would leave no trace in them. */
#include <stdlib.h>

#include "engine/base/memory.h"
#include "engine/model/fold.h"

/* While the run goes on a frame must stay cheap, so only this many are read of the global queue, of
 * each list of timed waits, and of all the rings together. The oldest are at the front. */
enum { READ_WHILE_RUNNING = 4096 };

static void read_g(const ModelG *g, Nanos now, Nanos *longest)
{
    const Nanos since = g->place == G_WAITING ? nanos_max(g->wait_value, g->since) : g->since;
    if (g->place != G_WAITING || g->wait_value > 0) /* else it has no timeout */
        longest[g->func] = nanos_max(longest[g->func], now - since);
}

static void read_list(const Model *model, const GList *list, size_t most, Nanos now, Nanos *longest)
{
    for (Slot slot = list->head; slot && most-- > 0; slot = model->gs[slot].next)
        read_g(&model->gs[slot], now, longest);
}

static Nanos *read_all(const Model *model, size_t most, Nanos now)
{
    Nanos *longest = memory_alloc(model->func_count + 1, sizeof *longest);
    read_list(model, &model->global, most, now, longest);
    read_list(model, &model->waiting[WAIT_SLEEP], most, now, longest);
    read_list(model, &model->waiting[WAIT_NET], most, now, longest);
    read_list(model, &model->waiting[WAIT_SELECT], most, now, longest);
    for (const ModelP *p = model->ps; p < model->ps + model->p_count; p++) {
        read_list(model, &p->local, most / (size_t)model->p_count, now, longest);
        if (p->runnext)
            read_g(&model->gs[p->runnext], now, longest);
    }
    return longest;
}

void starved_record(Model *model)
{
    Nanos *longest = read_all(model, SIZE_MAX, model->started + model_elapsed(model, model->now));
    for (size_t i = 0; i < model->func_count; i++)
        model->funcs[i].starved = longest[i];
    free(longest);
}

Nanos *model_starved(const Model *model, Nanos now)
{
    Nanos *longest = read_all(model, model->ended ? 0 : READ_WHILE_RUNNING, now);
    for (size_t i = 0; i < model->func_count && model->ended; i++)
        longest[i] = model->funcs[i].starved;
    return longest;
}
