/* How runs end, on both clocks. */
#include "tests/sched/common.h"

#include "engine/base/sanitisers.h"

static void assert_ends(const char *text, Ending ending, const char *message, uint32_t line)
{
    for (int32_t live = 0; live < 2; live++) {
        Run *run = RUN(text, .live = live);
        assert_int_equal(run->model->ending, ending);
        assert_non_null(strstr(run->model->end_message, message));
        assert_int_equal(run->model->end_line, line);
        run_free(run);
    }
}

TEST(the_run_ends_when_main_returns_and_cuts_the_others_off)
{
    Run *run = RUN(FUNC("main", "go hog\ncpu 1ms"));
    assert_int_equal(run->model->ending, END_DONE);
    assert_in_range(run->model->ended_at, MS, 2 * MS);
    assert_int_equal(run->model->totals.finished, 1);
    run_free(run);
}

TEST(a_pending_cue_and_what_it_starts_keep_the_run_going)
{
    assert_in_range(time_taken(FUNC("main", "") "at 50ms hog\n", ""), 350 * MS, 351 * MS);
}

TEST(a_scenario_with_nothing_to_do_is_done)
{
    assert_ends("title Nothing\n", END_DONE, "", 0);
}

TEST(the_run_ends_when_its_time_is_up)
{
    for (int32_t live = 0; live < 2; live++) {
        Run *run = RUN(WORKERS(8, "repeat forever\nyield\nend"), .duration = 2 * MS, .live = live);
        assert_int_equal(run->model->ending, END_TIME);
        assert_in_range(run->model->ended_at, 2 * MS, live ? NEVER : 2 * MS);
        run_free(run);
    }
}

TEST(goroutines_that_all_wait_forever_are_a_deadlock)
{
    assert_ends("chan c\n" WORKERS(9, "sleep 1ms\nsyscall 1ms\nrecv c"), END_DEADLOCK, "", 0);
    assert_ends("mutex m\n" FUNC("main", "lock m\nlock m"), END_DEADLOCK, "", 0);
    assert_ends("set idle retire\nchan c\n" WORKERS(9, "recv c"), END_DEADLOCK, "", 0);
}

TEST(a_cue_to_come_may_yet_break_a_deadlock)
{
    assert_ends("chan c\n" FUNC("hero", "send c") FUNC("main", "recv c") "at 5ms burst 1 hero\n",
                END_DONE, "", 0);
}

/* With preemption, main could leave a slow M0 just before the block. */
#define BLOCKED_MAIN "set preempt off\nwhen run 1 block M0\n" FUNC("main", "cpu 1000s")

TEST(a_thread_that_no_one_will_unblock_is_a_deadlock)
{
    assert_ends(BLOCKED_MAIN, END_DEADLOCK, "M0 is blocked", 0);
    assert_ends("set handoff off\n" BLOCKED_MAIN, END_DEADLOCK, "M0 is blocked", 0);
}

TEST(misuse_of_a_channel_or_a_mutex_is_a_panic_on_its_line)
{
    assert_ends("chan c\n" FUNC("main", "close c\nsend c"), END_PANIC, "send on closed channel 'c'",
                4);
    assert_ends("chan c\n" FUNC("main", "close c\nclose c"), END_PANIC, "close of closed", 4);
    assert_ends("mutex m\n" FUNC("main", "unlock m"), END_PANIC, "unlock of unlocked mutex 'm'", 3);
    assert_ends("chan c\n" FUNC("sender", "send c")
                    FUNC("main", "go sender\nsleep 1ms\nclose c\nwait"),
                END_PANIC, "G2 (sender)", 3);
}

TEST(too_many_threads_end_the_run)
{
#ifdef WITH_TSAN
    skip(); /* it cannot follow more than 8,128 threads or fibers */
#endif
    Run *run = RUN(WORKERS(10100, "syscall 1s"));
    assert_int_equal(run->model->ending, END_LIMIT);
    assert_non_null(strstr(run->model->end_message, "10,000 threads"));
    assert_int_equal(run->model->m_count, MAX_THREADS);
    run_free(run);
}

TEST(too_many_goroutines_end_the_run)
{
    assert_ends(FUNC("main", "go task x10000000 on P1"), END_LIMIT, "10,000,000 live goroutines",
                0);
}

TEST(cues_that_set_each_other_off_end_the_run)
{
    Run *run = RUN("at 0 burst 1\nwhen spawn burst 50\n");
    assert_int_equal(run->model->ending, END_LIMIT);
    assert_non_null(strstr(run->model->end_message, "set each other off"));
    run_free(run);
}

TEST(a_burst_after_the_end_starts_the_run_again_where_it_stopped)
{
    for (int32_t live = 0; live < 2; live++) {
        Run *run = RUN(WORKERS(4, "cpu 1ms"), .live = live, .attended = true);
        const Nanos stopped = run_command(run, "set dc 3").t;
        assert_false(run_take(run, NEVER));
        assert_int_equal(run_command(run, "burst 6").t, stopped);
        assert_false(run->model->ended);
        run_to(run, EV_END);
        assert_all_done(run);
        assert_int_equal(run->model->totals.finished, 11);
        run_free(run);
    }
}

TEST(a_cue_on_the_end_starts_the_run_again_only_if_someone_is_watching)
{
    for (int32_t attended = 0; attended < 2; attended++) {
        Run *run = RUN(FUNC("main", "") "when end 1 burst 2\n", .attended = attended);
        run_until(run, NEVER);
        assert_int_equal(run->model->totals.finished, attended ? 3 : 1);
        run_free(run);
    }
}

TEST(a_run_that_panicked_takes_no_burst)
{
    Run *run = RUN("mutex m\n" FUNC("main", "unlock m"), .attended = true);
    assert_non_null(strstr(run_command(run, "burst 1").text, "restart"));
    assert_true(run->model->ended);
    run_free(run);
}

TEST(an_engine_can_be_stopped_at_any_moment)
{
    const char *text = "chan c\n" FUNC("worker", "syscall 20us\nsend c")
        FUNC("main", "repeat forever\ngo worker x8\nrepeat 8\nrecv c\nend\nend");
    for (size_t events = 0; events < 400; events += 7) {
        Run *run = START(text, .live = events % 2, .sets = events % 2 ? "op-cost=0" : "");
        while (run->count < events)
            assert_int_not_equal(run_next(run).kind, EV_END);
        run_free(run);
    }
}

TEST(real_threads_wait_for_a_reader_that_lags_and_can_be_stopped_there)
{
    Run *run = START(WORKERS(8, "repeat forever\nyield\nend"), .live = true, .sets = "op-cost=0");
    while (run->count < 200000) /* three times what the stream holds */
        assert_int_not_equal(run_next(run).kind, EV_END);
    run_free(run);
}
