/* Makes a sweep's runs on several threads. Each run has its own place for its result, so the order
 * in which they finish changes nothing. They are handed out seed by seed, so that a sweep that is
 * interrupted has still treated all its variants alike. */
#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

#include "app/sweep/sweep.h"
#include "engine/base/memory.h"
#include "engine/engine.h"

enum { EVENTS_BETWEEN_LOOKS = 256, NOT_RUN = 0 };

typedef struct {
    Sweep *sweep;
    const SweepRules *rules;
    uint64_t total;
    uint8_t *endings; /* for each run, its Ending + 1, or NOT_RUN */
    double *values;   /* for each run, each measure */
    _Atomic uint64_t next, done;
    atomic_bool stopped;
    Status status; /* these two belong to whoever sets `stopped` */
    Problem *problem;
} Work;

static int64_t seed_of(const Variant *variant, uint64_t round)
{
    const uint64_t seeds = (uint64_t)setting_info(SETTING_SEED)->max + 1;
    return (int64_t)(((uint64_t)variant->scenario->settings.seed + round) % seeds);
}

static bool may_go_on(Work *work, bool host)
{
    const SweepRules *rules = work->rules;
    if (host && rules->go_on && !rules->go_on(rules->context, work->done, work->total))
        work->stopped = true;
    return !work->stopped;
}

static void give_up(Work *work, const Scenario *scenario, const Model *model)
{
    if (atomic_exchange(&work->stopped, true))
        return;
    work->status = model->violation[0] ? STATUS_FAILED : STATUS_USAGE;
    if (model->violation[0])
        problem_set(work->problem,
                    "bug: on seed %" PRId64 " the scheduler broke an invariant at %s",
                    model->settings.seed, model->violation);
    else
        problem_set(work->problem,
                    "a run has not ended after %s events; give each a length, as in --for 1s",
                    count_label(work->rules->most_events).text);
    problem_at(work->problem, scenario->file, 0);
}

static void keep_result(Work *work, uint64_t run, const Model *model)
{
    const Sweep *sweep = work->sweep;
    Summary summary = summary_of(model, model->now);
    for (size_t i = 0; i < sweep->measure_count; i++)
        work->values[run * sweep->measure_count + i] = measure_take(&sweep->measures[i], &summary);
    summary_free(&summary);
    work->endings[run] = (uint8_t)((model->ended ? model->ending : END_LIMIT) + 1);
    work->done++;
}

static void make_run(Work *work, uint64_t run, bool host)
{
    const Sweep *sweep = work->sweep;
    const Variant *variant = &sweep->variants[run % sweep->variant_count];
    EngineOptions options = {
        .settings = variant->scenario->settings, .duration = sweep->duration, .unattended = true};
    options.settings.seed = seed_of(variant, run / sweep->variant_count);
    Engine *engine = engine_start(variant->scenario, &options);
    Model *model = model_new(MODEL_FIGURES);
    const uint64_t most = sweep->duration > 0 ? UINT64_MAX : work->rules->most_events;
    for (;;) {
        /* With no event, nothing more can happen without a command: a limit, as it is for `run`. */
        const Event *event = model->ended ? NULL : engine_peek(engine, NEVER);
        if (!event) {
            keep_result(work, run, model);
            break;
        }
        if (!model_apply(model, event) || model->events > most) {
            give_up(work, variant->scenario, model);
            break;
        }
        engine_pop(engine);
        if (model->events % EVENTS_BETWEEN_LOOKS == 0 && !may_go_on(work, host))
            break;
    }
    model_free(model);
    engine_stop(engine);
}

static void make_runs(Work *work, bool host)
{
    for (uint64_t run; may_go_on(work, host) && (run = work->next++) < work->total;)
        make_run(work, run, host);
}

static void *help(void *work)
{
    make_runs(work, false);
    return NULL;
}

static void sum_up(const Work *work, size_t index, double *scratch)
{
    const Sweep *sweep = work->sweep;
    Variant *variant = &sweep->variants[index];
    for (uint64_t round = sweep->runs; round-- > 0;) {
        const Ending ending = (Ending)(work->endings[round * sweep->variant_count + index] - 1);
        variant->endings[ending]++;
        if (ending_is_failure(ending))
            variant->failed_seed = seed_of(variant, round);
    }
    for (size_t i = 0; i < sweep->measure_count; i++) {
        variant->measured = 0;
        for (uint64_t round = 0; round < sweep->runs; round++) {
            const uint64_t run = round * sweep->variant_count + index;
            if (!ending_is_failure((Ending)(work->endings[run] - 1)))
                scratch[variant->measured++] = work->values[run * sweep->measure_count + i];
        }
        variant->statistics[i] = statistics_of(scratch, variant->measured);
    }
}

static void conclude(const Work *work)
{
    Sweep *sweep = work->sweep;
    uint64_t whole = 0;
    while (whole < work->total && work->endings[whole] != NOT_RUN)
        whole++;
    sweep->interrupted = whole < work->total;
    sweep->runs = whole / sweep->variant_count;
    double *scratch = memory_alloc(sweep->runs, sizeof *scratch);
    for (size_t i = 0; i < sweep->variant_count; i++)
        sum_up(work, i, scratch);
    free(scratch);
}

Status sweep_run(Sweep *sweep, const SweepRules *rules, Problem *problem)
{
    Work work = {.sweep = sweep, .rules = rules, .problem = problem};
    work.total = sweep->runs * sweep->variant_count;
    work.endings = memory_alloc(work.total, sizeof *work.endings);
    work.values = memory_alloc(work.total * sweep->measure_count, sizeof *work.values);

    /* If the system refuses a thread, the others have more to do. */
    pthread_t *helpers = memory_alloc(rules->jobs, sizeof *helpers);
    size_t started = 0;
    while (started + 1 < rules->jobs && started + 1 < work.total &&
           pthread_create(&helpers[started], NULL, help, &work) == 0)
        started++;
    make_runs(&work, true);
    for (Nanos nap = 100 * MICROSECOND; may_go_on(&work, true) && work.done < work.total;
         nap = nanos_min(2 * nap, 20 * MILLISECOND))
        nanosleep(&(struct timespec){.tv_nsec = nap}, NULL);
    for (size_t i = 0; i < started; i++)
        pthread_join(helpers[i], NULL);
    free(helpers);

    if (work.status == STATUS_FINE)
        conclude(&work);
    free(work.endings);
    free(work.values);
    return work.status;
}
