#include "engine/scenario/cue.h"

#include <stdlib.h>
#include <strings.h>

#include "engine/base/memory.h"
#include "engine/report/fields.h"
#include "engine/report/figures.h"
#include "engine/scenario/braces.h"

Nanos cue_next_due(const Cue *cue, Nanos after)
{
    if (cue->kind == CUE_AT)
        return cue->time > after ? cue->time : NEVER;
    if (cue->kind != CUE_EVERY)
        return NEVER;
    const Nanos latest = after < 0 ? 0 : after - after % cue->time;
    const Nanos next = nanos_after(latest, cue->time);
    return next <= cue->until ? next : NEVER;
}

Nanos cue_last_due(const Cue *cue)
{
    if (cue->kind == CUE_AT)
        return cue->time;
    if (cue->kind != CUE_EVERY || cue->until < cue->time)
        return -1;
    return cue->until == NEVER ? NEVER : cue->until - cue->until % cue->time;
}

static bool is_owned_by(const Cue *cue, CueOwner owner)
{
    return cue->for_engine == (owner == CUES_FOR_ENGINE);
}

/* Enters a cue's first firing after that time, if it has one. */
static void plan_firing(Timetable *timetable, size_t cue, Nanos after)
{
    const Nanos when = cue_next_due(&timetable->scenario->cues[cue], after);
    if (when != NEVER)
        time_heap_push(&timetable->heap, (TimeEntry){.when = when, .order = cue});
    timetable->due = time_heap_earliest(&timetable->heap);
}

static Timetable start(const Scenario *scenario, CueOwner owner)
{
    Timetable timetable = {.scenario = scenario, .owner = owner, .due = NEVER};
    for (size_t i = 0; scenario && i < scenario->cue_count; i++)
        if (owner == CUES_FOR_SCREEN || scenario->cues[i].for_engine)
            plan_firing(&timetable, i, -1);
    return timetable;
}

Timetable timetable_start(const Scenario *scenario)
{
    return start(scenario, CUES_FOR_SCREEN);
}

Timetable timetable_start_for_engine(const Scenario *scenario)
{
    return start(scenario, CUES_FOR_ENGINE);
}

void timetable_free(Timetable *timetable)
{
    free(timetable->heap.entries);
    *timetable = (Timetable){.due = NEVER};
}

Nanos timetable_due(const Timetable *timetable)
{
    return timetable->with_engine ? NEVER : timetable->due;
}

const Cue *timetable_peek(const Timetable *timetable)
{
    return &timetable->scenario->cues[timetable->heap.entries[0].order];
}

static void move_on(Timetable *timetable)
{
    const TimeEntry fired = time_heap_pop(&timetable->heap);
    timetable->with_engine = false;
    plan_firing(timetable, fired.order, fired.when);
}

const Cue *timetable_take(Timetable *timetable)
{
    const Cue *cue = timetable_peek(timetable);
    timetable->with_engine = !is_owned_by(cue, timetable->owner);
    if (timetable->with_engine)
        return NULL;
    move_on(timetable);
    return cue;
}

void timetable_hear(Timetable *timetable, const Event *event)
{
    if (timetable->with_engine && event->kind == EV_COMMAND && event->how == ORIGIN_CUE &&
        event->line == timetable_peek(timetable)->line)
        move_on(timetable);
}

/* What a cue waits for, as one number. Cue.nth is at most UINT32_MAX. */
static uint64_t sort_key(CueKind kind, EventKind event, uint32_t special, uint64_t nth)
{
    return (uint64_t)kind << 48 | (uint64_t)event << 40 | (uint64_t)special << 32 | nth;
}

/* One with a `where` has to see every event of its kind. */
static uint64_t key_of(const Cue *cue)
{
    return sort_key(cue->kind, cue->event, cue->special, cue->conditions ? 0 : cue->nth);
}

/* Cues with one key stay in file order, which is the order of their addresses. */
static int compare_cues(const void *left, const void *right)
{
    const Cue *a = *(const Cue *const *)left;
    const Cue *b = *(const Cue *const *)right;
    if (key_of(a) != key_of(b))
        return key_of(a) < key_of(b) ? -1 : 1;
    return (a > b) - (a < b);
}

CueIndex cue_index_build(const Scenario *scenario, CueOwner owner)
{
    const size_t count = scenario ? scenario->cue_count : 0;
    CueIndex index = {.cues = memory_alloc(count + 1, sizeof(const Cue *)),
                      .first = scenario ? scenario->cues : NULL,
                      .met = memory_alloc(count + 1, sizeof *index.met)};
    for (size_t i = 0; i < count; i++) {
        const Cue *cue = &scenario->cues[i];
        if ((cue->kind == CUE_WHEN || cue->kind == CUE_BEFORE) && is_owned_by(cue, owner)) {
            index.cues[index.count++] = cue;
            index.awaited[cue->event] = true;
        }
    }
    qsort(index.cues, index.count, sizeof(const Cue *), compare_cues);
    return index;
}

void cue_index_free(CueIndex *index)
{
    free(index->cues);
    free(index->met);
    *index = (CueIndex){0};
}

