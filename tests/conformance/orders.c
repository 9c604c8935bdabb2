#include "tests/conformance/orders.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

/* Go's order depends on the clock where a slice runs out or a mutex starves, and the operating
 * system may hold its thread up at any time. So a run whose work was interrupted is
 * left out, and it is run until one order is well ahead of any other. The engine's answer has no
 * say in that. */
enum { LEAD = 3, MOST_RUNS = 41, MOST_TRIES = 50, COLUMN = 30, ROWS_AROUND = 6 };

typedef struct {
    char *order; /* the commonest; the caller frees it */
    int32_t votes, runs;
    bool settled;
} Poll;

static bool was_interrupted(const Log *log)
{
    for (size_t i = 0; i < log->count; i++)
        if (log->records[i].kind == RECORD_GAP)
            return true;
    return false;
}

/* If all its tries are interrupted, that is probably the scenario's own doing. */
static Log run_undisturbed(const GoBinary *go_binary, const Scenario *scenario)
{
    Log log = go_binary_run(go_binary, scenario);
    for (int32_t tries = 1; tries < MOST_TRIES && was_interrupted(&log); tries++) {
        log_free(&log);
        log = go_binary_run(go_binary, scenario);
    }
    return log;
}

static Poll poll_go(const GoBinary *go_binary, const Scenario *scenario)
{
    char *orders[MOST_RUNS];
    int32_t votes[MOST_RUNS] = {0}; /* each is counted with the first of its kind */
    int32_t best = 0;
    Poll poll = {0};
    while (!poll.settled && poll.runs < MOST_RUNS) {
        Log log = run_undisturbed(go_binary, scenario);
        orders[poll.runs] = log_order(&log);
        log_free(&log);
        int32_t first = 0;
        while (strcmp(orders[first], orders[poll.runs]) != 0)
            first++;
        best = ++votes[first] > votes[best] ? first : best;
        poll.runs++;
        poll.settled = votes[best] >= LEAD;
        for (int32_t i = 0; i < poll.runs; i++)
            poll.settled &= i == best || votes[i] + LEAD <= votes[best];
    }
    for (int32_t i = 0; i < poll.runs; i++)
        if (i != best)
            free(orders[i]);
    poll.order = orders[best];
    poll.votes = votes[best];
    return poll;
}

static size_t count_prints(const char *order, size_t length)
{
    size_t count = 0;
    for (size_t i = 0; i < length; i++)
        count += order[i] == ',';
    return count;
}

/* Of a long order, the rows at each end and those around the first difference. */
static void print_side_by_side(const char *go, const char *ours)
{
    size_t same = 0;
    while (go[same] && go[same] == ours[same])
        same++;
    const size_t parting = count_prints(go, same);
    printf("    %-*s   %s\n", COLUMN, "Go", "gmpscope");
    bool skipping = false;
    for (size_t row = 0; *go || *ours; row++) {
        const int left = (int)strcspn(go, ",");
        const int right = (int)strcspn(ours, ",");
        const bool shown =
            row < 2 * ROWS_AROUND || (row + ROWS_AROUND >= parting && row <= parting + ROWS_AROUND);
        if (shown)
            printf("    %-*.*s %c %.*s\n", COLUMN, left, go,
                   left == right && strncmp(go, ours, (size_t)left) == 0 ? ' ' : '!', right, ours);
        else if (!skipping)
            printf("    %-*s   ...\n", COLUMN, "...");
        skipping = !shown;
        go += left + (go[left] == ',');
        ours += right + (ours[right] == ',');
    }
}

typedef struct {
    size_t cases, agree, unsettled, wavered, prints, deadlocks, panics;
} Tally;

static void print_tally(const char *name, const Tally *tally)
{
    if (tally->cases > 0)
        printf("| %-9s | %5zu | %4zu | %6zu | %9zu | %6zu | %7zu | %9zu |\n", name, tally->cases,
               tally->agree, tally->prints, tally->deadlocks, tally->panics, tally->wavered,
               tally->unsettled);
}

bool orders_compare(const GoBinary *go_binary, Scenario *const *scenarios, size_t count,
                    bool show_all, FILE *record)
{
    Tally tallies[2] = {0};
    for (size_t i = 0; i < count; i++) {
        const Scenario *scenario = scenarios[i];
        const bool generated = isdigit((unsigned char)scenario->name[0]);
        const Poll go = poll_go(go_binary, scenario);
        Log log = log_of_engine(scenario, CLOCK_LOCKSTEP, 1);
        char *ours = log_order(&log);
        const bool agrees = go.settled && strcmp(go.order, ours) == 0;
        Tally *tally = &tallies[generated];
        tally->cases++;
        tally->agree += agrees;
        tally->unsettled += !go.settled;
        tally->wavered += go.votes < go.runs;
        tally->prints += count_prints(go.order, strlen(go.order));
        tally->deadlocks += strstr(go.order, "(deadlock)") != NULL;
        tally->panics += strstr(go.order, "(panic)") != NULL;
        if (!agrees || !generated || show_all) {
            printf("\n%s%s: %s (Go gave this order in %d of %d runs)\n", generated ? "seed " : "",
                   scenario->name,
                   agrees       ? "the same"
                   : go.settled ? "DIFFERENT"
                                : "UNSETTLED",
                   go.votes, go.runs);
            print_side_by_side(go.order, ours);
        }
        if (record && go.settled)
            fprintf(record, "%s: %s\n", scenario->name, go.order);
        free(go.order);
        free(ours);
        log_free(&log);
    }
    printf("\n| Run order | Cases | Same | Prints | Deadlocks | Panics | Wavered | Unsettled |\n"
           "|-----------|------:|-----:|-------:|----------:|-------:|--------:|----------:|\n");
    print_tally("written", &tallies[0]);
    print_tally("generated", &tallies[1]);
    return tallies[0].agree + tallies[1].agree == count;
}
