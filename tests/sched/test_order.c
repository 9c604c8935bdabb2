/* The order in which one P runs its goroutines. Each .expected in order/ is what the same program
 * printed in Go 1.26 with GOMAXPROCS=1. */
#include "tests/sched/common.h"

#include "engine/base/memory.h"

static char *read_order_file(const char *name, const char *extension)
{
    enum { ROOM = 8192 };
    char path[MAX_TEXT];
    (void)snprintf(path, sizeof path, "tests/sched/order/%s.%s", name, extension);
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    char *text = memory_alloc(ROOM, 1);
    assert_in_range(fread(text, 1, ROOM, file), 1, ROOM - 1);
    fclose(file);
    return text;
}

static void assert_order_is_gos(const char *name, RunOptions options)
{
    char *text = read_order_file(name, "gmp");
    char *expected = read_order_file(name, "expected");
    Run *run = run_whole(text, options);
    assert_string_equal(run->printed, expected);
    run_free(run);
    free(expected);
    free(text);
}

TEST(lockstep_prints_what_go_printed_on_any_seed)
{
    static const char *const names[] = {"barge",   "mainyield", "mutex",      "pingpong", "sleeps",
                                        "spawn10", "spawn300",  "timerbatch", "yield3"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        for (uint64_t seed = 1; seed <= 5; seed++)
            assert_order_is_gos(names[i], (RunOptions){.seed = seed});
}

/* The others have timers or a mutex that may starve, and so depend on the machine's speed. */
TEST(real_threads_print_what_go_printed)
{
    static const char *const names[] = {"mainyield", "pingpong", "spawn10", "spawn300", "yield3"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        assert_order_is_gos(names[i], (RunOptions){.live = true, .sets = "preempt=off"});
}

TEST(the_last_goroutine_started_runs_first_unless_runnext_is_off)
{
    assert_prints(WORKERS(3, "print {n}"), "procs=1", "3\n1\n2\n");
    assert_prints(WORKERS(3, "print {n}"), "procs=1 runnext=off", "1\n2\n3\n");
}

TEST(only_a_goroutine_from_runnext_inherits_the_tick)
{
    Run *run = RUN(WORKERS(3, "cpu 1us"), .sets = "procs=1");
    const int64_t ticks[] = {6, 6, 7, 8, 8};
    assert_int_equal(run_count(run, EV_RUN), COUNT_OF(ticks));
    for (size_t i = 0; i < COUNT_OF(ticks); i++)
        assert_int_equal(run_nth(run, EV_RUN, i + 1)->value, ticks[i]);
    run_free(run);
}

TEST(a_full_ring_spills_its_oldest_half_and_then_the_newcomer)
{
    Run *run = RUN(WORKERS(6, "cpu 1us"), .sets = "procs=1 ring=4");
    assert_int_equal(run_count(run, EV_SPILL), 1);
    assert_moves(run_nth(run, EV_SPILL, 1), "2,3,6");
    run_free(run);
}

TEST(a_p_takes_its_share_of_the_global_queue_and_at_most_half_a_ring)
{
    Run *run = RUN("at 0 burst 20 on global\n", .sets = "procs=4");
    assert_moves(run_nth(run, EV_REFILL, 1), "2,3,4,5,6");
    run_free(run);
    run = RUN("at 0 burst 20 on global\n", .sets = "procs=1 ring=8 global-check=0");
    assert_moves(run_nth(run, EV_REFILL, 1), "2,3,4");
    run_free(run);
}

static const Event *run_of_global_g(const Run *run)
{
    return run_first_of(run, EV_RUN, 2);
}

TEST(a_busy_p_looks_at_the_global_queue_on_every_61st_tick_or_as_set)
{
    const char *text =
        FUNC("task", "cpu 1us") FUNC("main", "go task on global\ngo task x100\nwait");
    const struct {
        const char *sets;
        int64_t tick;
        bool fairness;
    } cases[] = {{"procs=1", 62, true},
                 {"procs=1 global-check=10", 11, true},
                 {"procs=1 global-check=0", 106, false}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Run *run = RUN(text, .sets = cases[i].sets);
        assert_int_equal(run_of_global_g(run)->value, cases[i].tick);
        assert_int_equal(run_of_global_g(run)->extra, cases[i].fairness);
        run_free(run);
    }
}

TEST(a_dispatch_and_an_untimed_statement_each_take_op_cost)
{
    assert_int_equal(time_taken(FUNC("main", "repeat 9\nprint x\nend"), "procs=1 op-cost=1ms") -
                         time_taken(FUNC("main", "repeat 4\nprint x\nend"), "procs=1 op-cost=1ms"),
                     5 * MS);
    assert_int_equal(time_taken("at 0 burst 3\n" FUNC("task", ""), "procs=1 op-cost=1ms") -
                         time_taken("at 0 burst 1\n" FUNC("task", ""), "procs=1 op-cost=1ms"),
                     2 * MS);
}

TEST(loops_nest_and_may_be_empty)
{
    assert_prints(FUNC("main", "repeat 2\nprint a\nrepeat 0\nprint no\nend\nrepeat 9\nend\n"
                               "repeat 2\nprint b\nend\nend"),
                  "", "a\nb\nb\na\nb\nb\n");
}
