#include "app/player/script.h"

static bool is_timed(const Cue *cue)
{
    return cue->kind == CUE_AT || cue->kind == CUE_EVERY;
}

void script_start(Script *script, const Scenario *scenario, Nanos epoch)
{
    script->scenario = scenario;
    script->epoch = epoch;
    script->kinds = 0;
    script->announced = 0;
    script->count = 0;
    for (size_t i = 0; scenario && i < scenario->cue_count; i++)
        if (!scenario->cues[i].for_engine && !is_timed(&scenario->cues[i]))
            script->kinds |= UINT64_C(1) << scenario->cues[i].event;
    timetable_free(&script->timetable);
    script->timetable = timetable_start(scenario);
}

/* In a flood the latest lines matter most, so the oldest make room. */
static ScriptLine *add_line(Script *script, const Cue *cue, bool first)
{
    if (script->count == MOST_WAITING_LINES)
        script_pop(script);
    ScriptLine *line = &script->waiting[(script->head + script->count++) % MOST_WAITING_LINES];
    line->cue = cue;
    line->first = first;
    return line;
}

static void fire(Script *script, const Cue *cue, bool first, const Event *event, const Model *model,
                 Nanos now)
{
    ScriptLine *line = add_line(script, cue, first);
    Text text = TEXT_IN(line->command);
    cue_expand(&text, cue, event, model, now);
}

Nanos script_next_due(const Script *script)
{
    return nanos_after(script->epoch, timetable_due(&script->timetable));
}

void script_fire_timed(Script *script, const Model *model)
{
    const Nanos due = script->timetable.due;
    const Cue *cue = timetable_take(&script->timetable);
    if (cue)
        fire(script, cue, due == cue->time, NULL, model, nanos_after(script->epoch, due));
}

static bool fire_matching(Script *script, CueKind kind, const Event *event, const Model *model)
{
    if (!(script->kinds >> event->kind & 1) || !event_fires_cues(event))
        return false;
    bool any = false;
    for (size_t i = 0; i < script->scenario->cue_count; i++) {
        const Cue *cue = &script->scenario->cues[i];
        if (cue->kind != kind || cue->for_engine)
            continue;
        const uint64_t nth = cue_events_seen(cue, model) + (kind == CUE_BEFORE);
        if (cue_matches(cue, event, nth)) {
            fire(script, cue, cue->nth != 0 || nth == 1, event, model, event->t);
            any = true;
        }
    }
    return any;
}

bool script_fire_before(Script *script, const Event *event, const Model *model)
{
    if (script->announced == model->events + 1)
        return false;
    script->announced = model->events + 1;
    return fire_matching(script, CUE_BEFORE, event, model);
}

void script_fire_after(Script *script, const Event *event, const Model *model)
{
    timetable_hear(&script->timetable, event);
    fire_matching(script, CUE_WHEN, event, model);
}

void script_recall(Script *script, const Cue *cue, bool first, const char *command)
{
    text_copy(add_line(script, cue, first)->command, MAX_TEXT, command);
}

void script_skip(Script *script, const Event *entry)
{
    while (script_next_due(script) <= entry->t)
        (void)timetable_take(&script->timetable);
    timetable_hear(&script->timetable, entry);
}

const ScriptLine *script_peek(const Script *script)
{
    return script->count > 0 ? &script->waiting[script->head] : NULL;
}

void script_pop(Script *script)
{
    script->head = (script->head + 1) % MOST_WAITING_LINES;
    script->count--;
}

static bool is_caption(const Cue *cue)
{
    return cue->command_kind == COMMAND_SAY || cue->command_kind == COMMAND_ASK;
}

bool script_has_captions(const Scenario *scenario)
{
    for (size_t i = 0; scenario && i < scenario->cue_count; i++)
        if (is_caption(&scenario->cues[i]))
            return true;
    return false;
}

bool script_has_captions_ahead(const Script *script, const Model *model)
{
    for (size_t i = 0; script->scenario && i < script->scenario->cue_count; i++) {
        const Cue *cue = &script->scenario->cues[i];
        if (!is_caption(cue))
            continue;
        if (is_timed(cue) ? cue_last_due(cue) >= script->timetable.due
                          : cue->nth == 0 || cue_events_seen(cue, model) < cue->nth)
            return true;
    }
    return script->count > 0;
}
