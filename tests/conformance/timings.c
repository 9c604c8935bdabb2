#include "tests/conformance/timings.h"

#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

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

static void pauses(Samples *samples, const Log *log)
{
    for (size_t i = 0; i < log->count; i++)
        if (log->records[i].kind == RECORD_PAUSES)
            add(samples, log->records[i].value);
}

static void firsts(Samples *samples, const Log *log)
{
    int64_t count = 0;
    for (size_t i = 0; i < log->count; i++)
        count += is(&log->records[i], RECORD_PRINT, "first");
    add(samples, count);
}

/* Go does not report steals, but the workers print their numbers. A thief runs the last G that it
 * took and then the first, so a step back on one P spans a steal of two or more; except from the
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
    {"select: first case, of 1,000", OURS "fair.gmp", firsts},
    {"A sleep of 40us", OURS "naps.gmp", intervals},
    {"Pauses by a loop, async", OURS "pause.gmp", pauses},
    {"Pauses by a loop, cooperative", OURS "pause.gmp preempt=cooperative", pauses},
    {"8 Ps on 2 cores: the work", OURS "crowded.gmp", intervals},
    {"8 Ps on 2 cores: orders", OURS "crowded.gmp", order_waits},
    {"Trading: 16 Ps on 2 cores", TRADING " part=crowded", order_waits},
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

static const char *const SIDES[] = {"Go", "Lockstep", "Live"};

enum { TITLE_WIDTH = 34, CELL_WIDTH = 21 };

/* Times are in milliseconds, to about three digits. */
static void add_percentile(Text *out, const Samples *sorted, size_t percent, bool times)
{
    const int64_t value = sorted->values[(sorted->count * percent + 99) / 100 - 1];
    const double ms = (double)value / (double)MILLISECOND;
    if (times)
        text_addf(out, "%.*f", ms < 1 ? 2 : ms < 100 ? 1 : 0, ms);
    else
        text_addf(out, "%lld", (long long)value);
}

static void print_cell(Samples *samples, bool times)
{
    char cell[MAX_NAME];
    Text text = TEXT_IN(cell);
    if (samples->count == 0) {
        text_add(&text, "none");
    } else {
        qsort(samples->values, samples->count, sizeof(int64_t), ascending);
        add_percentile(&text, samples, 50, times);
        text_add(&text, " (");
        add_percentile(&text, samples, 10, times);
        text_add(&text, " to ");
        add_percentile(&text, samples, 99, times);
        text_add(&text, ")");
    }
    printf(" %-*s |", CELL_WIDTH, cell);
}

static void print_headings(void)
{
    static const char RULE[] = "----------------------------------------";
    printf("\n| %-*s | Samples |", TITLE_WIDTH, "Median (P10 to P99)");
    for (size_t side = 0; side < COUNT_OF(SIDES); side++)
        printf(" %-*s |", CELL_WIDTH, SIDES[side]);
    printf("\n|%.*s|--------:|", TITLE_WIDTH + 2, RULE);
    for (size_t side = 0; side < COUNT_OF(SIDES); side++)
        printf("%.*s|", CELL_WIDTH + 2, RULE);
    putchar('\n');
}

static double load_average(void)
{
    double load = 0;
    return getloadavg(&load, 1) == 1 ? load : -1;
}

void timings_compare(const GoBinary *go_binary, Scenario *const *scenarios, int32_t runs)
{
    const double load = load_average();
    print_headings();
    for (size_t i = 0; i < COUNT_OF(EXPERIMENTS); i++) {
        Samples samples[COUNT_OF(SIDES)] = {0};
        /* The sides take turns, so that they meet the same load. */
        for (int32_t run = 1; run <= runs; run++) {
            Log logs[] = {go_binary_run(go_binary, scenarios[i]),
                          log_of_engine(scenarios[i], CLOCK_LOCKSTEP, run),
                          log_of_engine(scenarios[i], CLOCK_LIVE, run)};
            for (size_t side = 0; side < COUNT_OF(SIDES); side++) {
                EXPERIMENTS[i].measure(&samples[side], &logs[side]);
                log_free(&logs[side]);
            }
        }
        const bool times = EXPERIMENTS[i].measure == intervals ||
                           EXPERIMENTS[i].measure == pauses ||
                           EXPERIMENTS[i].measure == order_waits;
        char title[MAX_NAME];
        snprintf(title, sizeof title, "%s%s", EXPERIMENTS[i].title, times ? ", ms" : "");
        printf("| %-*s | %7zu |", TITLE_WIDTH, title, samples[0].count);
        for (size_t side = 0; side < COUNT_OF(SIDES); side++) {
            print_cell(&samples[side], times);
            free(samples[side].values);
        }
        putchar('\n');
    }
    struct utsname system = {0};
    uname(&system);
    printf("\n%d runs of each, with %s on %s %s and %ld cores. The load average was %.1f before "
           "and %.1f after.\n",
           runs, go_binary->version, system.sysname, system.machine, sysconf(_SC_NPROCESSORS_ONLN),
           load, load_average());
}
