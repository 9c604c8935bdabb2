#include "engine/model/summary.h"

#include <stdlib.h>

#include "engine/base/memory.h"

static Spread spread_of(const Histogram *histogram)
{
    if (histogram->count == 0)
        return (Spread){0};
    const double mean = histogram->sum / (double)histogram->count;
    return (Spread){histogram_percentile(histogram, 50), histogram_percentile(histogram, 99),
                    histogram->max, mean < (double)histogram->max ? (Nanos)mean : histogram->max};
}

static void sum_up_funcs(Summary *summary, const Model *model, Nanos now)
{
    Histogram waits = {0};
    Nanos *starved = model_starved(model, now);
    const Nanos end = model->started + summary->elapsed;
    summary->func_count = model->func_count;
    summary->funcs = memory_alloc(model->func_count + 1, sizeof *summary->funcs);
    for (size_t i = 0; i < model->func_count; i++) {
        const ModelFunc *func = &model->funcs[i];
        summary->funcs[i] = (FuncSummary){.created = func->created - func->found,
                                          .found = func->found,
                                          .waits = func->wait.count,
                                          .lives = func->life.count,
                                          .finished = func->finished,
                                          .runs = func->runs,
                                          .starved = starved[i],
                                          .wait = spread_of(&func->wait),
                                          .life = spread_of(&func->life),
                                          .blocked = blocked_time(&func->blocked, end)};
        text_copy(summary->funcs[i].name, MAX_NAME, func->name);
        histogram_merge(&waits, &func->wait);
    }
    summary->wait = spread_of(&waits);
    histogram_free(&waits);
    free(starved);
}

static double share(double part, uint64_t whole, double if_none)
{
    return whole > 0 ? part / (double)whole : if_none;
}

static void sum_up_dice(Summary *summary, const Model *model)
{
    const DiceTally *dice = &model->totals.dice;
    summary->pass_rate = share((double)(dice->rolls - dice->failed), dice->rolls, 0);
    summary->pass_odds = share(dice->expected_passes, dice->rolls, model->roll_odds);
    summary->search_rate = share((double)dice->searches_passed, dice->searches, 0);
    summary->search_odds =
        share(dice->expected_searches_passed, dice->searches, model->search_odds);
}

/* A P counts only while it exists, so that changing `procs` mid-run does not distort the share. */
static void sum_up_procs(Summary *summary, const Model *model, Nanos now)
{
    double existed = 0;
    for (int32_t id = 0; id < model->p_count; id++) {
        const ModelP *p = &model->ps[id];
        summary->busy = nanos_after(summary->busy, model_busy(model, id, now));
        const Nanos end = model->started + summary->elapsed;
        const Nanos gone = p->state == P_REMOVED ? nanos_max(end - p->since, 0) : 0;
        existed += (double)nanos_max(summary->elapsed - p->absent, gone) - (double)gone;
    }
    const double busy = (double)summary->busy;
    summary->utilisation = busy < existed ? busy / existed : (double)(busy > 0);
}

/* A pause that never ends is the one that matters most. */
static void sum_up_stops(Summary *summary, const Model *model)
{
    const Watched *gc = &model->watched;
    const Nanos end = model->started + summary->elapsed;
    const Nanos open = gc->paused ? nanos_max(end - gc->paused_since, 0) : 0;
    summary->gc_cycles = gc->totals.gc_cycles;
    summary->pauses = gc->totals.pauses;
    summary->pause_time = nanos_after(gc->totals.pause_time, open);
    summary->longest_pause = nanos_max(gc->totals.longest_pause, open);
    if (model->machine.throttled)
        summary->totals.throttled = nanos_after(summary->totals.throttled,
                                                nanos_max(end - model->machine.throttled_since, 0));
}

static void sum_up_watched(Summary *summary, const Model *model)
{
    const Watched *watched = &model->watched;
    summary->is_watched = true;
    summary->knows = watched->knows;
    summary->watched = watched->totals;
    text_copy(summary->source, sizeof summary->source, watched->what);
    summary->totals.created -= watched->totals.found;
    summary->threads = watched->totals.threads;
    if (watched->knows & KNOWS_SAMPLES)
        summary->peak_threads = watched->totals.peak_threads;
}

Summary summary_of(const Model *model, Nanos now)
{
    now = nanos_max(now, model->now);
    Summary summary = {
        .settings = model->settings,
        .elapsed = model_elapsed(model, now),
        .totals = model->totals,
        .score = model->score,
        .distorted = model_is_distorted(model),
        .alive = model->totals.created - model->totals.finished,
        .queued = model->queued,
        .running = (uint64_t)model->running,
        .threads = (uint64_t)model->m_count,
        .peak_alive = model->totals.peak_alive,
        .peak_global = model->totals.peak_global,
        .peak_threads = model->totals.peak_threads,
    };
    text_copy(summary.scenario, sizeof summary.scenario, model->scenario);
    text_copy(summary.part, sizeof summary.part, model->part);
    text_copy(summary.ended, sizeof summary.ended,
              model->ended ? ending_name(model->ending) : "running");
    summary.totals.wasted = model_wasted(model, now);
    for (size_t reason = 0; reason < WAIT_REASON_COUNT; reason++)
        summary.waiting += model->waiting[reason].length;
    sum_up_procs(&summary, model, now);
    sum_up_dice(&summary, model);
    sum_up_stops(&summary, model);
    sum_up_funcs(&summary, model, now);
    if (model->watched.on)
        sum_up_watched(&summary, model);
    return summary;
}

void summary_free(Summary *summary)
{
    free(summary->funcs);
    summary->funcs = NULL;
    summary->func_count = 0;
}
