#include "tests/soak/trial.h"

#include <stdarg.h>
#include <string.h>

#include "engine/base/fatal.h"
#include "engine/report/fields.h"
#include "tests/soak/generate.h"
#include "tests/soak/inspect.h"

enum {
    MOST_TYPED = 256,
    TYPED_BYTES = 48,
    EVENTS_IF_UNFINISHED = 1500, /* after which a run that need not finish is stopped */
    MOST_EVENTS = 5000000,       /* after which one that must finish is taken never to end */
};
static const Nanos DURATION_IF_UNFINISHED = 40 * MILLISECOND;
static const Nanos LONGEST_BLOCK = 15 * MILLISECOND;
static const Nanos LONGEST_WALL_WAIT = 30 * SECOND;

/* The commands of a run, as EngineOptions.past wants them. */
typedef struct {
    PastCommand commands[MOST_TYPED];
    char lines[MOST_TYPED][TYPED_BYTES];
    size_t typed, answered;
} Keyboard;

typedef struct {
    const TrialOptions *options;
    Verdict *verdict;
    const Plan *plan;
    const Scenario *scenario;
    EngineOptions engine_options;
    Random random;
    Keyboard *keyboard;
    uint32_t commands_left; /* how many random commands the reader has yet to type */

    Engine *engine;
    Model *model;
    Inspection inspection;
    uint64_t digest; /* of every event */
    uint64_t prints, children;
    GId mutex_holder;
} Trial;

static void fault(Trial *trial, const char *format, ...) PRINTF_LIKE(2, 3);
static void fault(Trial *trial, const char *format, ...)
{
    if (trial->verdict->fault[0] != '\0')
        return;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(trial->verdict->fault, sizeof trial->verdict->fault, format, arguments);
    va_end(arguments);
}

static bool chance(Trial *trial, uint32_t one_in)
{
    return random_below(&trial->random, one_in) == 0;
}

static void log_event(FILE *log, const Event *event, const Model *model)
{
    Field fields[MAX_FIELDS];
    const size_t count = event_fields(event, model, fields);
    fprintf(log, "%12lld %-9s", (long long)event->t, event_name(event->kind));
    for (const Field *field = fields; field < fields + count; field++) {
        if (field->type == FIELD_WORD)
            fprintf(log, " %s=%s", field->name, field->word);
        else if (field->type != FIELD_NONE && field->type != FIELD_GS)
            fprintf(log, " %s=%lld", field->name, (long long)field->number);
        for (uint32_t i = 0; field->type == FIELD_GS && i < event->count; i++)
            fprintf(log, " G%u", event->gs[i]);
    }
    fputc('\n', log);
}

static void check_mutex(Trial *trial, const Event *print)
{
    const bool enters = print->text[0] == '[';
    if (!enters && print->text[0] != ']')
        return;
    if (trial->mutex_holder != (enters ? NO_G : print->g))
        fault(trial, "G%u and G%u hold the mutex at once", print->g, trial->mutex_holder);
    trial->mutex_holder = enters ? print->g : NO_G;
}

static void take(Trial *trial, const Event *event)
{
    if (trial->options->log)
        log_event(trial->options->log, event, trial->model);
    if (!model_apply(trial->model, event))
        fault(trial, "%s", trial->model->violation);
    trial->digest =
        random_mix(trial->digest + (uint64_t)event->t,
                   (uint64_t)event->g << 32 | (uint32_t)event->kind << 16 | (uint16_t)event->m);
    trial->children += event->kind == EV_SPAWN && event->value != NO_G;
    trial->prints += event->kind == EV_PRINT;
    if (event->kind == EV_PRINT && trial->plan->must_finish)
        check_mutex(trial, event);
    if (event->kind == EV_SET)
        trial->inspection.rules_since = event->t;

    Keyboard *keyboard = trial->keyboard;
    if (event->kind == EV_COMMAND && event->how == ORIGIN_TYPED &&
        keyboard->answered < keyboard->typed) {
        const size_t i = keyboard->answered++;
        keyboard->commands[i] = (PastCommand){(uint64_t)event->value, event->t, keyboard->lines[i]};
    }
    engine_pop(trial->engine);
}

