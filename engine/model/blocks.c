#include "engine/model/blocks.h"

#include <string.h>

#include "engine/model/fold.h"
#include "engine/report/summary.h"

typedef struct {
    BlockVisitor *visit;
    void *context;
} Walk;

/* `field` is the address of a pointer of any type. */
static bool visit_field(const Walk *walk, void *field, Block block)
{
    void *old = NULL;
    memcpy(&old, field, sizeof old);
    block.data = old;
    if (!walk->visit(walk->context, &block))
        return false;
    if (block.data != old)
        memcpy(field, &block.data, sizeof old);
    return true;
}

static bool visit_array(const Walk *walk, void *field, size_t count, size_t item_size)
{
    size_t size = 0;
    return !__builtin_mul_overflow(count, item_size, &size) &&
           visit_field(walk, field, (Block){.size = size, .item_size = item_size});
}

#define ARRAY(field, count) visit_array(walk, &(field), (size_t)(count), sizeof *(field))

static size_t measure_text(const void *text)
{
    return strlen(text) + 1;
}

static bool visit_text(const Walk *walk, char **text)
{
    return visit_field(walk, text, (Block){.measure = measure_text});
}

static bool visit_histogram(const Walk *walk, Histogram *histogram)
{
    return visit_field(walk, &histogram->rows, (Block){.measure = histogram_rows_size});
}

static bool visit_names(const Walk *walk, Names *names)
{
    bool going = visit_array(walk, &names->items, names->count, sizeof(char *));
    for (size_t i = 0; going && i < names->count; i++)
        going = visit_text(walk, &names->items[i]);
    return going;
}

static bool visit_series(const Walk *walk, Series *series)
{
    return ARRAY(series->points, series->count);
}

static bool visit_figures(const Walk *walk, Model *model)
{
    bool going = ARRAY(model->earlier, model->earlier_count);
    for (size_t i = 0; going && i < model->earlier_count; i++)
        going = ARRAY(model->earlier[i].funcs, model->earlier[i].func_count);
    going = going && ARRAY(model->funcs, model->func_count);
    for (size_t i = 0; going && i < model->func_count; i++)
        going = visit_text(walk, &model->funcs[i].name) &&
                visit_histogram(walk, &model->funcs[i].wait) &&
                visit_histogram(walk, &model->funcs[i].life);
    return going;
}

static bool visit_procs_and_threads(const Walk *walk, Model *model)
{
    bool going = ARRAY(model->ps, model->p_count) && ARRAY(model->ms, model->m_count);
    for (int32_t i = 0; going && i < model->p_count; i++) {
        ModelP *p = &model->ps[i];
        going = ARRAY(p->loot_from, p->loot_from ? MAX_PROCS : 0) &&
                ARRAY(p->lane.spans, p->lane.count) && visit_series(walk, &p->queue);
    }
    for (int32_t i = 0; going && i < model->m_count; i++)
        going = ARRAY(model->ms[i].lane.spans, model->ms[i].lane.count);
    return going;
}

bool model_visit_blocks(Model *model, BlockVisitor *visit, void *context)
{
    const Walk *walk = &(Walk){visit, context};
    return visit_figures(walk, model) && visit_procs_and_threads(walk, model) &&
           visit_names(walk, &model->chans) && visit_names(walk, &model->mutexes) &&
           ARRAY(model->gs, model->g_capacity) &&
           ARRAY(model->buckets, (size_t)model->bucket_mask + 1) &&
           visit_series(walk, &model->global_queue) && visit_series(walk, &model->threads_in_use) &&
           visit_series(walk, &model->alive) &&
           ARRAY(model->watched.collector.spans, model->watched.collector.count) &&
           visit_array(walk, &model->lives, life_kept(model), life_item_size());
}

void model_fit_blocks(Model *model)
{
    model->func_room = model->func_count;
    model->g_room = model->g_capacity;
    model->life_room = life_kept(model);
    model->chans.capacity = model->chans.count;
    model->mutexes.capacity = model->mutexes.count;
    model->global_queue.capacity = model->global_queue.count;
    model->threads_in_use.capacity = model->threads_in_use.count;
    model->watched.collector.capacity = model->watched.collector.count;
    model->alive.capacity = model->alive.count;
    for (int32_t i = 0; i < model->p_count; i++) {
        model->ps[i].lane.capacity = model->ps[i].lane.count;
        model->ps[i].queue.capacity = model->ps[i].queue.count;
    }
    for (int32_t i = 0; i < model->m_count; i++)
        model->ms[i].lane.capacity = model->ms[i].lane.count;
}
