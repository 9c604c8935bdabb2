/* A checksum catches a damaged keyframe; this catches a false one. It holds a model to what the
 * fold would have made sure of: every index, enum, string and link that a reader relies on. */
#include <string.h>

#include "engine/model/fold.h"
#include "engine/model/g_table.h"
#include "engine/report/summary.h"
#include "engine/record/keyframe.h"

static bool within(int64_t value, int64_t least, int64_t end)
{
    return value >= least && value < end;
}

static bool is_bool(const bool *flag)
{
    return *(const uint8_t *)flag <= 1;
}

static bool is_past(const Model *model, Nanos t)
{
    return t >= 0 && t <= model->now;
}

static bool is_share(double share, double most)
{
    return share >= 0 && share <= most;
}

static bool is_text(const char *text, size_t size)
{
    const char *end = text ? memchr(text, '\0', size) : NULL;
    while (end && text < end) {
        const char *start = text;
        const uint32_t character = utf8_next(&text, end);
        const bool broken = character == REPLACEMENT_CHARACTER && text - start == 1;
        if (broken || character_is_control(character))
            return false;
    }
    return end != NULL;
}

static bool is_name(const char *name)
{
    return name && is_text(name, strnlen(name, MAX_NAME - 1) + 1);
}

#define IS_TEXT(array) is_text(array, sizeof(array))

static bool check_settings(const Settings *settings)
{
    bool sound = is_bool(&settings->runnext) && is_bool(&settings->crit) &&
                 is_bool(&settings->fumble) && is_bool(&settings->pace);
    for (SettingId id = 0; sound && id < SETTING_COUNT; id++)
        sound = setting_allows(id, settings_get(settings, id)) ||
                settings_get(settings, id) == setting_info(id)->initial;
    return sound;
}

static bool check_dice(const DiceTally *dice)
{
    uint64_t faces = 0;
    for (size_t i = 0; i < DIE_FACES; i++)
        faces += dice->faces[i] <= dice->rolls ? dice->faces[i] : dice->rolls + 1;
    return dice->rolls < UINT64_MAX / 64 && faces == dice->rolls && dice->failed <= faces &&
           dice->stole <= faces && dice->failed + dice->stole + dice->empty == faces &&
           dice->searches_passed <= dice->searches && dice->searches <= faces &&
           is_share(dice->expected_passes, (double)faces + 1) &&
           is_share(dice->expected_searches_passed, (double)faces + 1);
}

static bool check_totals(const Totals *totals)
{
    return check_dice(&totals->dice) && totals->wasted >= 0 && totals->lock_wait_time >= 0;
}

static bool check_names(const Names *names)
{
    bool sound = true;
    for (size_t i = 0; sound && i < names->count; i++)
        sound = is_name(names->items[i]);
    return sound;
}

static bool check_figures(const Model *model)
{
    bool sound =
        check_names(&model->chans) && check_names(&model->mutexes) && check_totals(&model->totals);
    for (size_t i = 0; sound && i < model->func_count; i++)
        sound = is_name(model->funcs[i].name) && histogram_is_sound(&model->funcs[i].wait) &&
                histogram_is_sound(&model->funcs[i].life);
    for (size_t i = 0; sound && i < model->earlier_count; i++) {
        const Summary *part = &model->earlier[i];
        sound = IS_TEXT(part->scenario) && IS_TEXT(part->part) && IS_TEXT(part->ended) &&
                check_settings(&part->settings) && check_totals(&part->totals) &&
                part->elapsed >= 0 && is_bool(&part->is_watched) && IS_TEXT(part->source);
        for (size_t f = 0; sound && f < part->func_count; f++)
            sound = IS_TEXT(part->funcs[f].name);
    }
    return sound;
}

/* A kept event has no payload: its pointer is cleared, whatever the file held. */
static bool check_event(const Model *model, Event *event)
{
    event->gs = NULL;
    return model_could_have_folded(model, event);
}

static bool check_note(const Model *model, Note *note)
{
    return check_event(model, &note->event) && note->duration >= 0 && is_bool(&note->inherited) &&
           (event_payload(note->event.kind) != PAYLOAD_TEXT || IS_TEXT(note->text));
}

