#include "tests/conformance/timings.h"

#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"

typedef struct {
    int64_t *values;
    size_t count, capacity;
} Samples;

static void add(Samples *samples, int64_t value)
{
    samples->values =
        memory_reserve(samples->values, &samples->capacity, samples->count + 1, sizeof(int64_t));
    samples->values[samples->count++] = value;
}

static bool is(const Record *record, RecordKind kind, const char *text)
{
    return record->kind == kind && strcmp(record->text, text) == 0;
}

/* From each "from" that is printed to the "to" after it. */
static void intervals(Samples *samples, const Log *log)
{
    Nanos from = 0;
    for (const Record *record = log->records; record < log->records + log->count; record++) {
        if (is(record, RECORD_PRINT, "from"))
            from = record->value;
        else if (is(record, RECORD_PRINT, "to"))
            add(samples, record->value - from);
    }
}

static void order_waits(Samples *samples, const Log *log)
{
    for (size_t i = 0; i < log->count; i++)
        if (is(&log->records[i], RECORD_LATE, "order"))
            add(samples, log->records[i].value);
}

static void threads(Samples *samples, const Log *log)
{
    for (size_t i = 0; i < log->count; i++)
        if (log->records[i].kind == RECORD_THREADS)
            add(samples, log->records[i].value);
}

/* Go tells no one of a steal, but the workers print their numbers. A thief runs the last of its
 * loot and then the first, so a step back on one P spans a steal of two or more; except from the
 * last worker of a round, which ran early because it was in runnext. */
static void steal_sizes(Samples *samples, const Log *log)
{
    enum { ROUND = 64 /* as in the scenario */ };
    int64_t before[MAX_PROCS] = {0};
    for (const Record *record = log->records; record < log->records + log->count; record++) {
        if (record->kind != RECORD_PRINT)
            continue;
        const int64_t n = strtoll(record->text, NULL, 10);
        if (n < before[record->p] && before[record->p] % ROUND != 0)
            add(samples, before[record->p] - n + 1);
        before[record->p] = n;
    }
}

#define OURS "tests/conformance/scenarios/"
#define TRADING "app/lessons/trading.gmp"

static const struct {
    const char *title, *name;
    void (*measure)(Samples *samples, const Log *log);
} EXPERIMENTS[] = {
    {"Steals of two or more: size", OURS "shares.gmp", steal_sizes},
    {"A hog's first slice", OURS "hog.gmp main=first", intervals},
    {"Its later slices", OURS "hog.gmp main=later", intervals},
    {"A 100ms hog, cooperative", OURS "hog.gmp main=first preempt=cooperative length=100ms",
     intervals},
    {"Handoff, in a fresh process", OURS "handoff.gmp main=fresh", intervals},
    {"Handoff, sysmon backed off", OURS "handoff.gmp main=settled", intervals},
    {"Threads, 100 short tasks", OURS "threads.gmp wait=worker", threads},
    {"Threads, 100 syscalls", OURS "threads.gmp wait=blocker", threads},
    {"Threads, 100 network waits", OURS "threads.gmp wait=reader", threads},
    {"Trading: cooperative", TRADING " part=stuck", order_waits},
    {"Trading: yields by hand", TRADING " part=yield", order_waits},
    {"Trading: a pricing service", TRADING " part=service", order_waits},
    {"Trading: async preemption", TRADING " part=async", order_waits},
    {"Yields by hand, on one P", TRADING " part=yield procs=1", order_waits},
    {"Orders by timer, cooperative", OURS "timers.gmp preempt=cooperative", order_waits},
    {"Orders by timer, async", OURS "timers.gmp", order_waits},
};

const char *timings_case(size_t index)
{
    return index < COUNT_OF(EXPERIMENTS) ? EXPERIMENTS[index].name : NULL;
}

static int ascending(const void *a, const void *b)
{
    const int64_t *left = a;
    const int64_t *right = b;
    return (*left > *right) - (*left < *right);
}

static void print_row(const char *title, const char *side, Samples *samples, bool times)
{
    static const size_t percents[] = {10, 50, 90, 99};
    printf("%-30s %-9s %7zu", title, side, samples->count);
    if (samples->count > 0)
        qsort(samples->values, samples->count, sizeof(int64_t), ascending);
    for (size_t i = 0; i < COUNT_OF(percents) && samples->count > 0; i++) {
        const int64_t value = samples->values[(samples->count * percents[i] + 99) / 100 - 1];
        if (times)
            printf(" %7.2fms", (double)value / (double)MILLISECOND);
        else
            printf(" %9lld", (long long)value);
    }
    putchar('\n');
}

static double load_average(void)
{
    double load = 0;
    return getloadavg(&load, 1) == 1 ? load : -1;
}

void timings_compare(const Twin *twin, Scenario *const *scenarios, int32_t runs)
{
    static const char *const sides[] = {"Go", "lockstep", "live"};
    const double load = load_average();
    printf("\n%-40s %7s %9s %9s %9s %9s\n", "Distributions", "samples", "P10", "median", "P90",
           "P99");
    for (size_t i = 0; i < COUNT_OF(EXPERIMENTS); i++) {
        Samples samples[COUNT_OF(sides)] = {0};
        /* The sides take turns, so that they meet the same load. */
        for (int32_t run = 1; run <= runs; run++) {
            Log logs[] = {twin_run(twin, scenarios[i]),
                          log_of_engine(scenarios[i], CLOCK_LOCKSTEP, run),
                          log_of_engine(scenarios[i], CLOCK_LIVE, run)};
            for (size_t side = 0; side < COUNT_OF(sides); side++) {
                EXPERIMENTS[i].measure(&samples[side], &logs[side]);
                log_free(&logs[side]);
            }
        }
        const bool times =
            EXPERIMENTS[i].measure != threads && EXPERIMENTS[i].measure != steal_sizes;
        for (size_t side = 0; side < COUNT_OF(sides); side++) {
            print_row(side == 0 ? EXPERIMENTS[i].title : "", sides[side], &samples[side], times);
            free(samples[side].values);
        }
    }
    printf("\n%d runs of each. The load average was %.1f before and %.1f after.\n", runs, load,
           load_average());
}
