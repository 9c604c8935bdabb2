#include "app/headless.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "app/cli/interrupt.h"
#include "app/cli/record_option.h"
#include "app/commands/subcommand.h"
#include "app/output/captions.h"
#include "app/output/sink.h"
#include "app/source/run_description.h"
#include "engine/engine.h"
#include "engine/report/sentence.h"

enum { EVENTS_BETWEEN_CHECKS = 1024 };

/* One part of one scenario, being played. */
typedef struct {
    const Scenario *scenario;
    Engine *engine;
    Sink *sink;
    const Model *model;
    Captions captions;
    bool begun; /* the sink has had the START, the names and the opening settings */
    bool over;
    bool broken; /* an invariant */
    /* Lockstep: how far the engine may run before we look at the signals again. */
    Nanos horizon, stride, wall_at_stride;
} Act;

static bool must_stop(const Act *act)
{
    return act->begun && (interrupt_came() || act->captions.quit || sink_error(act->sink) != 0);
}

static void report(const Act *act, const char *file, uint32_t line, const char *kind,
                   const char *message)
{
    Problem problem;
    problem_set(&problem, "%s%s", kind, message);
    problem_at(&problem, file, line);
    sink_flush(act->sink);
    problem_print(&problem, stderr);
}

static void fire_cues_until(Act *act, Nanos t)
{
    while (act->captions.due <= t && act->captions.due != NEVER && !must_stop(act)) {
        captions_fire_due(&act->captions);
    }
}

/* A timed cue comes ahead of the events of its instant, as on the screen. `start` cues wait for the
 * names and the settings, so that their figures have values. */
static void take_event(Act *act, const Event *event)
{
    if (!act->begun && !event_opens_run(event)) {
        const Event start = {.t = act->model->started,
                             .kind = EV_START,
                             .p = NO_ID,
                             .m = NO_ID,
                             .other = act->model->part_index,
                             .text = act->model->part};
        act->begun = true;
        captions_fire(&act->captions, CUE_BEFORE, &start);
        captions_fire(&act->captions, CUE_WHEN, &start);
    }
    if (act->begun) {
        fire_cues_until(act, event->t);
        captions_fire(&act->captions, CUE_BEFORE, event);
    }
    if (must_stop(act)) {
        return;
    }
    act->broken = !sink_event(act->sink, event);
    act->over = act->broken || event->kind == EV_END;
    if (act->broken || event->kind == EV_START) {
        return;
    }
    if (event->kind == EV_COMMAND && event->extra == ANSWER_REFUSED) {
        report(act, event->line ? act->scenario->file : "--do", event->line,
               "warning: ", event->text);
    }
    captions_fire(&act->captions, CUE_WHEN, event);
}

/* Takes an event that concerns no one but the sink, which is nearly every one of a long run. */
static bool take_plain_event(void *context, const Event *event)
{
    Act *act = context;
    const uint64_t special =
        act->captions.watched | UINT64_C(1) << EV_END | UINT64_C(1) << EV_COMMAND;
    if (special >> event->kind & 1 || event->t >= act->captions.due) {
        return false;
    }
    act->over = act->broken = !sink_event(act->sink, event);
    return !act->over;
}

/* Ends a run that the engine would have gone on with. */
static void cut_short(Act *act, Ending ending, Nanos t, const char *why)
{
    const Event end = {.t = nanos_max(t, act->model->now),
                       .kind = EV_END,
                       .how = (uint8_t)ending,
                       .p = NO_ID,
                       .m = NO_ID,
                       .other = NO_ID,
                       .text = why,
                       .count = (uint32_t)strlen(why)};
    act->broken = !sink_event(act->sink, &end);
    act->over = true;
}

/* An hour of engine time may pass in a sleep, and a second may take minutes to work through, so the
 * stride follows the wall time that the last one took. */
static void advance_horizon(Act *act)
{
    const Nanos wall = nanos_wall();
    const bool quick = wall - act->wall_at_stride < 10 * MILLISECOND;
    act->stride = quick ? nanos_after(act->stride, act->stride) : act->stride / 2 + 1;
    act->wall_at_stride = wall;
    act->horizon = nanos_after(act->horizon, act->stride);
}

static void wait_for_event(Act *act)
{
    if (act->scenario->settings.clock == CLOCK_LIVE) {
        fire_cues_until(act, act->begun ? engine_now(act->engine) - 1 : -1);
        sink_flush(act->sink);
        engine_idle(act->engine);
    } else if (act->horizon == NEVER) {
        cut_short(act, END_LIMIT, act->model->now, "nothing more can happen without a command");
    } else {
        fire_cues_until(act, act->horizon - 1);
        advance_horizon(act);
    }
}

static bool was_set(const Options *options, const char *key)
{
    for (size_t i = 0; i < options->sets.count; i++) {
        const char *set = options->sets.items[i];
        if (strncasecmp(set, key, strlen(key)) == 0 && strchr("= ", set[strlen(key)])) {
            return true;
        }
    }
    return false;
}

