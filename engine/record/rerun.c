#include "engine/record/rerun.h"

#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"
#include "engine/record/reader.h"

/* The run's opening settings and typed commands, from the tape. */
typedef struct {
    EngineOptions options;
    PastCommand *commands;
    char **lines;
    size_t count, command_capacity, line_capacity;
} RunInputs;

/* A place between two turns, where every command delivered has been answered. */
typedef struct {
    Spot at;
    uint64_t events;
    size_t commands;
} TurnBoundary;

static bool is_typed(const Event *entry)
{
    return entry->kind == EV_COMMAND && entry->how == ORIGIN_TYPED;
}

/* The tape has a refused command's reason and not its line. Any line that is refused will do: all
 * that it did was to stop the threads for a moment. */
static void add_command(RunInputs *inputs, const Event *answer, Nanos delivered)
{
    inputs->commands = memory_reserve(inputs->commands, &inputs->command_capacity,
                                      inputs->count + 1, sizeof(PastCommand));
    inputs->lines =
        memory_reserve(inputs->lines, &inputs->line_capacity, inputs->count + 1, sizeof(char *));
    char *line = inputs->lines[inputs->count] =
        memory_copy_text(answer->extra != ANSWER_DONE ? "?" : answer->text);
    inputs->commands[inputs->count++] = (PastCommand){(uint64_t)answer->value, delivered, line};
}

static void read_inputs(RunInputs *inputs, Reader *reader)
{
    bool started = false;
    for (const Event *entry; (entry = reader_peek(reader)); reader_pop(reader)) {
        if (entry->kind == EV_START && started)
            break;
        if (entry->kind == EV_START) {
            started = true;
            inputs->options.epoch = entry->t;
        } else if (entry->kind == EV_SET && entry->how == SET_OPENING && entry->other >= 0 &&
                   entry->other < SETTING_COUNT &&
                   setting_allows((SettingId)entry->other, entry->value)) {
            settings_put(&inputs->options.settings, (SettingId)entry->other, entry->value);
        } else if (is_typed(entry)) {
            add_command(inputs, entry, entry->t);
        }
    }
    inputs->options.past = inputs->commands;
    inputs->options.past_count = inputs->count;
}

static bool are_equal(const Event *a, const Event *b)
{
    if (a->kind != b->kind || a->t != b->t || a->value != b->value || a->g != b->g ||
        a->other != b->other || a->extra != b->extra || a->line != b->line || a->p != b->p ||
        a->m != b->m || a->how != b->how)
        return false;
    if (event_payload(a->kind) == PAYLOAD_GS)
        return a->count == b->count &&
               (a->count == 0 || memcmp(a->gs, b->gs, a->count * sizeof(GId)) == 0);
    return event_payload(a->kind) != PAYLOAD_TEXT || (is_typed(a) && a->extra != ANSWER_DONE) ||
           strcmp(a->text ? a->text : "", b->text) == 0;
}

/* Whether gmpscope 0.1.0 would have left it out: it had no CHAN, no MUTEX and fewer settings. */
static bool is_newer_bookkeeping(const Event *event)
{
    return event->kind == EV_CHAN || event->kind == EV_MUTEX ||
           (event->kind == EV_SET && event->how == SET_OPENING &&
            !setting_is_original((SettingId)event->other));
}

/* The engine's event to compare with the entry. Those that an older tape lacks are passed over. */
static const Event *peek_counterpart(Engine *engine, const Event *entry)
{
    const Event *event = engine_peek(engine, entry->t);
    while (event && is_newer_bookkeeping(event) && !are_equal(event, entry)) {
        engine_pop(engine);
        event = engine_peek(engine, entry->t);
    }
    return event;
}

/* Runs the engine beside the tape until `limit`, and leaves in *boundary the last boundary that it
 * passed. Returns how many events that took, or 0 if one differed. */
static uint64_t run_and_compare(Engine *engine, const Rerun *rerun, const RunInputs *inputs,
                                uint64_t limit, TurnBoundary *boundary, Problem *problem)
{
    Reader reader = {0};
    TurnBoundary here = {{0, 0}, 0, 0};
    reader_start(&reader, rerun->tape, rerun->tip, rerun->start);
    for (const Event *entry; (entry = reader_peek(&reader)) && reader.position < limit;) {
        if (entry_is_event(entry)) {
            const Event *event = peek_counterpart(engine, entry);
            if (!event || !are_equal(event, entry)) {
                problem_set(problem,
                            "cannot fork here: the version that recorded this run scheduled it "
                            "another way at %s; fork before that",
                            nanos_stamp(entry->t - inputs->options.epoch).text);
                here.events = 0;
                break;
            }
            engine_pop(engine);
            here.events++;
            here.commands += is_typed(entry);
        }
        reader_pop(&reader);
        here.at = (Spot){reader.position, nanos_max(here.at.t, entry->t)};
        uint64_t turn = 0;
        if (engine_is_between_turns(engine, &turn) &&
            (here.commands >= inputs->options.past_count ||
             inputs->commands[here.commands].turn >= turn))
            *boundary = here;
    }
    reader_free(&reader);
    return here.events;
}

/* The first pass finds the boundary, and may overshoot it; a second then stops there. */
static Engine *run_to_boundary(const Rerun *rerun, RunInputs *inputs, TurnBoundary *boundary,
                               Problem *problem)
{
    Engine *engine = engine_start(rerun->scenario, &inputs->options);
    uint64_t events =
        run_and_compare(engine, rerun, inputs, rerun->goal.position, boundary, problem);
    if (events > 0 && boundary->events == 0) { /* the goal is within the opening turn */
        problem_set(problem, "nothing has happened yet to fork from; try `restart`");
    } else if (events > 0 && (events > boundary->events || boundary->commands < inputs->count)) {
        engine_stop(engine);
        inputs->options.past_count = boundary->commands;
        engine = engine_start(rerun->scenario, &inputs->options);
        events = run_and_compare(engine, rerun, inputs, boundary->at.position, boundary, problem);
    }
    if (events > 0 && boundary->events > 0)
        return engine;
    engine_stop(engine);
    return NULL;
}

Engine *rerun_engine(const Rerun *rerun, Spot *reached, Problem *problem)
{
    RunInputs inputs = {
        .options = {.settings = rerun->scenario->settings, .duration = rerun->duration}};
    Reader reader = {0};
    TurnBoundary boundary = {{0, 0}, 0, 0};
    Engine *engine = NULL;
    problem_set(problem, "cannot fork: the start of this run has left the history");
    if (reader_start(&reader, rerun->tape, rerun->tip, rerun->start)) {
        read_inputs(&inputs, &reader);
        if (inputs.options.settings.clock != CLOCK_LOCKSTEP)
            problem_set(problem, "only a lockstep run can fork: live threads never race the same "
                                 "way twice. Start it with --lockstep");
        else if (settings_check(&inputs.options.settings, problem))
            engine = run_to_boundary(rerun, &inputs, &boundary, problem);
    }
    reader_free(&reader);
    for (size_t i = 0; i < inputs.count; i++)
        free(inputs.lines[i]);
    free(inputs.lines);
    free(inputs.commands);
    *reached = boundary.at;
    return engine;
}
