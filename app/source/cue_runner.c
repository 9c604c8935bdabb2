#include "app/source/cue_runner.h"

#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"

/* One event may fire every cue. More wait only while a reader lets events pass them. */
static size_t capacity(const CueRunner *runner)
{
    enum { SPARE = 32 };
    return runner->scenario->cue_count + SPARE;
}

const Event *cue_runner_peek(const CueRunner *runner)
{
    return runner->count > 0 ? &runner->queue[runner->head] : NULL;
}

void cue_runner_pop(CueRunner *runner)
{
    memory_free_text(runner->queue[runner->head].text);
    runner->head = (runner->head + 1) % capacity(runner);
    runner->count--;
}

void cue_runner_start(CueRunner *runner, const Scenario *scenario, Nanos epoch)
{
    while (runner->count > 0)
        cue_runner_pop(runner);
    free(runner->queue);
    timetable_free(&runner->timetable);
    cue_index_free(&runner->index);
    *runner = (CueRunner){.scenario = scenario, .epoch = epoch, .func = NO_ID};
    if (scenario) {
        runner->timetable = timetable_start(scenario);
        runner->index = cue_index_build(scenario, CUES_FOR_SCREEN);
        runner->queue = memory_alloc(capacity(runner), sizeof(Event));
        for (size_t i = 0; i < scenario->cue_count; i++)
            runner->narrowed |= scenario->cues[i].conditions != NULL;
    }
}

/* In a flood the latest cues matter most, so the oldest make room. */
static void fire(CueRunner *runner, const Cue *cue, bool first, const Event *event,
                 const Model *model, Nanos now)
{
    char buffer[MAX_TEXT];
    Text line = TEXT_IN(buffer);
    cue_expand(&line, cue, event, model, now);
    if (runner->count == capacity(runner))
        cue_runner_pop(runner);
    runner->queue[(runner->head + runner->count++) % capacity(runner)] = (Event){
        .kind = ENTRY_CUE,
        .t = now,
        .how = cue->kind == CUE_BEFORE ? TRIGGER_BEFORE : TRIGGER_CUE,
        .other = (int32_t)cue->command_kind,
        .extra = first,
        .line = cue->line,
        .text = memory_copy_text(buffer),
    };
}

Nanos cue_runner_due(const CueRunner *runner)
{
    return runner->scenario ? nanos_after(runner->epoch, timetable_due(&runner->timetable)) : NEVER;
}

void cue_runner_fire_timed(CueRunner *runner, const Model *model)
{
    const Nanos due = runner->timetable.due;
    const Cue *cue = timetable_take(&runner->timetable);
    if (cue)
        fire(runner, cue, due == cue->time, NULL, model, nanos_after(runner->epoch, due));
}

static CueMatches find(const CueRunner *runner, CueKind kind, const Event *event,
                       EventOrdinal ordinal, const Model *model)
{
    CueMatches matches = cue_index_find(&runner->index, kind, event, ordinal);
    matches.model = model;
    matches.func = runner->func;
    return matches;
}

static bool fire_matching(CueRunner *runner, CueKind kind, const Event *event, EventOrdinal ordinal,
                          const Model *model)
{
    CueMatches matches = find(runner, kind, event, ordinal, model);
    bool any = false;
    for (const Cue *cue; (cue = cue_matches_next(&matches)); any = true)
        fire(runner, cue, matches.first, event, model, event->t);
    return any;
}

/* Counts a folded event for the cues of this kind that have a `where`, and fires none. */
static void count(CueRunner *runner, CueKind kind, const Event *event, const Model *model)
{
    CueMatches matches = find(runner, kind, event, (EventOrdinal){0}, model);
    matches.counts = true;
    while (runner->narrowed && cue_matches_next(&matches))
        continue;
}

/* After the fold, a goroutine that has finished is gone. */
static void note_function(CueRunner *runner, const Event *event, const Model *model)
{
    const ModelG *g = runner->narrowed && event->g != NO_G ? model_g(model, event->g) : NULL;
    runner->func = g ? g->func : NO_ID;
}

void cue_runner_fire_start(CueRunner *runner, const Model *model)
{
    const Event start = {.t = model->started,
                         .kind = EV_START,
                         .p = NO_ID,
                         .m = NO_ID,
                         .other = model->part_index,
                         .text = model->part};
    fire_matching(runner, CUE_BEFORE, &start, (EventOrdinal){.of_kind = 1}, model);
    fire_matching(runner, CUE_WHEN, &start, (EventOrdinal){.of_kind = 1}, model);
}