static void play(Act *act, const Options *options, Nanos epoch)
{
    const Settings *settings = &act->scenario->settings;
    const EngineOptions engine_options = {
        .settings = *settings, .epoch = epoch, .duration = options->duration, .unattended = true};
    act->engine = engine_start(act->scenario, &engine_options);
    if (settings->clock == CLOCK_LIVE) {
        engine_set_speed(act->engine, was_set(options, "speed") ? settings->speed : SECOND);
    }
    while (!act->over && !must_stop(act)) {
        const Event *event = engine_peek(act->engine, act->horizon);
        if (event) {
            take_event(act, event);
            engine_pop(act->engine);
        } else {
            wait_for_event(act);
        }
        if (act->begun && !act->over && !must_stop(act)) {
            engine_drain(act->engine, EVENTS_BETWEEN_CHECKS, take_plain_event, act);
        }
    }
    if (!act->over) {
        const Nanos now = settings->clock == CLOCK_LIVE ? engine_now(act->engine) : 0;
        cut_short(act, END_QUIT, act->captions.quit ? act->captions.quit_at : now, "");
    }
    engine_stop(act->engine);
}

/* The line to blame for a deadlock is where the longest-lived goroutine, usually main, waits. */
static uint32_t line_to_blame(const Model *model)
{
    const ModelG *oldest = NULL;
    for (size_t slot = 1; model->ending == END_DEADLOCK && slot < model->g_capacity; slot++) {
        const ModelG *g = &model->gs[slot];
        oldest = g->place == G_WAITING && (!oldest || g->id < oldest->id) ? g : oldest;
    }
    return model->end_line == 0 && oldest ? oldest->line : model->end_line;
}

static Status judge(const Act *act)
{
    const Model *model = act->model;
    if (act->broken) {
        report(act, "", 0, "bug: the scheduler broke an invariant at ", model->violation);
        return STATUS_FAILED;
    }
    if (model->ending == END_DEADLOCK || model->ending == END_LIMIT || model->ending == END_PANIC) {
        char buffer[MAX_TEXT];
        Text text = TEXT_IN(buffer);
        sentence_ending(&text, model);
        report(act, act->scenario->file, line_to_blame(model), "", buffer);
        return STATUS_FAILED;
    }
    return STATUS_FINE;
}

/* Someone who tries several seeds and gets one result should not think that the seed is broken. */
static void remark_on_seed(const Act *act, const Options *options)
{
    if (options->format == FORMAT_TEXT && was_set(options, "seed") && !act->scenario->random &&
        act->model->totals.dice.rolls == 0 && act->scenario->part_count == 0) {
        report(act, act->scenario->file, 0, "note: ",
               "no duration is a range such as 8ms..12ms and no die was rolled, so the seed only "
               "orders victims and breaks ties");
    }
}

static void record_act(Tape *tape, const Source *source, Nanos epoch)
{
    if (tape) {
        char *description = act_describe(source);
        tape_add(tape, &(Event){.kind = ENTRY_RUN, .t = epoch, .text = description});
        free(description);
    }
}

/* A part that fails does not stop the next: a lesson may show the problem first. */
static Status play_all(const Playlist *playlist, const Options *options, Sink *sink)
{
    Status status = STATUS_FINE;
    Nanos epoch = 0;
    for (size_t i = 0; i < playlist->count; i++) {
        const Scenario *scenario = playlist->acts[i];
        if (scenario->part == 0 || options->part) {
            sink_conclude(sink);
        }
        record_act(sink_tape(sink),
                   &(Source){.scenario = scenario,
                             .act = i,
                             .acts = playlist->count,
                             .duration = options->duration},
                   epoch);
        Act act = {.scenario = scenario,
                   .sink = sink,
                   .model = sink_model(sink),
                   .captions = captions_start(scenario, sink, epoch),
                   .horizon = nanos_after(epoch, MILLISECOND),
                   .stride = MILLISECOND};
        play(&act, options, epoch);
        timetable_free(&act.captions.timetable);
        remark_on_seed(&act, options);
        status = judge(&act) == STATUS_FINE ? status : STATUS_FAILED;
        if (act.broken || must_stop(&act)) {
            break;
        }
        epoch = act.model->now;
    }
    return status;
}

Status headless_run(Playlist *playlist, const Options *options)
{
    Recorder *recorder = NULL;
    Problem problem;
    if (!record_option_open(options, &recorder, &problem)) {
        playlist_free(playlist);
        return subcommand_refuse(&problem);
    }
    interrupt_catch();
    Sink *sink = sink_open(stdout, options->format, options->ascii);
    sink_record(sink, recorder);
    const Status status = record_option_close(recorder, play_all(playlist, options, sink));
    const int error = sink_close(sink);
    interrupt_tell_write_error(error);
    interrupt_release();
    playlist_free(playlist);
    return error == 0 ? status : STATUS_FAILED;
}
