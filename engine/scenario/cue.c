#include "engine/scenario/cue.h"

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

/* Finds the first timed cue that comes after the present one. */
static void move_on(Timetable *timetable)
{
    const Timetable done = *timetable;
    *timetable = (Timetable){.scenario = done.scenario, .due = NEVER};
    for (size_t i = 0; done.scenario && i < done.scenario->cue_count; i++) {
        const Nanos next =
            cue_next_due(&done.scenario->cues[i], i > done.cue ? done.due - 1 : done.due);
        if (next < timetable->due) {
            timetable->due = next;
            timetable->cue = i;
        }
    }
}

Timetable timetable_start(const Scenario *scenario)
{
    Timetable timetable = {.scenario = scenario, .due = -1, .cue = SIZE_MAX};
    move_on(&timetable);
    return timetable;
}

Nanos timetable_due(const Timetable *timetable)
{
    return timetable->with_engine ? NEVER : timetable->due;
}

const Cue *timetable_take(Timetable *timetable)
{
    const Cue *cue = &timetable->scenario->cues[timetable->cue];
    timetable->with_engine = cue->for_engine;
    if (cue->for_engine)
        return NULL;
    move_on(timetable);
    return cue;
}

void timetable_hear(Timetable *timetable, const Event *event)
{
    if (timetable->with_engine && event->kind == EV_COMMAND && event->how == ORIGIN_CUE &&
        event->line == timetable->scenario->cues[timetable->cue].line)
        move_on(timetable);
}

uint64_t cue_events_seen(const Cue *cue, const Model *model)
{
    if (cue->special)
        return cue->special == ROLL_CRIT ? model->totals.dice.crits : model->totals.dice.fumbles;
    return model->fired[cue->event];
}

bool cue_matches(const Cue *cue, const Event *event, uint64_t nth)
{
    return (cue->kind == CUE_WHEN || cue->kind == CUE_BEFORE) && event->kind == cue->event &&
           event_fires_cues(event) && (!cue->special || roll_special(event) & cue->special) &&
           (cue->nth == 0 || cue->nth == nth);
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
