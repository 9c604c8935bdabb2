/* A model's memory, and the functions that read it. The fold starts in fold.c. */
#include "engine/model/model.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"
#include "engine/model/fold.h"
#include "engine/model/g_table.h"
#include "engine/model/odds.h"
#include "engine/model/schema.h"

/* Until the settings say more there is one P, so that no reader meets a model with none. */
static void begin_run(Model *model)
{
    model->started = model->last_exit = model->sysmon_looked = model->now;
    model->sysmon_sleep = NEVER;
    model->settings = settings_default();
    model->settings.procs = 1;
    model->roll_odds = odds_of_roll(&model->settings);
    model->search_odds = odds_of_search(&model->settings);
    model->lane_limit = MAX_PIECES;
    model->last.func = model->last.object = NO_ID;
    g_table_init(model);
    model->waiters = (Waiters){memory_alloc(1, sizeof(Waiter)), .count = 1, .capacity = 1};
    fold_add_procs(model, 1);
}

Model *model_new(ModelDetail detail)
{
    Model *model = memory_alloc(1, sizeof *model);
    model->detail = detail;
    begin_run(model);
    return model;
}

void model_reset(Model *model)
{
    Summary *earlier = model->earlier;
    const size_t earlier_count = model->earlier_count;
    model->earlier = NULL;
    schema_free_owned(&SCHEMA_Model, model);
    const size_t lasting = offsetof(Model, scenario);
    memset((char *)model + lasting, 0, sizeof *model - lasting);
    model->earlier = earlier;
    model->earlier_count = earlier_count;
    begin_run(model);
}

void model_free(Model *model)
{
    if (!model)
        return;
    schema_free_owned(&SCHEMA_Model, model);
    free(model);
}

Model *model_clone(const Model *model)
{
    return schema_clone(&SCHEMA_Model, model);
}

const ModelG *model_g(const Model *model, GId id)
{
    const Slot slot = g_table_find(model, id);
    return slot ? &model->gs[slot] : NULL;
}

const char *model_func_name(const Model *model, int32_t func)
{
    return func >= 0 && (size_t)func < model->func_count ? model->funcs[func].name : "?";
}

static const char *name_at(const SyncTable *table, int32_t index)
{
    return index >= 0 && (size_t)index < table->count ? table->items[index].name : "?";
}

const char *model_chan_name(const Model *model, int32_t chan)
{
    return name_at(&model->chans, chan);
}

const char *model_mutex_name(const Model *model, int32_t mutex)
{
    return name_at(&model->mutexes, mutex);
}

int64_t model_m_id(const Model *model, int32_t m)
{
    return model->watched.on && m >= 0 && m < model->m_count ? model->ms[m].id : m;
}

uint64_t model_widest_m(const Model *model)
{
    return (uint64_t)(model->watched.on ? model->watched.widest_thread : model->m_count);
}

Nanos model_busy(const Model *model, int32_t p, Nanos now)
{
    if (p < 0 || p >= model->p_count)
        return 0;
    const ModelP *of = &model->ps[p];
    const bool growing = of->state == P_RUNNING && !model->ended && now > of->since;
    return of->busy + (growing ? now - of->since : 0);
}

Nanos model_wasted(const Model *model, Nanos now)
{
    return wasted_until(model, nanos_max(now, model->now));
}

Nanos model_elapsed(const Model *model, Nanos now)
{
    if (model->ended) {
        now = model->ending == END_DONE && model->totals.finished > 0 && !model->watched.on &&
                      !model_is_probed(model)
                  ? model->last_exit
                  : model->ended_at;
    }
    return nanos_max(now, model->started) - model->started;
}