static bool is_awaited(const CueRunner *runner, const Event *event)
{
    return runner->scenario && event->kind != EV_START && runner->index.awaited[event->kind];
}

static bool needs_the_face(const Cue *cue)
{
    static const char *const fields[] = {"{face}", "{dropped}", "{outcome}",
                                         "{crit}", "{fumble}",  "{pass}"};
    bool needs = cue->special || cue->conditions;
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        needs = needs || strcasestr(cue->command, fields[i]);
    return needs;
}

/* A roll that the player throws begins with its request, so its `before` cues fire there, as far as
 * they can without the face. At the roll itself they would come between the throw and its result.
 */
static bool fire_before_roll(CueRunner *runner, const Event *event, const Model *model)
{
    const bool requested = event->kind == EV_ASK_ROLL;
    Event roll = *event;
    if (requested) {
        roll.kind = EV_ROLL;
        roll.extra = model_pack_target(model, event->p, event->other);
    }
    const EventOrdinal ordinal = cue_ordinal(CUE_BEFORE, &roll, model);
    const bool foretold = runner->foretold == ordinal.of_kind;
    runner->foretold = ordinal.of_kind;
    CueMatches matches = find(runner, CUE_BEFORE, &roll, ordinal, model);
    bool any = false;
    for (const Cue *cue; (cue = cue_matches_next(&matches));) {
        if (needs_the_face(cue) ? requested : foretold)
            continue;
        fire(runner, cue, matches.first, &roll, model, event->t);
        any = true;
    }
    return any;
}

bool cue_runner_fire_before(CueRunner *runner, const Event *event, const Model *model)
{
    if (event->kind == EV_ASK_ROLL && runner->index.awaited[EV_ROLL] &&
        fire_before_roll(runner, event, model))
        return true;
    if (!is_awaited(runner, event))
        return false;
    note_function(runner, event, model);
    if (runner->announced == model->events + 1)
        return false;
    runner->announced = model->events + 1;
    if (event->kind == EV_ROLL)
        return fire_before_roll(runner, event, model);
    return fire_matching(runner, CUE_BEFORE, event, cue_ordinal(CUE_BEFORE, event, model), model);
}

void cue_runner_fire_after(CueRunner *runner, const Event *event, const Model *model)
{
    timetable_hear(&runner->timetable, event);
    if (is_awaited(runner, event)) {
        count(runner, CUE_BEFORE, event, model);
        fire_matching(runner, CUE_WHEN, event, cue_ordinal(CUE_WHEN, event, model), model);
    }
}

void cue_runner_skip(CueRunner *runner, const Event *entry, Model *model, uint64_t events)
{
    while (cue_runner_due(runner) <= entry->t)
        (void)timetable_take(&runner->timetable);
    timetable_hear(&runner->timetable, entry);
    if (entry_is_event(entry)) {
        note_function(runner, entry, model);
        model_apply(model, entry);
        count(runner, CUE_BEFORE, entry, model);
        count(runner, CUE_WHEN, entry, model);
        runner->announced = 0;
        if (entry->kind == EV_ASK_ROLL)
            runner->foretold = model->fired[EV_ROLL] + 1;
    } else if (entry->how == TRIGGER_BEFORE) {
        runner->announced = events + 1;
    }
}

bool scenario_has_captions(const Scenario *scenario)
{
    for (size_t i = 0; scenario && i < scenario->cue_count; i++)
        if (command_is_caption(scenario->cues[i].command_kind))
            return true;
    return false;
}

static bool is_to_come(const CueRunner *runner, const Cue *cue, const Model *model)
{
    if (cue->kind == CUE_AT || cue->kind == CUE_EVERY)
        return cue_last_due(cue) >= runner->timetable.due;
    return cue->nth == 0 || cue_events_seen(cue, &runner->index, model) < cue->nth;
}

const char *cue_runner_next_caption(const CueRunner *runner, const Model *model)
{
    for (size_t i = 0; i < runner->count; i++) {
        const Event *waiting = &runner->queue[(runner->head + i) % capacity(runner)];
        if (entry_is_caption(waiting))
            return waiting->text;
    }
    for (size_t i = 0; runner->scenario && i < runner->scenario->cue_count; i++) {
        const Cue *cue = &runner->scenario->cues[i];
        if (command_is_caption(cue->command_kind) && is_to_come(runner, cue, model))
            return cue->command;
    }
    return NULL;
}