/* When its list is half full, it turns `dice manual` off, so that no more rolls need typing. */
static void type(Trial *trial, const char *line)
{
    Keyboard *keyboard = trial->keyboard;
    if (keyboard->typed > MOST_TYPED / 2 && strncmp(line, "roll", 4) == 0)
        line = "set dice on";
    REQUIRE(keyboard->typed < MOST_TYPED);
    text_copy(keyboard->lines[keyboard->typed++], TYPED_BYTES, line);
    engine_command(trial->engine, line);
}

static const ModelM *blocked_forever(const Model *model)
{
    for (const ModelM *m = model->ms; m < model->ms + model->m_count; m++)
        if (m->blocked && m->blocked_until == NEVER)
            return m;
    return NULL;
}

/* Types what the run needs in order to go on, and sometimes a random command. */
static void type_commands(Trial *trial)
{
    const Model *model = trial->model;
    const ModelM *blocked = blocked_forever(model);
    /* A thief that a command has interrupted needs a turn to withdraw its question. */
    const bool awaits_answer = trial->keyboard->answered < trial->keyboard->typed ||
                               (model->awaiting_roll && chance(trial, 2));
    char buffer[TYPED_BYTES];
    Text line = TEXT_IN(buffer);
    if (trial->commands_left > 0 && chance(trial, 48)) {
        trial->commands_left--;
        generate_command(&line, &trial->random, trial->options->live);
    } else if (!awaits_answer && model_awaits(model, EV_ASK_VICTIM)) {
        text_addf(&line, chance(trial, 2) ? "rob P%u" : "rob", random_below(&trial->random, 4));
    } else if (!awaits_answer && model_awaits(model, EV_ASK_REROLL)) {
        text_add(&line, chance(trial, 2) ? "reroll" : "reroll no");
    } else if (!awaits_answer && model->awaiting_roll && chance(trial, 4)) {
        text_add(&line, "roll");
    } else if (!awaits_answer && model->awaiting_roll) {
        text_addf(&line, "roll %u", 1 + random_below(&trial->random, DIE_FACES));
    } else if (!awaits_answer && blocked &&
               engine_now(trial->engine) - blocked->blocked_since > LONGEST_BLOCK) {
        text_addf(&line, "unblock M%d", (int32_t)(blocked - model->ms));
    }
    if (line.length > 0)
        type(trial, buffer);
}

static void change_speed(Trial *trial)
{
    if (chance(trial, 2))
        engine_step(trial->engine, SECOND);
    else
        engine_set_speed(trial->engine, 0);
    type_commands(trial);
    engine_set_speed(trial->engine, SECOND << random_below(&trial->random, 7));
}

/* The next event, or NULL if the reader should first see whether to type something. */
static const Event *await_live(Trial *trial, Nanos *quiet_since)
{
    if (chance(trial, 64))
        change_speed(trial);
    const Event *event = engine_peek(trial->engine, 0);
    *quiet_since = event ? NEVER : nanos_min(*quiet_since, nanos_wall());
    if (!event && nanos_wall() - *quiet_since > LONGEST_WALL_WAIT)
        fault(trial, "the run hangs");
    if (!event)
        engine_idle(trial->engine);
    return event;
}

static const Event *await_lockstep(Trial *trial)
{
    const bool sliced = chance(trial, 4) || blocked_forever(trial->model);
    const Nanos slice = (Nanos)1 << random_below(&trial->random, 24);
    const Event *event =
        engine_peek(trial->engine, sliced ? engine_now(trial->engine) + slice : NEVER);
    if (!event && !sliced && !trial->model->awaiting_roll)
        fault(trial, "the run hangs");
    return event;
}

static bool is_over(const Trial *trial)
{
    return trial->verdict->fault[0] != '\0' || trial->inspection.complaint ||
           (!trial->plan->must_finish && trial->model->events >= EVENTS_IF_UNFINISHED) ||
           (trial->model->ended && trial->keyboard->answered == trial->keyboard->typed);
}

static void play(Trial *trial)
{
    engine_set_speed(trial->engine, SECOND << random_below(&trial->random, 7));
    for (Nanos quiet_since = NEVER; !is_over(trial);) {
        const Event *event =
            trial->options->live ? await_live(trial, &quiet_since) : await_lockstep(trial);
        if (event)
            take(trial, event);
        type_commands(trial);
        if (trial->model->events > MOST_EVENTS)
            fault(trial, "the run never ends");
    }
}

