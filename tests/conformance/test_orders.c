/* The engine against the orders that real Go gave, which needs no Go. */
#include "tests/support/test.h"

#include "tests/conformance/cases.h"
#include "tests/conformance/log.h"

/* Runs each recorded case with `sets` added, and returns how many differ from Go. */
static size_t count_departures(const char *sets, int64_t seed, size_t enough)
{
    FILE *file = fopen(RECORDED_ORDERS, "r");
    assert_non_null(file);
    char *line = NULL;
    size_t room = 0;
    size_t cases = 0;
    size_t departures = 0;
    while (departures < enough && getline(&line, &room, file) > 0) {
        const char *colon = strstr(line, ": ");
        if (line[0] == '#' || !colon)
            continue;
        line[strcspn(line, "\n")] = '\0';
        char name[MAX_TEXT];
        snprintf(name, sizeof name, "%.*s %s", (int)(colon - line), line, sets);
        Scenario *scenario = case_load(name);
        Log log = log_of_engine(scenario, CLOCK_LOCKSTEP, seed);
        char *order = log_order(&log);
        const bool departs = strcmp(order, colon + 2) != 0;
        if (departs && !sets[0])
            print_error("case %s\nGo:   %s\nours: %s\n", name, colon + 2, order);
        departures += departs;
        cases++;
        free(order);
        log_free(&log);
        scenario_free(scenario);
    }
    free(line);
    fclose(file);
    assert_true(departures == enough || cases >= 300);
    return departures;
}

TEST(lockstep_runs_every_case_in_the_order_that_go_did)
{
    assert_int_equal(count_departures("", 1, 5), 0);
    assert_int_equal(count_departures("", 2, 5), 0);
}

TEST(the_cases_tell_go_from_a_scheduler_that_is_slightly_wrong)
{
    static const char *const slips[] = {"runnext=off", "global-check=60", "global-check=62",
                                        "ring=128",    "ring=512",        "steal=middle"};
    for (size_t i = 0; i < COUNT_OF(slips); i++)
        assert_int_equal(count_departures(slips[i], 1, 3), 3);
}

/* Looks that are exactly 10ms apart must each poll, as Go's slightly later ones do. */
TEST(behind_busy_ps_the_network_is_polled_on_every_look_of_sysmon)
{
    Scenario *scenario = case_load("app/lessons/trading.gmp part=yield");
    Log log = log_of_engine(scenario, CLOCK_LOCKSTEP, 1);
    Nanos longest = 0;
    for (size_t i = 0; i < log.count; i++)
        if (log.records[i].kind == RECORD_LATE)
            longest = nanos_max(longest, log.records[i].value);
    assert_in_range(longest, 8 * MILLISECOND, 13 * MILLISECOND);
    log_free(&log);
    scenario_free(scenario);
}
