/* Goroutines that are locked to their threads. The fold refuses any run on the wrong thread. */
#include "tests/sched/common.h"

#define LOCKED_AMONG_OTHERS                                                                        \
    FUNC("locked",                                                                                 \
         "lockthread\nrepeat 20\nprint here\nyield\nsleep 50us\nsyscall 30us\nend\nunlockthread")  \
    FUNC("other", "repeat 40\ncpu 20us\nyield\nend")                                               \
    FUNC("main", "go locked\ngo other x4\nwait")

static void assert_stays_on_its_thread(Run *run)
{
    assert_all_done(run);
    const Event *lock = run_nth(run, EV_LOCK_THREAD, 1);
    const Event *unlock = run_nth(run, EV_LOCK_THREAD, 2);
    for (const Event *event = lock; event < unlock; event++)
        if (event->kind == EV_RUN)
            assert_int_equal(event->g == lock->g, event->m == lock->m);
    assert_int_equal(run_count(run, EV_PRINT), 20);
    run_free(run);
}

TEST(a_locked_goroutine_and_its_thread_keep_to_each_other_on_both_clocks)
{
    assert_stays_on_its_thread(RUN(LOCKED_AMONG_OTHERS, .sets = "procs=1"));
    assert_stays_on_its_thread(RUN(LOCKED_AMONG_OTHERS, .sets = "procs=3"));
    assert_stays_on_its_thread(RUN(LOCKED_AMONG_OTHERS, .sets = "procs=3", .live = true));
}

TEST(each_locked_waiter_costs_a_thread)
{
    Run *run = RUN(WORKERS(30, "lockthread\nsleep 10ms\nunlockthread"), .sets = "procs=1");
    assert_int_equal(run->model->m_count, 31);
    run_free(run);
}

TEST(a_switch_to_a_locked_goroutine_costs_two_wakeups)
{
    const char *text = "param first yield\n" FUNC("main", "{first}\nrepeat 100\nyield\nend");
    const Nanos more = time_taken(text, "procs=1 first=lockthread") - time_taken(text, "procs=1");
    assert_in_range(more, 990 * US, 1010 * US);
}

TEST(the_thread_of_a_goroutine_that_exits_locked_is_never_used_again)
{
    Run *run = RUN(FUNC("worker", "lockthread\nlockthread\nunlockthread")
                       FUNC("main", "repeat 3\ngo worker\nwait\nend"),
                   .sets = "procs=1");
    assert_all_done(run);
    assert_int_equal(run->model->m_count, 4);
    for (int32_t m = 0; m < 3; m++)
        assert_int_equal(run->model->ms[m].state, M_RETIRED);
    run_free(run);
}

TEST(a_locked_main_ends_the_run_with_no_more_threads)
{
    Run *run = RUN(FUNC("main", "unlockthread\nlockthread\ngo task"), .sets = "procs=1");
    assert_int_equal(run->model->ending, END_DONE);
    assert_int_equal(run->model->m_count, 1);
    run_free(run);
}

TEST(a_locked_goroutine_can_deadlock)
{
    Run *run = RUN("chan c\n" FUNC("main", "lockthread\nrecv c"));
    assert_int_equal(run->model->ending, END_DEADLOCK);
    run_free(run);
}
