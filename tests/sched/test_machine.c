/* The settings `cores` and `quota`. */
#include "tests/sched/common.h"

#define EIGHT_TASKS "set procs 8\n" WORKERS(8, "cpu 30ms")

TEST(more_ps_than_cores_are_no_faster)
{
    assert_in_range(time_taken(EIGHT_TASKS, ""), 30 * MS, 31 * MS);
    assert_in_range(time_taken(EIGHT_TASKS, "cores=8"), 30 * MS, 31 * MS);
    assert_in_range(time_taken(EIGHT_TASKS, "cores=2"), 120 * MS, 124 * MS);
    assert_in_range(time_taken(EIGHT_TASKS, "cores=1"), 240 * MS, 242 * MS);
}

TEST(the_cores_are_shared_evenly)
{
    Run *run = RUN(EIGHT_TASKS, .sets = "cores=2");
    assert_in_range(run_nth(run, EV_EXIT, 1)->t, 90 * MS, 124 * MS);
    run_free(run);
}

TEST(a_thread_that_sleeps_needs_no_core)
{
    assert_in_range(time_taken(WORKERS(20, "syscall 50ms"), "cores=1"), 50 * MS, 52 * MS);
}

TEST(untimed_statements_need_a_core_too)
{
    const char *text = "chan c 1\nset op-cost 10us\n" WORKERS(
        4, "repeat 500\nselect\ncase recv c\ndefault\nend\nend");
    assert_true(time_taken(text, "cores=1") > 3 * time_taken(text, ""));
}

/* The kernel's own example: 20% of a CPU runs for a fifth of each period. */
TEST(a_quota_stops_the_process_until_the_next_period)
{
    Run *run = RUN(FUNC("main", "cpu 50ms"), .sets = "procs=1 quota=0.2");
    assert_int_equal(run_count(run, EV_THROTTLE), 4);
    assert_in_range(run_nth(run, EV_THROTTLE, 1)->t, 20 * MS, 20 * MS + 10 * US);
    assert_int_equal(run_nth(run, EV_THROTTLE, 2)->t, 100 * MS);
    assert_in_range(run->model->totals.throttled, 159 * MS, 160 * MS);
    assert_in_range(run->model->last_exit, 210 * MS, 211 * MS);
    run_free(run);
}

TEST(nothing_happens_while_the_process_is_throttled)
{
    Run *run = RUN(FUNC("client", "net 50ms") FUNC("worker", "spin 30ms")
                       FUNC("main", "go client\ngo worker x8\nwait"),
                   .sets = "procs=8 quota=2");
    const Event *begin = run_nth(run, EV_THROTTLE, 1);
    assert_in_range(begin->t, 25 * MS, 28 * MS);
    for (const Event *event = begin; event->t < 100 * MS; event++)
        assert_true(event == begin || event->kind == EV_CORE);
    run_free(run);
}

TEST(unused_quota_is_not_saved_up)
{
    assert_in_range(time_taken(FUNC("main", "net 300ms\ncpu 60ms"), "procs=1 quota=0.5"), 410 * MS,
                    411 * MS);
}

TEST(as_many_ps_as_the_quota_are_never_throttled)
{
    Run *run = RUN(WORKERS(40, "cpu 5ms..25ms\nsyscall 1ms"), .sets = "procs=2 quota=2");
    assert_int_equal(run_count(run, EV_THROTTLE), 0);
    run_free(run);
}

TEST(both_can_change_during_a_run)
{
    assert_in_range(time_taken(EIGHT_TASKS "at 10ms set cores 1\nat 90ms set cores enough\n", ""),
                    99 * MS, 103 * MS);
    assert_in_range(
        time_taken(FUNC("main", "cpu 30ms") "at 50ms set quota off\n", "procs=1 quota=0.1"),
        70 * MS, 71 * MS);
}

/* A slow machine can only make these later. */
TEST(real_threads_are_held_to_the_cores_and_the_quota)
{
    Run *run = RUN("set procs 4\n" WORKERS(4, "cpu 12ms"), .sets = "cores=1", .live = true);
    assert_true(run->model->last_exit > 36 * MS);
    run_free(run);
    run = RUN(FUNC("main", "cpu 30ms"), .sets = "quota=0.01", .live = true, .duration = 50 * MS);
    assert_int_equal(run->model->ending, END_TIME);
    run_free(run);
}
