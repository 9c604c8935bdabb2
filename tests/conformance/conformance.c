/* Holds the engine against real Go. `make conformance` runs it; docs/conformance.md explains. */
#include <errno.h>
#include <glob.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/fatal.h"
#include "engine/base/memory.h"
#include "tests/conformance/cases.h"
#include "tests/conformance/orders.h"
#include "tests/conformance/timings.h"
#include "tests/conformance/translate.h"

enum { ARG_GO = 1, ARG_FOLDER, ARG_SEEDS, ARG_RUNS, ARG_CASE, ARG_RECORD, ARG_COUNT };

static const char *const WRITTEN[] = {
    "tests/conformance/scenarios/starve.gmp",
    "tests/conformance/scenarios/halves.gmp workers=2",
    "tests/conformance/scenarios/halves.gmp workers=7",
    "tests/conformance/scenarios/halves.gmp workers=40",
    "tests/conformance/scenarios/halves.gmp workers=257",
};

typedef struct {
    Scenario **items;
    size_t count, capacity;
} Cases;

static void add_case(Cases *cases, const char *name)
{
    cases->items =
        memory_reserve(cases->items, &cases->capacity, cases->count + 1, sizeof(Scenario *));
    cases->items[cases->count++] = case_load(name);
}

static void add_orders(Cases *cases, int32_t seeds)
{
    glob_t found;
    if (glob("tests/sched/order/*.gmp", 0, NULL, &found) != 0)
        fatal("there is no tests/sched/order; run this from the top of the source tree");
    for (size_t i = 0; i < found.gl_pathc; i++)
        add_case(cases, found.gl_pathv[i]);
    globfree(&found);
    for (size_t i = 0; i < COUNT_OF(WRITTEN); i++)
        add_case(cases, WRITTEN[i]);
    for (int32_t seed = 1; seed <= seeds; seed++) {
        char name[MAX_NAME];
        snprintf(name, sizeof name, "%d", seed);
        add_case(cases, name);
    }
}

static int32_t count_from(const char *name, const char *text)
{
    enum { MOST = 100000 };
    char *end = NULL;
    const long count = strtol(text, &end, 10);
    if (end == text || *end || count < 0 || count > MOST)
        fatal("%s must be a number from 0 to %d, not '%s'", name, MOST, text);
    return (int32_t)count;
}

/* The old file stays until the new one is whole. */
static bool compare_and_record(const GoBinary *go_binary, const Cases *cases, size_t count)
{
    FILE *record = fopen(RECORDED_ORDERS ".new", "w");
    if (!record)
        fatal("cannot write %s.new: %s", RECORDED_ORDERS, strerror(errno));
    fputs("# Each case, and what it printed in Go. `make conformance RECORD=1` writes this file.\n",
          record);
    const bool agree = orders_compare(go_binary, cases->items, count, false, record);
    if (fclose(record) != 0 || rename(RECORDED_ORDERS ".new", RECORDED_ORDERS) != 0)
        fatal("cannot write %s: %s", RECORDED_ORDERS, strerror(errno));
    return agree;
}

int main(int argc, char **argv)
{
    if (argc != ARG_COUNT) {
        fputs("usage: conformance GO FOLDER SEEDS RUNS CASE RECORD; the last two may be empty\n",
              stderr);
        return 2;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    const bool one = argv[ARG_CASE][0] != '\0';
    const int32_t seeds = count_from("SEEDS", argv[ARG_SEEDS]);
    const int32_t runs = one ? 0 : count_from("RUNS", argv[ARG_RUNS]);
    Cases cases = {0};
    if (one) {
        add_case(&cases, argv[ARG_CASE]);
        fputs(cases.items[0]->text, stdout);
        translate(stdout, cases.items[0]);
    } else if (seeds > 0) {
        add_orders(&cases, seeds);
    }
    const size_t orders = cases.count;
    for (size_t i = 0; runs > 0 && timings_case(i); i++)
        add_case(&cases, timings_case(i));
    if (cases.count == 0)
        fatal("with SEEDS=0 and RUNS=0 there is nothing to compare");

    const GoBinary go_binary =
        go_binary_build(argv[ARG_GO], argv[ARG_FOLDER], cases.items, cases.count);
    bool agree = true;
    if (orders > 0 && argv[ARG_RECORD][0] && !one)
        agree = compare_and_record(&go_binary, &cases, orders);
    else if (orders > 0)
        agree = orders_compare(&go_binary, cases.items, orders, one, NULL);
    if (runs > 0)
        timings_compare(&go_binary, cases.items + orders, runs);
    for (size_t i = 0; i < cases.count; i++)
        scenario_free(cases.items[i]);
    free(cases.items);
    return agree ? 0 : 1;
}