static bool check_notes(Model *model)
{
    bool sound = model->fired[EV_START] == 0 || check_note(model, &model->last);
    for (size_t i = 0; sound && i < NOTES_KEPT; i++)
        sound = (i >= model->story.count || check_note(model, &model->story.items[i])) &&
                (i >= model->steps.count || check_note(model, &model->steps.items[i]));
    for (size_t i = 0; sound && i < ROLLS_KEPT && i < model->totals.dice.rolls; i++)
        sound = model->rolls[i].kind == EV_ROLL && check_event(model, &model->rolls[i]);
    return sound && life_is_sound(model) &&
           (!model->awaiting_roll ||
            (model->asked_roll.kind == EV_ASK_ROLL && check_event(model, &model->asked_roll)));
}

static bool check_lane(const Model *model, const Lane *lane, int32_t partners)
{
    bool sound = lane->count <= MAX_PIECES;
    for (size_t i = 0; sound && i < lane->count; i++) {
        const Span *span = &lane->spans[i];
        sound = is_past(model, span->start) && (i == 0 || span->start > span[-1].start) &&
                span->kind <= SPAN_MANY && within(span->partner, NO_ID, partners);
    }
    return sound;
}

static bool check_series(const Model *model, const Series *series)
{
    bool sound = series->count <= MAX_PIECES;
    for (size_t i = 0; sound && i < series->count; i++)
        sound = is_past(model, series->points[i].t) &&
                (i == 0 || series->points[i].t > series->points[i - 1].t);
    return sound;
}

/* Every slot but the first is on exactly one chain: its id's, or that of the free ones. */
static bool check_index(const Model *model)
{
    if (model->g_capacity == 0 || model->g_capacity > MAX_GOROUTINES + 1 ||
        (model->bucket_mask & (model->bucket_mask + 1)) != 0 || model->gs[0].place != G_FREE)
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
        if (slot >= model->g_capacity || ++length > model->g_capacity)
            return false;
        const ModelG *g = &model->gs[slot];
        if (g->prev != previous || g->place != place || (place == G_LOCAL && g->p != owner) ||
            (place == G_WAITING && g->reason != owner))
            return false;
    }
    return list->tail == previous && list->length == length;
}

static bool check_p(const Model *model, int32_t id)
{
    const ModelP *p = &model->ps[id];
    const bool has_g = p->state == P_RUNNING || p->state == P_SYSCALL;
    return within(p->state, 0, P_RETIRED + 1) && within(p->m, NO_ID, model->m_count) &&
           within(p->lost_m, NO_ID, model->m_count) && (p->m == NO_ID || model->ms[p->m].p == id) &&
           (has_g ? p->m != NO_ID && p->g != NO_G && model->ms[p->m].g == p->g : p->g == NO_G) &&
           (p->state != P_RUNNING || model->gs[g_table_find(model, p->g)].place == G_RUNNING) &&
           is_past(model, p->since) && is_past(model, p->handed_at) && is_past(model, p->busy) &&
           is_past(model, p->running_since) && is_past(model, p->absent) && p->work_end >= 0 &&
           p->work_start <= p->work_end && p->work_start >= p->work_end - NEVER &&
           within(p->work, 0, WORK_SPIN + 1) && is_bool(&p->signalled) &&
           within(p->look.state, 0, LOOK_GAVE_UP + 1) &&
           within(p->look.from, 0, FROM_SYSCALL + 1) && is_bool(&p->look.fairness) &&
           is_bool(&p->look.stealing) && within(p->look.victim, NO_ID, model->p_count) &&
           within(p->look.pass, 0, INT16_MAX + 1) && p->streak > INT32_MIN &&
           p->worst_streak > INT32_MIN && check_dice(&p->dice) && p->runnext < model->g_capacity &&
           (!p->runnext ||
            (model->gs[p->runnext].place == G_RUNNEXT && model->gs[p->runnext].p == id)) &&
           check_list(model, &p->local, G_LOCAL, id) &&
           check_lane(model, &p->lane, model->m_count) && check_series(model, &p->queue);
}

