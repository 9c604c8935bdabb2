#include <math.h>
#include <string.h>

#include "engine/report/sentence.h"
#include "engine/report/summary.h"
#include "views/compare/comparison.h"

/* Differences are set against these too, so that 1 against 2, or 1µs against 3µs, is no news. */
static const double FEW = 4;
static const double SHORT_SHARE_OF_RUN = 0.02;
static const double SMALL_SHARE = 0.1;

const char *side_letter(int32_t side)
{
    return side == 0 ? "A" : "B";
}

bool comparison_is_over(const Comparison *comparison)
{
    return comparison->sides[0].model->ended && comparison->sides[1].model->ended;
}

static Nanos side_now(const Comparison *comparison, int32_t side)
{
    const Model *model = comparison->sides[side].model;
    return model->ended ? model->now : nanos_max(comparison->now, model->now);
}

Nanos comparison_elapsed(const Comparison *comparison, int32_t side)
{
    return model_elapsed(comparison->sides[side].model, side_now(comparison, side));
}

bool comparison_has_failed(const Comparison *comparison, int32_t side)
{
    const Model *model = comparison->sides[side].model;
    return model->ended && (model->ending == END_DEADLOCK || model->ending == END_LIMIT ||
                            model->ending == END_PANIC);
}

static double contrast(double a, double b, double small)
{
    return a == b ? 0 : fabs(a - b) / (fmax(a, b) + small);
}

static double time_contrast(const Summary *both, Nanos a, Nanos b)
{
    const Nanos run = nanos_max(both[0].elapsed, both[1].elapsed);
    return contrast((double)a, (double)b,
                    fmin((double)run * SHORT_SHARE_OF_RUN, (double)MILLISECOND));
}

static void add(Measures *measures, const char *name, Measure measure)
{
    text_copy(measure.name, sizeof measure.name, name);
    measures->items[measures->count++] = measure;
}

/* Of the greater of the two. */
static double share(double ours, double theirs)
{
    return ours > 0 ? ours / fmax(ours, theirs) : 0;
}

static void add_count(Measures *measures, const char *name, uint64_t a, uint64_t b)
{
    if (a > 0 || b > 0)
        add(measures, name,
            (Measure){.shown = {count_label(a), count_label(b)},
                      .shares = {share((double)a, (double)b), share((double)b, (double)a)},
                      .contrast = contrast((double)a, (double)b, FEW)});
}

static void add_time(Measures *measures, const Summary *both, const char *name, Nanos a, Nanos b)
{
    add(measures, name,
        (Measure){.shown = {nanos_label(a), nanos_label(b)},
                  .shares = {share((double)a, (double)b), share((double)b, (double)a)},
                  .contrast = time_contrast(both, a, b)});
}

static const FuncSummary *namesake(const Summary *summary, const FuncSummary *func)
{
    for (size_t i = 0; i < summary->func_count; i++)
        if (summary->funcs[i].waits > 0 && strcmp(summary->funcs[i].name, func->name) == 0)
            return &summary->funcs[i];
    return NULL;
}

/* The waits of one function can drown among those of all, as orders do among busy loops. So the
 * tail shown is that of the function for which it differs most, if that beats the overall one. */
static void add_tail(Measures *measures, const Summary *both)
{
    enum { MOST_FUNCS_TRIED = 64, FEWEST_WAITS = 5 };
    char name[2 * MAX_NAME] = "P99 wait";
    Nanos a = both[0].wait.p99;
    Nanos b = both[1].wait.p99;
    double best = time_contrast(both, a, b) + SMALL_SHARE;
    for (size_t i = 0; i < both[0].func_count && i < MOST_FUNCS_TRIED; i++) {
        const FuncSummary *ours = &both[0].funcs[i];
        const FuncSummary *theirs = ours->waits >= FEWEST_WAITS ? namesake(&both[1], ours) : NULL;
        if (!theirs || time_contrast(both, ours->wait.p99, theirs->wait.p99) <= best)
            continue;
        a = ours->wait.p99;
        b = theirs->wait.p99;
        best = time_contrast(both, a, b);
        Text text = TEXT_IN(name);
        text_addf(&text, "P99 wait of %s", ours->name);
    }
    add_time(measures, both, name, a, b);
}

Measures comparison_measures(const Comparison *comparison)
{
    Summary both[SIDES];
    for (int32_t side = 0; side < SIDES; side++)
        both[side] = summary_of(comparison->sides[side].model, side_now(comparison, side));
    const Totals *a = &both[0].totals;
    const Totals *b = &both[1].totals;

    Measures measures = {0};
    add_tail(&measures, both);
    add(&measures, "Ps busy",
        (Measure){.shown = {share_label(both[0].utilisation), share_label(both[1].utilisation)},
                  .shares = {both[0].utilisation, both[1].utilisation},
                  .contrast = contrast(both[0].utilisation, both[1].utilisation, SMALL_SHARE)});
    add_count(&measures, "steals", a->steals, b->steals);
    add_count(&measures, "rolls", a->dice.rolls, b->dice.rolls);
    add_count(&measures, "threads", both[0].threads, both[1].threads);
    add_time(&measures, both, "P50 wait", both[0].wait.p50, both[1].wait.p50);
    add_count(&measures, "preemptions", a->preemptions, b->preemptions);
    add_count(&measures, "handoffs", a->handoffs, b->handoffs);
    add_count(&measures, "lock waits", a->lock_waits, b->lock_waits);
    add_count(&measures, "spills", a->spills, b->spills);
    for (int32_t side = 0; side < SIDES; side++)
        summary_free(&both[side]);
    return measures;
}
