/* Makes a sweep's runs on several threads. Each run has its own place for its result, so the order
 * in which they finish changes nothing. They are handed out seed by seed, so that a sweep that is
 * interrupted has still treated all its variants alike. */
#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <time.h>

#include "app/source/endless.h"
#include "app/source/engine_source.h"
#include "app/source/loop.h"
#include "app/sweep/sweep.h"
#include "engine/base/memory.h"
#include "engine/base/thread.h"

enum { NOT_RUN = 0 };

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

static bool may_go_on(Work *work, bool host)
{
    const SweepRules *rules = work->rules;
    if (host && rules->go_on && !rules->go_on(rules->context, work->done, work->total))
        work->stopped = true;
    return !work->stopped;
}

static void give_up(Work *work, const Source *source, LoopEnd end)
{
    if (atomic_exchange(&work->stopped, true))
        return;
    const Model *model = source->model;
    work->status = end == LOOP_BROKEN ? STATUS_FAILED : STATUS_USAGE;
    if (end == LOOP_BROKEN)
        problem_set(work->problem,
                    "bug: on seed %" PRId64 " the scheduler broke an invariant at %s",
                    model->settings.seed, model->violation);
    else
        endless_refuse("", work->rules->most_events, work->problem);
    problem_at(work->problem, source->scenario->file, 0);
}

static void keep_result(Work *work, uint64_t run, const Model *model)
{
    const Sweep *sweep = work->sweep;
    Summary summary = summary_of(model, model->now);
    for (size_t i = 0; i < sweep->measure_count; i++)
        work->values[run * sweep->measure_count + i] = measure_take(&sweep->measures[i], &summary);
    summary_free(&summary);
    work->endings[run] = (uint8_t)(model->ending + 1);
    work->done++;
}

typedef struct {
    Sink sink;
    Work *work;
    bool host;
} RunSink;

static void poll_rules(Sink *sink, const Source *source, bool idle)
{
    (void)source, (void)idle;
    sink->done = !may_go_on(((RunSink *)sink)->work, ((RunSink *)sink)->host);
}

static void make_run(Work *work, uint64_t run, bool host)
{
    const Sweep *sweep = work->sweep;
    Variant *variant = &sweep->variants[run % sweep->variant_count];
    const int64_t round = (int64_t)(run / sweep->variant_count);
    Problem problem;
    if (!scenario_check_seeds_on(variant->scenario, round, &problem)) {
        if (!atomic_exchange(&work->stopped, true)) {
            work->status = STATUS_USAGE;
            *work->problem = problem;
        }
        return;
    }
    Source *source = engine_source_new((Playlist){&variant->scenario, 1, .borrowed = true},
                                       sweep->duration, true);
    source->model->detail = MODEL_FIGURES;
    source->without_cues = true;
    source->seeds_on = round;
    source_start(source, 0);

    RunSink sink = {{.poll = poll_rules, .most_events = work->rules->most_events}, work, host};
    const LoopEnd end = loop_run(source, &sink.sink);
    if (end == LOOP_BROKEN || end == LOOP_ENDLESS)
        give_up(work, source, end);
    else if (end != LOOP_STOPPED && !sink.sink.done)
        keep_result(work, run, source->model);
    source_free(source);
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
            variant->failed_seed = seed_after(variant->scenario->settings.seed, (int64_t)round);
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
           thread_launch(&helpers[started], help, &work))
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
