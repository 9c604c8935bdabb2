#include "app/source/source.h"

#include <stdlib.h>
#include <string.h>

#include "app/source/run_description.h"
#include "engine/base/memory.h"

enum { EVENTS_IN_A_DRAIN = 1024, CUES_IN_A_PEEK = 4000, STEPPING = -1 };

void *source_new(size_t size, const SourceCalls *calls)
{
    Source *source = memory_alloc(1, size);
    *source = (Source){.calls = calls, .runs = 1, .model = model_new(MODEL_FULL), .opening = true};
    return source;
}

void source_free(Source *source)
{
    if (!source)
        return;
    cue_runner_start(&source->cues, NULL, 0);
    source->calls->free(source);
    model_free(source->model);
    free(source);
}

Nanos source_time(Source *source, Nanos otherwise)
{
    return source->calls->now ? source->calls->now(source) : otherwise;
}

const Event *source_cue(Source *source)
{
    return source_is_history(source) ? source->calls->cue(source) : cue_runner_peek(&source->cues);
}

static bool was_ended(const Source *source)
{
    return source->end.kind == EV_END;
}

/* A timed cue comes ahead of the events of its instant, and a `before` just ahead of its own. */
const Event *source_peek(Source *source, Nanos until)
{
    CueRunner *cues = &source->cues;
    for (int32_t fired = 0; fired < CUES_IN_A_PEEK; fired++) {
        if (cues->count > 0 && !source->cues_wait)
            return cue_runner_peek(cues);
        const Nanos due = source->model->ended || source->opening ? NEVER : cue_runner_due(cues);
        const Event *entry =
            was_ended(source) ? NULL : source->calls->peek(source, nanos_min(until, due));
        if (was_ended(source))
            return source->end_taken ? NULL : &source->end;

        if (entry && source->opening && entry_is_event(entry) && !event_opens_run(entry)) {
            source->opening = false;
            cue_runner_fire_start(cues, source->model);
        } else if (due <= until && due != NEVER &&
                   (entry ? entry->t : source_time(source, due)) >= due) {
            source->now = nanos_max(source->now, due);
            cue_runner_fire_timed(cues, source->model);
        } else if (!entry || (entry->t > until && !source->opening)) {
            return NULL;
        } else {
            source->now = nanos_max(source->now, entry->t);
            if (!cue_runner_fire_before(cues, entry, source->model))
                return entry;
        }
    }
    return NULL;
}

static bool is_recorded(const Source *source)
{
    return source->tape && !source_is_history(source);
}

static void record(Source *source, const Event *event)
{
    if (event->kind == EV_START) {
        char *description = run_describe(source);
        tape_add(source->tape, &(Event){.kind = ENTRY_RUN, .t = event->t, .text = description});
        free(description);
    }
    tape_add_event(source->tape, event, source->model);
}

bool source_fold(Source *source, const Event *entry)
{
    if (!entry_is_event(entry))
        return true;
    if (entry->kind == EV_START && !source->without_cues && source->scenario &&
        source->scenario->quotes_sync)
        source->model->detail = MODEL_FULL;
    const bool sound = model_apply(source->model, entry);
    if (is_recorded(source))
        record(source, entry);
    if (entry->kind == EV_START) {
        const bool has_cues = !source->without_cues && !source_is_history(source);
        source->opening = true;
        cue_runner_start(&source->cues, has_cues ? source->scenario : NULL, entry->t);
    }
    if (entry->kind == EV_COMMAND && entry->how == ORIGIN_TYPED && source->unanswered > 0)
        source->unanswered--;
    cue_runner_fire_after(&source->cues, entry, source->model);
    return sound;
}

void source_pop(Source *source)
{
    if (was_ended(source))
        source->end_taken = true;
    else
        source->calls->pop(source);
}

/* Timed cues fire one by one, as the run goes on. A note cannot wait for that: it belongs to the
 * caption before it, which holds the run up. */
static void pop_cue(Source *source)
{
    CueRunner *cues = &source->cues;
    cue_runner_pop(cues);
    if (cues->count == 0 && cue_runner_due(cues) <= source->now &&
        timetable_peek(&cues->timetable)->command_kind == COMMAND_NOTE)
        cue_runner_fire_timed(cues, source->model);
}

Event source_take_cue(Source *source, char line[MAX_TEXT])
{
    Event cue = *source_cue(source);
    text_copy(line, MAX_TEXT, cue.text);
    cue.text = line;
    cue.t = nanos_max(cue.t, source->now);
    if (source_is_history(source))
        source->calls->pop(source);
    else
        pop_cue(source);
    if (is_recorded(source))
        tape_add(
            source->tape,
            &(Event){
                .kind = ENTRY_CUE, .t = cue.t, .how = cue.how, .extra = cue.extra, .text = line});
    return cue;
}

typedef struct {
    Model *model;
    Nanos due;
    bool special[EV_KIND_COUNT];
} Drain;

static bool fold_if_plain(void *context, const Event *event)
{
    Drain *drain = context;
    return !drain->special[event->kind] && event->t < drain->due &&
           model_apply(drain->model, event);
}

void source_drain(Source *source, const bool wanted[EV_KIND_COUNT])
{
    if (!source->calls->drain || source->tape || source->opening || source->model->ended ||
        source->cues.count > 0 || was_ended(source))
        return;
    Drain drain = {source->model, cue_runner_due(&source->cues), {0}};
    for (size_t kind = 0; kind < EV_KIND_COUNT; kind++)
        drain.special[kind] = wanted[kind] | source->cues.index.awaited[kind];
    drain.special[EV_END] = drain.special[EV_COMMAND] = true;
    source->calls->drain(source, EVENTS_IN_A_DRAIN, fold_if_plain, &drain);
    source->now = nanos_max(source->now, source->model->now);
}

bool source_is_over(Source *source)
{
    if (was_ended(source))
        return source->end_taken;
    if (source->calls->is_over)
        return source->calls->is_over(source);
    return source->model->ended && !source->opening && source->cues.count == 0;
}

void source_start(Source *source, size_t run)
{
    cue_runner_start(&source->cues, NULL, 0);
    source->calls->start(source, run);
    source->opening = true;
    source->unanswered = 0;
    source->speed = 0;
    source->end = (Event){0};
}

void source_set_speed(Source *source, Speed speed)
{
    if (source->timing == TIME_OWN && speed != source->speed)
        source->calls->set_speed(source, speed);
    source->speed = speed;
}

void source_step(Source *source, Speed speed)
{
    if (source->timing == TIME_OWN)
        source->calls->step(source, speed);
    source->speed = STEPPING;
}

void source_command(Source *source, const Command *command, const char *line)
{
    source->unanswered++;
    source->calls->command(source, command, line);
}

Event source_end_event(Ending ending, Nanos t, const char *why)
{
    return (Event){.t = t,
                   .kind = EV_END,
                   .how = (uint8_t)ending,
                   .p = NO_ID,
                   .m = NO_ID,
                   .other = NO_ID,
                   .text = why,
                   .count = (uint32_t)strlen(why)};
}

void source_end(Source *source, Ending ending, Nanos t, const char *why)
{
    if (was_ended(source))
        return;
    cue_runner_start(&source->cues, NULL, 0);
    source->now = nanos_max(source->now, t);
    source->end = source_end_event(ending, nanos_max(t, source->model->now), why);
    source->end_taken = source->model->ended;
}

void source_stop(Source *source, Ending ending, const char *why)
{
    if (source->calls->stop)
        source->calls->stop(source, ending);
    else
        source_end(source, ending,
                   source->timing == TIME_OWN ? source_time(source, 0) : source->now, why);
}