static bool check_m(const Model *model, int32_t id)
{
    const ModelM *m = &model->ms[id];
    const uint8_t place = model->gs[g_table_find(model, m->g)].place;
    return within(m->state, 0, M_RETIRED + 1) && within(m->p, NO_ID, model->p_count) &&
           within(m->lost_p, NO_ID, model->p_count) && (m->p == NO_ID || model->ps[m->p].m == id) &&
           (m->g == NO_G || place == G_RUNNING || place == G_SYSCALL) && is_bool(&m->blocked) &&
           is_past(model, m->since) && is_past(model, m->blocked_since) &&
           check_lane(model, &m->lane, model->p_count);
}

/* Each list holds only Gs of its own place, so equal counts mean that each G is in its list. */
static bool check_places(const Model *model)
{
    int64_t unplaced[G_WAITING + 1] = {0};
    for (size_t slot = 1; slot < model->g_capacity; slot++) {
        const ModelG *g = &model->gs[slot];
        if (g->place > G_WAITING || g->reason >= WAIT_REASON_COUNT || !is_past(model, g->born) ||
            !is_past(model, g->since) || !within(g->p, NO_ID, model->p_count) ||
            !within(g->func, 0, (int64_t)model->func_count))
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

static bool check_run(const Model *model)
{
    return model->detail == MODEL_FULL && within(model->now, 0, NEVER / 2 + 1) &&
           IS_TEXT(model->violation) && IS_TEXT(model->scenario) && IS_TEXT(model->title) &&
           IS_TEXT(model->part) && IS_TEXT(model->end_message) && model->part_index >= 0 &&
           is_past(model, model->started) && is_past(model, model->last_exit) &&
           is_past(model, model->ended_at) && is_past(model, model->sysmon_looked) &&
           model->sysmon_sleep >= 0 && is_bool(&model->ended) && is_bool(&model->awaiting_roll) &&
           within(model->ending, 0, END_CUT + 1) && check_settings(&model->settings) &&
           within(model->p_count, model->settings.procs, MAX_PROCS + 1) &&
           within(model->m_count, 0, MAX_THREADS + 1) && within(model->vacant, 0, MAX_PROCS + 1) &&
           model->threads_held <= (uint32_t)model->m_count && model->lane_limit >= MIN_PIECES &&
           model->lane_limit <= MAX_PIECES && is_share(model->roll_odds, 1) &&
           is_share(model->search_odds, 1);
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

static bool check_watched(const Model *model)
{
    const Watched *watched = &model->watched;
    bool sound =
        is_bool(&watched->marking) && is_bool(&watched->paused) && IS_TEXT(watched->what) &&
        watched->reason_count <= MAX_REASONS && is_past(model, watched->sample.t) &&
        is_past(model, watched->marking_since) && is_past(model, watched->paused_since) &&
        is_past(model, watched->totals.mark_time) && is_past(model, watched->totals.pause_time) &&
        check_lane(model, &watched->collector, 0);
    for (size_t i = 0; sound && i < MAX_REASONS; i++)
        sound = IS_TEXT(watched->reasons[i].name);
    for (size_t i = 0; sound && i < OUTPUT_KEPT; i++)
        sound = IS_TEXT(watched->output[i].text) && is_bool(&watched->output[i].on_stderr);
    for (size_t slot = 1; sound && watched->on && slot < model->g_capacity; slot++)
        sound = check_watched_g(model, &model->gs[slot]);
    for (int32_t m = 0; sound && watched->on && m < model->m_count; m++)
        sound = model->ms[m].g == NO_G || model_g(model, model->ms[m].g)->object == m;
    return sound;
}

bool keyframe_check(Model *model)
{
    return is_bool(&model->watched.on) && check_run(model) && check_figures(model) &&
           check_index(model) && check_places(model) && check_watched(model) &&
           check_notes(model) && check_series(model, &model->global_queue) &&
           check_series(model, &model->threads_in_use) && check_series(model, &model->alive);
}
