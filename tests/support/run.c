#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#include "tests/support/run.h"

#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"

enum { MOST_SETS = 32 };

/* Only a hang takes this many events in lockstep, or this much wall time on the live clock. */
enum { MOST_EVENTS = 5000000 };
static const Nanos PATIENCE = 60 * SECOND;

static Scenario *load(const char *text, const RunOptions *options)
{
    char words[MAX_TEXT];
    (void)snprintf(words, sizeof words, "clock=%s seed=%llu %s",
                   options->live ? "live" : "lockstep",
                   (unsigned long long)(options->seed ? options->seed : 1),
                   options->sets ? options->sets : "");
    const char *sets[MOST_SETS];
    size_t count = 0;
    char *rest = NULL;
    for (char *set = strtok_r(words, " ", &rest); set; set = strtok_r(NULL, " ", &rest)) {
        assert_true(count < MOST_SETS);
        sets[count++] = set;
    }
    Problem problem;
    Scenario *scenario =
        scenario_load(&(ScenarioSource){"t", "t.gmp", text, strlen(text)},
                      &(ScenarioOptions){.sets = sets, .set_count = count}, &problem);
    if (!scenario) {
        fail_msg("%s:%u: %s", problem.file, problem.line, problem.message);
        abort();
    }
    return scenario;
}

Run *run_start(const char *text, RunOptions options)
{
    Run *run = memory_alloc(1, sizeof *run);
    run->scenario = load(text, &options);
    run->wall_start = nanos_wall();
    run->model = model_new(MODEL_FIGURES);
    run->printed = memory_reserve(NULL, &run->printed_capacity, 1, 1);
    run->engine = engine_start(run->scenario, &(EngineOptions){.settings = run->scenario->settings,
                                                               .duration = options.duration,
                                                               .unattended = !options.attended,
                                                               .shuffle = options.shuffle,
                                                               .past = options.past,
                                                               .past_count = options.past_count});
    if (!options.paused)
        engine_set_speed(run->engine, SECOND);
    return run;
}

Run *run_whole(const char *text, RunOptions options)
{
    Run *run = run_start(text, options);
    run_to(run, EV_END);
    return run;
}

static size_t payload_size(const Event *event)
{
    return event_payload(event->kind) == PAYLOAD_GS ? event->count * sizeof(GId) : event->count;
}

void run_free(Run *run)
{
    engine_stop(run->engine);
    for (size_t i = 0; i < run->count; i++)
        free((void *)run->events[i].text);
    free(run->events);
    free(run->printed);
    model_free(run->model);
    scenario_free(run->scenario);
    free(run);
}

static void keep(Run *run, const Event *event)
{
    run->events = memory_reserve(run->events, &run->capacity, run->count + 1, sizeof(Event));
    Event *kept = &run->events[run->count++];
    *kept = *event;
    kept->text = event->text ? memory_copy(event->text, payload_size(event)) : NULL;
    if (event->kind == EV_PRINT && event->text) {
        run->printed = memory_reserve(run->printed, &run->printed_capacity,
                                      run->printed_size + event->count + 2, 1);
        memcpy(run->printed + run->printed_size, event->text, event->count);
        run->printed_size += event->count;
        run->printed[run->printed_size++] = '\n';
    }
}

bool run_take(Run *run, Nanos until)
{
    const Event *event = engine_peek(run->engine, until);
    if (!event)
        return false;
    keep(run, event);
    if (!model_apply(run->model, event))
        fail_msg("%s", run->model->violation);
    engine_pop(run->engine);
    return true;
}

static Event next_by(Run *run, Nanos until)
{
    const bool live = run->scenario->settings.clock == CLOCK_LIVE;
    while (live ? nanos_wall() - run->wall_start < PATIENCE : run->count < MOST_EVENTS) {
        if (run_take(run, until))
            return run->events[run->count - 1];
        if (!live)
            break;
        engine_idle(run->engine);
    }
    fail_msg("what the test waits for is not among %zu events, and does not come", run->count);
    abort();
}

Event run_next(Run *run)
{
    return next_by(run, NEVER);
}

Event run_to(Run *run, EventKind kind)
{
    for (;;) {
        const Event event = run_next(run);
        if (event.kind == kind && event_fires_cues(&event))
            return event;
        if (event.kind == EV_END)
            fail_msg("the run ended before any %s: %s", event_name(kind), event.text);
    }
}

void run_until(Run *run, Nanos t)
{
    while (run_take(run, t))
        continue;
}

Event run_command(Run *run, const char *line)
{
    engine_command(run->engine, line);
    for (;;) {
        const Event event = next_by(run, engine_now(run->engine));
        if (event.kind == EV_COMMAND && event.how == ORIGIN_TYPED)
            return event;
    }
}

size_t run_count(const Run *run, EventKind kind)
{
    return run->model->fired[kind];
}

const Event *run_nth(const Run *run, EventKind kind, size_t nth)
{
    size_t seen = 0;
    for (size_t i = 0; i < run->count; i++)
        if (run->events[i].kind == kind && event_fires_cues(&run->events[i]) && ++seen == nth)
            return &run->events[i];
    fail_msg("wanted %s number %zu, but there are %zu", event_name(kind), nth, seen);
    abort();
}

const Event *run_first_of(const Run *run, EventKind kind, GId g)
{
    for (size_t i = 0; i < run->count; i++)
        if (run->events[i].kind == kind && run->events[i].g == g)
            return &run->events[i];
    fail_msg("G%u has no %s", g, event_name(kind));
    abort();
}

bool events_equal(const Event *a, const Event *b)
{
    return a->t == b->t && a->value == b->value && a->g == b->g && a->other == b->other &&
           a->extra == b->extra && a->line == b->line && a->p == b->p && a->m == b->m &&
           a->kind == b->kind && a->how == b->how && a->count == b->count &&
           (a->count == 0 || memcmp(a->text, b->text, payload_size(a)) == 0);
}

void assert_same_events(const Run *a, const Run *b)
{
    for (size_t i = 0; i < a->count && i < b->count; i++)
        if (!events_equal(&a->events[i], &b->events[i]))
            fail_msg("event %zu is %s at %lldns in one run, and %s at %lldns in the other", i + 1,
                     event_name(a->events[i].kind), (long long)a->events[i].t,
                     event_name(b->events[i].kind), (long long)b->events[i].t);
    assert_int_equal(a->count, b->count);
}
