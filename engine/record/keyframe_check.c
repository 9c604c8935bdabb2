/* A checksum catches a damaged keyframe, but not a forged one. Reading checks each value against
 * its row in model_schema.c; this checks that the values agree, as the fold would have left them.
 */
#include "engine/model/fold.h"
#include "engine/model/g_table.h"
#include "engine/model/wait_lines.h"
#include "engine/record/keyframe.h"
#include "engine/report/summary.h"

static bool within(int64_t value, int64_t least, int64_t end)
{
    return value >= least && value < end;
}

static bool check_notes(const Model *model, const Notes *notes)
{
    bool sound = true;
    for (size_t i = 0; sound && i < NOTES_KEPT && i < notes->count; i++)
        sound = model_could_have_folded(model, &notes->items[i].event);
    return sound;
}

static bool check_kept_events(const Model *model)
{
    bool sound = model->fired[EV_START] == 0 || model_could_have_folded(model, &model->last.event);
    for (size_t i = 0; sound && i < ROLLS_KEPT && i < model->totals.dice.rolls; i++)
        sound = model->rolls[i].kind == EV_ROLL && model_could_have_folded(model, &model->rolls[i]);
    return sound && check_notes(model, &model->story) && check_notes(model, &model->steps) &&
           life_is_sound(model) &&
           (!model->awaiting_roll || (event_is_request(model->asked_roll.kind) &&
                                      model_could_have_folded(model, &model->asked_roll)));
}

static bool check_partners(const Lane *lane, int32_t partners)
{
    bool sound = true;
    for (size_t i = 0; sound && i < lane->count; i++)
        sound = lane->spans[i].partner < partners;
    return sound;
}

/* Every slot but the first is on exactly one chain: its id's, or that of the free ones. */
static bool check_index(const Model *model)
{
    if ((model->bucket_mask & (model->bucket_mask + 1)) != 0 || model->gs[0].place != G_FREE)
        return false;
    size_t chained = 1;
    for (size_t bucket = 0; bucket <= (size_t)model->bucket_mask + 1; bucket++) {
        const bool free = bucket > model->bucket_mask;
        for (Slot slot = free ? model->free_slots : model->buckets[bucket]; slot;
             slot = model->gs[slot].chain) {
            if (slot >= model->g_capacity || ++chained > model->g_capacity)
                return false;
            const ModelG *g = &model->gs[slot];
            if (free != (g->place == G_FREE) || (!free && (g->id & model->bucket_mask) != bucket))
                return false;
        }
    }
    return chained == model->g_capacity;
}

static bool check_list(const Model *model, const GList *list, GPlace place, int32_t owner)
{
    Slot previous = 0;
    uint32_t length = 0;
    for (Slot slot = list->head; slot; previous = slot, slot = model->gs[slot].next) {
        const ModelG *g = &model->gs[slot];
        if (++length > model->g_capacity || g->prev != previous || g->place != place ||
            (place == G_LOCAL && g->p != owner) || (place == G_WAITING && g->reason != owner))
            return false;
    }
    return list->tail == previous && list->length == length;
}

static bool check_p(const Model *model, int32_t id)
{
    const ModelP *p = &model->ps[id];
    const bool has_g = p->state == P_RUNNING || p->state == P_SYSCALL;
    const ModelG *next = &model->gs[p->runnext];
    return (p->m == NO_ID || model->ms[p->m].p == id) &&
           (has_g ? p->m != NO_ID && p->g != NO_G && model->ms[p->m].g == p->g : p->g == NO_G) &&
           (p->state != P_RUNNING || model->gs[g_table_find(model, p->g)].place == G_RUNNING) &&
           p->work_start <= p->work_end && p->work_start >= p->work_end - NEVER &&
           (!p->runnext || (next->place == G_RUNNEXT && next->p == id)) &&
           check_list(model, &p->local, G_LOCAL, id) && check_partners(&p->lane, model->m_count);
}

static bool check_m(const Model *model, int32_t id)
{
    const ModelM *m = &model->ms[id];
    const ModelG *g = &model->gs[g_table_find(model, m->g)];
    const bool holds_it =
        (g->place == G_RUNNING || g->place == G_SYSCALL) && (!model->watched.on || g->object == id);
    return (m->p == NO_ID || model->ps[m->p].m == id) && (m->g == NO_G || holds_it) &&
           check_partners(&m->lane, model->p_count);
}

/* A real program's G is in no local queue, and its `object` is its reason or its thread. */
static bool check_watched_g(const Model *model, const ModelG *g)
{
    if (g->place == G_WAITING)
        return g->reason == WAIT_NAMED && within(g->object, NO_ID, model->watched.reason_count);
    if (g->place == G_RUNNING || g->place == G_SYSCALL)
        return within(g->object, NO_ID, model->m_count) &&
               (g->object == NO_ID || model->ms[g->object].g == g->id);
    return g->place == G_FREE || g->place == G_GLOBAL;
}

/* Each list holds only Gs of its own place, so equal counts mean that each G is in its list. */
static bool check_places(const Model *model)
{
    int64_t unplaced[G_WAITING + 1] = {0};
    for (size_t slot = 1; slot < model->g_capacity; slot++) {
        const ModelG *g = &model->gs[slot];
        if ((size_t)g->func >= model->func_count ||
            (model->watched.on && !check_watched_g(model, g)))
            return false;
        unplaced[g->place]++;
    }
    const int64_t queued = unplaced[G_RUNNEXT] + unplaced[G_LOCAL] + unplaced[G_GLOBAL];
    const uint64_t alive = model->g_capacity - 1 - (uint64_t)unplaced[G_FREE];
    bool sound = check_list(model, &model->global, G_GLOBAL, 0) && model->queued == queued &&
                 (model->watched.on || model->running == unplaced[G_RUNNING]) &&
                 model->totals.created - model->totals.finished == alive;
    unplaced[G_GLOBAL] -= model->global.length;
    for (int32_t reason = 0; sound && reason < WAIT_REASON_COUNT; reason++) {
        sound = check_list(model, &model->waiting[reason], G_WAITING, reason);
        unplaced[G_WAITING] -= model->waiting[reason].length;
    }
    for (int32_t id = 0; sound && id < model->p_count; id++) {
        sound = check_p(model, id);
        unplaced[G_LOCAL] -= model->ps[id].local.length;
        unplaced[G_RUNNEXT] -= model->ps[id].runnext != 0;
        unplaced[G_RUNNING] -= model->ps[id].state == P_RUNNING;
    }
    for (int32_t id = 0; sound && id < model->m_count; id++)
        sound = check_m(model, id);
    for (GPlace place = G_RUNNEXT; sound && place <= G_WAITING; place++)
        sound =
            place == G_SYSCALL || unplaced[place] == 0 || (place == G_RUNNING && model->watched.on);
    return sound;
}

bool keyframe_check(const Model *model)
{
    return model->p_count >= model->settings.procs &&
           model->threads_held <= (uint32_t)model->m_count && model->roll_odds >= 0 &&
           model->roll_odds <= 1 && model->search_odds >= 0 && model->search_odds <= 1 &&
           check_partners(&model->watched.collector, 0) && check_index(model) &&
           check_places(model) && wait_lines_are_sound(model) && check_kept_events(model);
}
