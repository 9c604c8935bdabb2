/* What the engine's tests share. */
#pragma once

#include "tests/support/test.h"

#include "tests/support/run.h"

#define MS MILLISECOND
#define US MICROSECOND

/* A function, from its statements with "\n" between them. */
#define FUNC(name, body) "func " name "\n" body "\nend\n"

/* main starts that many workers, and waits for them. */
#define WORKERS(count, body) FUNC("worker", body) FUNC("main", "go worker x" #count "\nwait")

/* A comma-separated list of the Gs that an event moves. */
static inline void assert_moves(const Event *event, const char *expected)
{
    char buffer[MAX_TEXT];
    Text text = TEXT_IN(buffer);
    for (uint32_t i = 0; i < event->count; i++)
        text_addf(&text, "%s%u", i > 0 ? "," : "", event->gs[i]);
    assert_string_equal(buffer, expected);
}

static inline void assert_all_done(const Run *run)
{
    assert_true(run->model->ended);
    assert_int_equal(run->model->ending, END_DONE);
    assert_int_equal(run->model->totals.finished, run->model->totals.created);
}

/* These three run a scenario to its end, in lockstep. */
static inline void assert_prints(const char *text, const char *sets, const char *expected)
{
    Run *run = RUN(text, .sets = sets);
    assert_string_equal(run->printed, expected);
    run_free(run);
}

static inline Nanos time_taken(const char *text, const char *sets)
{
    Run *run = RUN(text, .sets = sets);
    assert_all_done(run);
    const Nanos elapsed = run->model->last_exit;
    run_free(run);
    return elapsed;
}

static inline Nanos time_of_first_print(const char *text, const char *sets)
{
    Run *run = START(text, .sets = sets);
    const Nanos t = run_to(run, EV_PRINT).t;
    run_free(run);
    return t;
}
