#include "views/goroutines/rows.h"

#include "engine/model/life.h"

static void add(Listed *listed, const ModelG *g, GId selected)
{
    if (g && g->id != selected && listed->count < MOST_LISTED)
        listed->gs[listed->count++] = g;
}

/* The model's lists, one after another; NULL past the last. */
static const GList *list_at(const Model *model, int32_t index)
{
    if (index < WAIT_REASON_COUNT)
        return &model->waiting[index];
    index -= WAIT_REASON_COUNT;
    return index < model->p_count    ? &model->ps[index].local
           : index == model->p_count ? &model->global
                                     : NULL;
}

/* How many to take from each list: what the short ones leave over goes to the long ones. */
static uint32_t fair_share(const Model *model, uint32_t room)
{
    uint32_t low = 0;
    uint32_t high = room;
    while (low < high) {
        const uint32_t share = (low + high + 1) / 2;
        uint32_t taken = 0;
        for (int32_t i = 0; list_at(model, i); i++)
            taken += list_at(model, i)->length < share ? list_at(model, i)->length : share;
        if (taken <= room)
            low = share;
        else
            high = share - 1;
    }
    return low;
}

static void take_from_places(Listed *listed, const Model *model, GId selected)
{
    for (int32_t m = 0; m < model->m_count; m++)
        if (model->ms[m].g != NO_G)
            add(listed, model_g(model, model->ms[m].g), selected);
    for (int32_t p = 0; p < model->p_count; p++)
        if (model->ps[p].runnext)
            add(listed, &model->gs[model->ps[p].runnext], selected);
    const uint32_t share = fair_share(model, (uint32_t)(MOST_LISTED - listed->count));
    for (int32_t i = 0; list_at(model, i); i++) {
        Slot slot = list_at(model, i)->head;
        for (uint32_t taken = 0; slot && taken < share; taken++, slot = model->gs[slot].next)
            add(listed, &model->gs[slot], selected);
    }
}

void listed_gather(Listed *listed, const Model *model, const ViewState *state)
{
    const GId selected = state->selected.kind == TARGET_G ? state->selected.id : NO_G;
    listed->count = 0;
    listed->alive = model->totals.created - model->totals.finished;
    if (model->g_capacity > MOST_LISTED) {
        take_from_places(listed, model, selected);
    } else {
        for (size_t slot = 1; slot < model->g_capacity; slot++)
            if (model->gs[slot].place != G_FREE)
                add(listed, &model->gs[slot], selected);
    }
    if (selected != NO_G && model_g(model, selected))
        listed->gs[listed->count++] = model_g(model, selected);
    if (model->g_capacity <= MOST_LISTED)
        listed->alive = (uint64_t)listed->count;
}

bool goroutine_find(const Model *model, const ViewState *state, GId id, ModelG *found)
{
    if (id == NO_G)
        return false;
    if (model_g(model, id)) {
        *found = *model_g(model, id);
        return true;
    }
    if (model_finished(model, id, found, 1) == 1)
        return true;
    /* After a restart, or back in time, what was remembered is of another run or of the future. */
    const ModelG *was = &state->followed;
    if (was->id != id || was->born < model->started || was->born >= model->now)
        return false;
    *found = *was;
    found->since = was->place == G_FREE ? was->since : NEVER;
    found->place = G_FREE;
    return true;
}

void goroutine_select(ViewState *state, const Model *model, GId id)
{
    ModelG g = {0};
    if (goroutine_find(model, state, id, &g))
        state->followed = g;
    state->selected = (Target){TARGET_G, id};
}

void goroutine_write_name(Text *out, const Model *model, const ModelG *g)
{
    if (model->watched.on && g->func == UNKNOWN_FUNC)
        return;
    text_add(out, model_func_name(model, g->func));
    if (g->n > 0)
        text_addf(out, "#%u", g->n);
}

Doing doing_of(const ModelG *g)
{
    static const Doing doings[] = {
        [G_FREE] = DOING_NOTHING,    [G_RUNNEXT] = DOING_QUEUED,  [G_LOCAL] = DOING_QUEUED,
        [G_GLOBAL] = DOING_QUEUED,   [G_RUNNING] = DOING_RUNNING, [G_SYSCALL] = DOING_SYSCALL,
        [G_WAITING] = DOING_WAITING,
    };
    return doings[g->place];
}

const DoingInfo *doing_info(Doing doing)
{
    static const DoingInfo infos[] = {
        [DOING_RUNNING] = {"running", L'█', ROLE_GOOD},
        [DOING_SYSCALL] = {"syscall", L'▒', ROLE_SYSCALL},
        [DOING_QUEUED] = {"queued", L'━', ROLE_STEAL},
        [DOING_WAITING] = {"waiting", L'·', ROLE_CHART},
        [DOING_NOTHING] = {"finished", L'✓', ROLE_DIM},
    };
    return &infos[doing];
}