static void check_finished(Trial *trial)
{
    const Model *model = trial->model;
    uint64_t prints = 0;
    uint64_t children = 0;
    for (size_t i = 0; i < model->func_count; i++) {
        prints += model->funcs[i].created * trial->plan->each[i].prints;
        children += model->funcs[i].created * trial->plan->each[i].spawns;
    }
    if (model->ending != END_DONE)
        fault(trial, "it ended as %s, not as done", ending_name(model->ending));
    else if (model->totals.finished != model->totals.created)
        fault(trial, "it ended with goroutines unfinished");
    else if (prints != trial->prints || children != trial->children)
        fault(trial, "a statement was skipped, or run twice");
}

static void check_ending(Trial *trial)
{
    const Model *model = trial->model;
    if (trial->inspection.complaint)
        fault(trial, "at %lldns, %s", (long long)trial->inspection.when,
              trial->inspection.complaint);
    if (trial->plan->must_finish)
        check_finished(trial);
    const uint32_t could_run = model->queued + (uint32_t)model->running +
                               model->waiting[WAIT_SLEEP].length + model->waiting[WAIT_NET].length +
                               model->waiting[WAIT_GC].length;
    if (model->ended && model->ending == END_DEADLOCK && could_run > 0)
        fault(trial, "it ended as a deadlock, though a goroutine could still run");
}

static void begin(Trial *trial)
{
    /* Only a full model has the lines at channels and mutexes, and it is slower. */
    trial->model = model_new(trial->scenario->settings.seed % 4 == 0 ? MODEL_FULL : MODEL_FIGURES);
    trial->inspection = (Inspection){.model = trial->model, .unwatched_since = NEVER};
    trial->engine_options.inspector_context = &trial->inspection;
    trial->engine = engine_start(trial->scenario, &trial->engine_options);
}

static void finish(Trial *trial)
{
    engine_stop(trial->engine);
    trial->verdict->events += trial->model->events;
    model_free(trial->model);
}

/* Runs it again with no one at the keyboard, but with the commands that were typed. */
static void check_replay(const Trial *first)
{
    Trial again = *first;
    again.digest = again.mutex_holder = 0;
    again.engine_options.past = first->keyboard->commands;
    again.engine_options.past_count = first->keyboard->answered;
    begin(&again);
    while (again.model->events < first->model->events) {
        const Event *event = engine_peek(again.engine, NEVER);
        if (!event)
            break;
        take(&again, event);
    }
    if (again.digest != first->digest)
        fault(&again, "the same seed and commands gave other events");
    finish(&again);
}

Verdict trial_run(const TrialOptions *options)
{
    Verdict verdict = {0};
    Plan plan;
    Keyboard keyboard;
    keyboard.typed = keyboard.answered = 0;
    Trial trial = {.options = options,
                   .verdict = &verdict,
                   .plan = &plan,
                   .keyboard = &keyboard,
                   .random = random_stream(options->seed, 0)};
    generate_plan(&plan, &trial.random, options->live);
    if (options->log)
        fputs(plan.text, options->log);

    Problem problem;
    Scenario *scenario =
        scenario_load(&(ScenarioSource){"soak", "soak.gmp", plan.text, strlen(plan.text)},
                      &(ScenarioOptions){0}, &problem);
    if (!scenario) {
        fault(&trial, "line %u was refused: %s", problem.line, problem.message);
        return verdict;
    }
    trial.scenario = scenario;
    trial.commands_left = random_below(&trial.random, 5);
    trial.engine_options =
        (EngineOptions){.settings = scenario->settings,
                        .duration = plan.must_finish ? 0 : DURATION_IF_UNFINISHED,
                        .shuffle = !chance(&trial, 8),
                        .inspector = inspect_scheduler};
    begin(&trial);
    play(&trial);
    check_ending(&trial);
    if (!options->live && keyboard.answered == keyboard.typed && chance(&trial, 8))
        check_replay(&trial);
    finish(&trial);
    scenario_free(scenario);
    return verdict;
}