/* The first position in the index whose key is at least this one. */
static const Cue *const *lower_bound(const CueIndex *index, uint64_t key)
{
    size_t low = 0;
    for (size_t high = index->count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (key_of(index->cues[middle]) < key)
            low = middle + 1;
        else
            high = middle;
    }
    return index->cues + low;
}

static void add_run(CueMatches *matches, const CueIndex *index, uint64_t key)
{
    matches->runs[matches->run_count].next = lower_bound(index, key);
    matches->runs[matches->run_count++].end = lower_bound(index, key + 1);
}

/* Adds the cues that fire on every such event, and those that fire on just this one. */
static void add_runs(CueMatches *matches, const CueIndex *index, uint64_t key, uint64_t nth)
{
    add_run(matches, index, key);
    if (nth >= 1 && nth <= UINT32_MAX)
        add_run(matches, index, key + nth);
}

CueMatches cue_index_find(const CueIndex *index, CueKind kind, const Event *event,
                          EventOrdinal ordinal)
{
    CueMatches matches = {.ordinal = ordinal,
                          .index = index,
                          .event = event,
                          .counts = kind == CUE_WHEN,
                          .func = NO_ID};
    if (event->kind >= EV_KIND_COUNT || !index->awaited[event->kind] || !event_fires_cues(event))
        return matches;
    add_runs(&matches, index, sort_key(kind, event->kind, 0, 0), ordinal.of_kind);
    if (event->kind == EV_ROLL && roll_special(event) != 0)
        add_runs(&matches, index, sort_key(kind, EV_ROLL, roll_special(event), 0),
                 ordinal.of_special);
    return matches;
}

static const Cue *take_earliest(CueMatches *matches)
{
    const Cue *const **earliest = NULL;
    for (size_t i = 0; i < matches->run_count; i++) {
        const Cue *const **next = &matches->runs[i].next;
        if (*next != matches->runs[i].end && (!earliest || **next < **earliest))
            earliest = next;
    }
    return earliest ? *(*earliest)++ : NULL;
}

static bool is_met(const Condition *condition, const CueMatches *matches)
{
    if (condition->of_goroutine)
        return matches->func != NO_ID &&
               name_answers_to(model_func_name(matches->model, matches->func), condition->word);
    Field fields[MAX_FIELDS];
    const Field *field =
        field_find(fields, event_fields(matches->event, matches->model, fields), condition->field);
    if (!field || field->type == FIELD_NONE)
        return false;
    if (field->type != FIELD_WORD)
        return field->number == condition->number;
    return condition->is_name ? name_answers_to(field->word, condition->word)
                              : strcasecmp(field->word, condition->word) == 0;
}

/* Which of the events that the cue counts this is, or 0 if it is none of them. */
static uint64_t ordinal_for(const Cue *cue, const CueMatches *matches)
{
    if (!cue->conditions)
        return cue->special ? matches->ordinal.of_special : matches->ordinal.of_kind;
    for (size_t i = 0; i < cue->condition_count; i++)
        if (!is_met(&cue->conditions[i], matches))
            return 0;
    _Atomic uint64_t *met = &matches->index->met[cue - matches->index->first].count;
    return matches->counts ? ++*met : *met + 1;
}

const Cue *cue_matches_next(CueMatches *matches)
{
    for (const Cue *cue; (cue = take_earliest(matches));) {
        const uint64_t nth = ordinal_for(cue, matches);
        matches->first = cue->nth != 0 || nth == 1;
        if (!cue->conditions || (nth != 0 && (cue->nth == 0 || cue->nth == nth)))
            return cue;
    }
    return NULL;
}

static uint64_t events_folded(const Model *model, EventKind kind, uint32_t special)
{
    if (special)
        return special == ROLL_CRIT ? model->totals.dice.crits : model->totals.dice.fumbles;
    return kind < EV_KIND_COUNT ? model->fired[kind] : 0;
}

EventOrdinal cue_ordinal(CueKind kind, const Event *event, const Model *model)
{
    if (event->kind == EV_START) /* before it, the model still counts the previous part's events */
        return (EventOrdinal){.of_kind = 1};
    const bool unfolded = kind == CUE_BEFORE;
    return (EventOrdinal){events_folded(model, event->kind, 0) + unfolded,
                          events_folded(model, event->kind, roll_special(event)) + unfolded};
}

uint64_t cue_events_seen(const Cue *cue, const CueIndex *index, const Model *model)
{
    return cue->conditions ? index->met[cue - index->first].count
                           : events_folded(model, cue->event, cue->special);
}

typedef struct {
    const Event *event;
    const Model *model;
    Nanos now;
} Moment;

/* A figure that was checked at load can still have no value: one of a part that --part left out. */
static bool fill_figure(Text *out, const char *name, void *context)
{
    const Moment *moment = context;
    if (!(moment->event && figure_of_event(out, name, moment->event, moment->model)) &&
        !(moment->model && figure_of_run(out, name, moment->model, moment->now)))
        text_add(out, "?");
    return true;
}

void cue_expand(Text *out, const Cue *cue, const Event *event, const Model *model, Nanos now)
{
    Moment moment = {.event = event, .model = model, .now = now};
    (void)braces_fill_all(out, cue->command, fill_figure, &moment);
}
