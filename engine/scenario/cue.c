#include "engine/scenario/cue.h"

#include "engine/model/figures.h"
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

bool cue_matches(const Cue *cue, const Event *event, uint64_t nth)
{
    return (cue->kind == CUE_WHEN || cue->kind == CUE_BEFORE) && event->kind == cue->event &&
           event_fires_cues(event) && (cue->nth == 0 || cue->nth == nth);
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
