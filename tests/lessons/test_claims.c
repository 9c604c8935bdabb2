/* Every lesson on many seeds: each cue fires once, and each caption fits and is true. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "app/source/engine_source.h"
#include "engine/base/memory.h"
#include "engine/engine.h"
#include "tests/lessons/claims.h"
#include "tests/lessons/lessons.h"
#include "views/canvas/draw.h"
#include "views/view.h"

enum { SEEDS = 100, CAPTION_COLUMNS = 76, MOST_CUES = 64, MOST_EVENTS = 1 << 15 };

typedef struct {
    const char *lesson;
    int seed;
    Source *source;
    const Model *model;
    int fired[MOST_CUES];
    Event history[MOST_EVENTS];
    size_t history_count;
    size_t faults;
} Run;

static void complain(Run *run, const char *fault, const char *text)
{
    print_error("%s, seed %d: %s: %s\n", run->lesson, run->seed, fault, text);
    run->faults++;
}

static void check_caption(Run *run, const Command *command, const Event *event, Nanos t)
{
    char shown[2 * MAX_TEXT];
    snprintf(shown, sizeof shown, "%s%s", command->text,
             command->kind == COMMAND_ASK ? " _enter_goes_on_" : "");
    if (wrap_height(shown, CAPTION_COLUMNS) > 2)
        complain(run, "more than two rows", command->text);
    Moment moment = {run->lesson,
                     command->text,
                     run->model,
                     event,
                     summary_of(run->model, t),
                     t - run->model->started,
                     run->history,
                     run->history_count};
    const Verdict verdict = judge_caption(&moment);
    if (verdict != CLAIM_TRUE)
        complain(run, verdict == CLAIM_FALSE ? "untrue" : "not in claims.h", command->text);
    summary_free(&moment.now);
}

/* The event that fired it, or NULL. */
static const Event *cause_of(Run *run, const Cue *cue)
{
    if (cue->kind == CUE_BEFORE)
        return run->source->calls->peek(run->source, NEVER);
    return cue->kind == CUE_WHEN ? &run->history[run->history_count - 1] : NULL;
}

static void check_cue(Run *run)
{
    const Scenario *scenario = run->source->scenario;
    char line[MAX_TEXT];
    const Event fired = source_take_cue(run->source, line);
    const Cue *cue = scenario->cues;
    while (cue->line != fired.line)
        cue++;
    run->fired[cue - scenario->cues]++;

    Command command;
    Problem problem;
    ViewState view = view_initial();
    if (!command_parse(line, scenario, &command, &problem) ||
        (command.kind == COMMAND_POINT && !view_apply(&view, run->model, &command, &problem)))
        complain(run, problem.message, line);
    else if (command_is_caption(command.kind) && command.text[0])
        check_caption(run, &command, cause_of(run, cue), fired.t);
}

static void take(Run *run, const Event *event)
{
    if (!source_fold(run->source, event))
        fail_msg("%s, seed %d: %s", run->lesson, run->seed, run->model->violation);
    assert_true(run->history_count < MOST_EVENTS);
    run->history[run->history_count++] = *event;
    source_pop(run->source);
}

static void play_part(Run *run, size_t part)
{
    source_start(run->source, part);
    const Scenario *scenario = run->source->scenario;
    assert_true(scenario->cue_count <= MOST_CUES);
    memset(run->fired, 0, sizeof run->fired);
    run->history_count = 0;
    while (!source_is_over(run->source)) {
        const Event *entry = source_peek(run->source, NEVER);
        if (entry->kind == ENTRY_CUE)
            check_cue(run);
        else
            take(run, entry);
    }
    assert_int_equal(run->model->ending, END_DONE);
    for (size_t i = 0; i < scenario->cue_count; i++) {
        const Cue *cue = &scenario->cues[i];
        const bool never_thrown = cue->special && cue_events_seen(cue, NULL, run->model) == 0;
        if (!cue->for_engine && run->fired[i] != (never_thrown ? 0 : 1))
            complain(run, "did not fire just once", cue->command);
    }
}

/* Returns the mean time that the lesson's last part took. */
static Nanos check_on_every_seed(const char *lesson)
{
    Run *run = memory_alloc(1, sizeof *run);
    Nanos total = 0;
    run->lesson = lesson;
    for (run->seed = 1; run->seed <= SEEDS && run->faults < 5; run->seed++) {
        run->source = engine_source_new(load_lesson(lesson, run->seed), 0, true);
        run->source->model->detail = MODEL_NOTES;
        run->model = run->source->model;
        for (size_t i = 0; i < run->source->runs; i++)
            play_part(run, i);
        total += model_elapsed(run->model, run->model->now);
        source_free(run->source);
    }
    const size_t faults = run->faults;
    free(run);
    assert_int_equal(faults, 0);
    return total / SEEDS;
}

static void its_captions_hold_on_every_seed(void **state)
{
    check_on_every_seed(*state);
}

static void a_harder_roll_is_measurably_slower(void **state)
{
    (void)state;
    assert_true(check_on_every_seed("dice-hard") > check_on_every_seed("dice") + 3 * MILLISECOND);
}

static void criticals_and_fumbles_do_not_help_the_program(void **state)
{
    (void)state;
    assert_true(check_on_every_seed("dice-crit") > check_on_every_seed("dice") - MILLISECOND / 2);
}

int main(void)
{
    struct CMUnitTest tests[2 + COUNT_OF(LESSONS)] = {
        cmocka_unit_test(a_harder_roll_is_measurably_slower),
        cmocka_unit_test(criticals_and_fumbles_do_not_help_the_program),
    };
    char names[COUNT_OF(LESSONS)][MAX_NAME];
    for (size_t i = 0; i < COUNT_OF(LESSONS); i++) {
        snprintf(names[i], sizeof names[i], "the_captions_of_%s_hold_on_every_seed", LESSONS[i]);
        tests[2 + i] = (struct CMUnitTest){.name = names[i],
                                           .test_func = its_captions_hold_on_every_seed,
                                           .initial_state = (void *)LESSONS[i]};
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
