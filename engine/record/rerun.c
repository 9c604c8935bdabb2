#include "engine/record/rerun.h"

#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"
#include "engine/record/reader.h"

/* What the tape says of how the run was started and disturbed. */
typedef struct {
    EngineOptions options;
    PastCommand *commands;
    char **lines;
    size_t count, command_capacity, line_capacity;
} Plan;

/* A place between two turns, where every command delivered has been answered. */
typedef struct {
    Spot at;
    uint64_t events;
    size_t commands;
} Rest;

static bool is_typed(const Event *entry)
{
    return entry->kind == EV_COMMAND && entry->how == ORIGIN_TYPED;
}

/* The tape has a refused command's reason and not its line. Any line that is refused will do: all
 * that it did was to stop the threads for a moment. */
static void plan_command(Plan *plan, const Event *answer, Nanos delivered)
{
    plan->commands = memory_reserve(plan->commands, &plan->command_capacity, plan->count + 1,
                                    sizeof(PastCommand));
    plan->lines =
        memory_reserve(plan->lines, &plan->line_capacity, plan->count + 1, sizeof(char *));
    char *line = plan->lines[plan->count] =
        memory_copy_text(answer->extra != ANSWER_DONE ? "?" : answer->text);
    plan->commands[plan->count++] = (PastCommand){(uint64_t)answer->value, delivered, line};
}

static void read_plan(Plan *plan, Reader *reader)
{
    bool started = false;
    for (const Event *entry; (entry = reader_peek(reader)); reader_pop(reader)) {
        if (entry->kind == EV_START && started)
            break;
        if (entry->kind == EV_START) {
            started = true;
            plan->options.epoch = entry->t;
        } else if (entry->kind == EV_SET && entry->how == SET_OPENING && entry->other >= 0 &&
                   entry->other < SETTING_COUNT &&
                   setting_allows((SettingId)entry->other, entry->value)) {
            settings_put(&plan->options.settings, (SettingId)entry->other, entry->value);
        } else if (is_typed(entry)) {
            plan_command(plan, entry, entry->t);
        }
    }
    plan->options.past = plan->commands;
    plan->options.past_count = plan->count;
}

static bool are_alike(const Event *a, const Event *b)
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

/* Runs the engine beside the tape until `limit`, and leaves in *rest the last rest that it passed.
 * Returns how many events that took, or 0 if one differed. */
static uint64_t follow(Engine *engine, const Rerun *rerun, const Plan *plan, uint64_t limit,
                       Rest *rest, Problem *problem)
{
    Reader reader = {0};
    Rest here = {{0, 0}, 0, 0};
    reader_start(&reader, rerun->tape, rerun->tip, rerun->start);
    for (const Event *entry; (entry = reader_peek(&reader)) && reader.position < limit;) {
        if (entry_is_event(entry)) {
            const Event *event = engine_peek(engine, entry->t);
            if (!event || !are_alike(event, entry)) {
                problem_set(problem,
                            "cannot fork: run again, this goes another way at %s; perhaps another "
                            "version of gmpscope recorded it",
                            nanos_stamp(entry->t - plan->options.epoch).text);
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
        if (engine_is_between_turns(engine, &turn) && (here.commands >= plan->options.past_count ||
                                                       plan->commands[here.commands].turn >= turn))
            *rest = here;
    }
    reader_free(&reader);
    return here.events;
}

/* The first pass finds the rest, and may overshoot it; a second then stops there. */
static Engine *run_to_rest(const Rerun *rerun, Plan *plan, Rest *rest, Problem *problem)
{
    Engine *engine = engine_start(rerun->scenario, &plan->options);
    uint64_t events = follow(engine, rerun, plan, rerun->goal.position, rest, problem);
    if (events > 0 && rest->events == 0) { /* the opening turn is the least that a run can be */
        problem_set(problem, "nothing has happened yet to fork from; try `restart`");
    } else if (events > 0 && (events > rest->events || rest->commands < plan->count)) {
        engine_stop(engine);
        plan->options.past_count = rest->commands;
        engine = engine_start(rerun->scenario, &plan->options);
        events = follow(engine, rerun, plan, rest->at.position, rest, problem);
    }
    if (events > 0 && rest->events > 0)
        return engine;
    engine_stop(engine);
    return NULL;
}

Engine *rerun_engine(const Rerun *rerun, Spot *reached, Problem *problem)
{
    Plan plan = {.options = {.settings = rerun->scenario->settings, .duration = rerun->duration}};
    Reader reader = {0};
    Rest rest = {{0, 0}, 0, 0};
    Engine *engine = NULL;
    problem_set(problem, "cannot fork: the start of this run has left the history");
    if (reader_start(&reader, rerun->tape, rerun->tip, rerun->start)) {
        read_plan(&plan, &reader);
        if (plan.options.settings.clock != CLOCK_LOCKSTEP)
            problem_set(problem, "only a lockstep run can fork: live threads never race the same "
                                 "way twice. Start it with --lockstep");
        else if (settings_check(&plan.options.settings, problem))
            engine = run_to_rest(rerun, &plan, &rest, problem);
    }
    reader_free(&reader);
    for (size_t i = 0; i < plan.count; i++)
        free(plan.lines[i]);
    free(plan.lines);
    free(plan.commands);
    *reached = rest.at;
    return engine;
}
