/* Preemption, syscalls and handoffs. */
#include "tests/sched/common.h"

#include "engine/model/summary.h"

/* G2 waits on the one P while G1 does that. */
#define BEHIND(statements)                                                                         \
    "set procs 1\n" FUNC("small", "print ran") FUNC("main", "go small\n" statements "\nwait")

static Nanos wait_behind(const char *text, const char *sets)
{
    Run *run = START(text, .sets = sets, .attended = true);
    run_to(run, EV_PRINT);
    const Nanos wait = run_first_of(run, EV_RUN, 2)->t - run_first_of(run, EV_SPAWN, 2)->t;
    run_free(run);
    return wait;
}

TEST(a_tight_loop_gives_way_only_to_a_signal)
{
    assert_in_range(wait_behind(BEHIND("spin 300ms"), ""), 10 * MS, 21 * MS);
    assert_int_equal(wait_behind(BEHIND("spin 300ms"), "preempt=cooperative"), 300 * MS + 500);
}

TEST(a_loop_with_safe_points_gives_way_unless_preemption_is_off)
{
    assert_in_range(wait_behind(BEHIND("cpu 300ms"), "preempt=cooperative"), 10 * MS, 21 * MS);
    assert_in_range(wait_behind(BEHIND("cpu 300ms"), "preempt=off"), 300 * MS, 301 * MS);
}

TEST(a_request_that_a_tight_loop_ignored_is_seen_at_the_next_safe_point)
{
    assert_in_range(wait_behind(BEHIND("spin 50ms\ncpu 300ms"), "preempt=cooperative"), 50 * MS,
                    51 * MS);
}

TEST(no_endless_loop_escapes_preemption)
{
    static const char *const texts[] = {
        BEHIND("repeat forever\nend"),
        BEHIND("repeat forever\nrepeat 5\nend\nend"),
        BEHIND("repeat forever\nrepeat 0\nyield\nend\nend"),
        BEHIND("repeat forever\ngo small x0\nend"),
        BEHIND("repeat forever\nsleep 0\nend"),
        BEHIND("repeat forever\nspin 100ns\nend"),
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        assert_in_range(wait_behind(texts[i], ""), 10 * MS, 21 * MS);
        Run *run = START(texts[i], .live = true, .sets = "op-cost=0");
        run_to(run, EV_PRINT);
        run_free(run);
    }
}

TEST(a_real_sigurg_stops_a_tight_loop_whether_it_waits_or_burns)
{
    for (int32_t burn = 0; burn < 2; burn++) {
        Run *run = START(FUNC("main", "spin 1000s"), .live = true, .sets = burn ? "work=burn" : "");
        const Event preempt = run_to(run, EV_PREEMPT);
        assert_int_equal(preempt.how, BY_SIGURG);
        assert_true(run_nth(run, EV_SIGNAL, 1)->value >= 10 * MS);
        run_free(run);
    }
}

TEST(a_real_thread_that_cooperates_finishes_its_tight_loop_first)
{
    Run *run = START("set procs 1\nset runnext off\nat 0 hog\nat 0 burst 1\n", .live = true,
                     .sets = "preempt=cooperative");
    engine_set_speed(run->engine, 10 * SECOND);
    assert_true(run_to(run, EV_EXIT).t >= 300 * MS);
    assert_int_equal(run_count(run, EV_RUN), 1);
    run_free(run);
}

TEST(after_the_first_a_slice_of_10ms_lasts_20)
{
    Run *run = RUN(WORKERS(2, "spin 100ms"), .sets = "procs=1");
    assert_in_range(run_nth(run, EV_PREEMPT, 1)->t, 10 * MS, 15 * MS);
    for (size_t nth = 2; nth <= 8; nth++)
        assert_int_equal(run_nth(run, EV_PREEMPT, nth)->t - run_nth(run, EV_PREEMPT, nth - 1)->t,
                         20 * MS);
    assert_all_done(run);
    assert_in_range(run->model->last_exit, 200 * MS, 201 * MS); /* no work is lost or done twice */
    run_free(run);
}

TEST(the_slice_can_be_set)
{
    assert_in_range(wait_behind(BEHIND("spin 300ms"), "slice=50ms"), 50 * MS, 61 * MS);
}

TEST(a_pair_that_wake_each_other_share_one_slice)
{
    const char *text =
        "chan ball\n" FUNC("small", "print ran") FUNC("pong", "range ball\ncpu 100us\nend")
            FUNC("main", "go small\ngo pong\nrepeat forever\nsend ball\nend");
    assert_in_range(wait_behind(text, "procs=1"), 10 * MS, 21 * MS);
}

TEST(sysmon_backs_off_after_50_quiet_looks_and_sleeps_while_all_ps_are_idle)
{
    Run *run = RUN(FUNC("main", "cpu 40ms\nsleep 1s"));
    assert_int_equal(run_nth(run, EV_SYSMON, 1)->value, 20 * US);
    assert_int_equal(run_nth(run, EV_SYSMON, 2)->t, 51 * 20 * US);
    for (size_t nth = 2; nth <= 11; nth++)
        assert_int_equal(run_nth(run, EV_SYSMON, nth)->value, nanos_min(10 * US << nth, 10 * MS));
    assert_in_range(run_count(run, EV_SYSMON), 12, 16);
    run_free(run);
}

TEST(a_handoff_is_quick_until_sysmon_has_backed_off)
{
    assert_in_range(wait_behind(BEHIND("syscall 200ms"), ""), 20 * US, 150 * US);
    const char *late = "set procs 1\nset preempt off\n" FUNC("small", "print ran")
        FUNC("main", "sleep 1ms\nrepeat 30\ncpu 1ms\nyield\nend\ngo small\nsyscall 200ms");
    assert_in_range(wait_behind(late, ""), 10 * MS, 20 * MS);
}

TEST(a_handoff_can_be_immediate_or_off)
{
    assert_in_range(wait_behind(BEHIND("syscall 200ms"), "handoff=immediate"), 0, 10 * US);
    assert_in_range(wait_behind(BEHIND("syscall 200ms"), "handoff=off"), 200 * MS, 201 * MS);
}

TEST(a_short_syscall_keeps_its_p)
{
    Run *run = RUN(BEHIND("repeat 100\nsyscall 5us\nend"));
    assert_int_equal(run_count(run, EV_HANDOFF), 0);
    assert_int_equal(run->model->m_count, 1);
    run_free(run);
}

TEST(a_p_that_no_one_needs_is_left_in_its_syscall_for_10ms)
{
    Run *run = RUN(FUNC("main", "syscall 200ms"));
    assert_in_range(run_nth(run, EV_HANDOFF, 1)->t, 10 * MS, 21 * MS);
    assert_int_equal(run_nth(run, EV_RUN, 2)->how, FROM_SYSCALL); /* on the P that is idle */
    run_free(run);
}

TEST(a_thread_that_returns_to_no_p_queues_its_goroutine_and_parks)
{
    Run *run = START("set procs 1\n" FUNC("main", "go hog\nsyscall 2ms"));
    const Event ready = run_to(run, EV_READY);
    assert_int_equal(ready.other, WAKER_SYSCALL);
    assert_int_equal(ready.how, QUEUE_GLOBAL);
    assert_int_equal(run_to(run, EV_SLEEP).m, ready.m);
    run_free(run);
}

TEST(a_thread_that_returns_takes_its_old_p_from_another_syscall)
{
    Run *run = RUN("set procs 1\n" FUNC("other", "cpu 1990us\nsyscall 5ms")
                       FUNC("main", "go other\nsyscall 2100us"));
    assert_int_equal(run_nth(run, EV_HANDOFF, 2)->how, TAKEN_BY_RETURN);
    run_free(run);
}

TEST(a_syscall_costs_a_thread_and_a_network_wait_does_not)
{
    Run *syscalls = RUN(WORKERS(100, "syscall 200ms"), .sets = "procs=2");
    Run *waits = RUN(WORKERS(100, "net 200ms"), .sets = "procs=2");
    assert_in_range(syscalls->model->m_count, 100, 102);
    assert_in_range(waits->model->m_count, 1, 3);
    assert_in_range(syscalls->model->last_exit, 200 * MS, 205 * MS);
    run_free(syscalls);
    run_free(waits);
}

#define CHAIN FUNC("link", "go link") FUNC("main", "go link\nyield\nprint back")

TEST(a_chain_of_launches_is_preempted)
{
    for (uint64_t seed = 1; seed <= 3; seed++) {
        Run *run = START(CHAIN, .sets = "procs=1 op-cost=5us", .seed = seed);
        assert_in_range(run_to(run, EV_PRINT).t, 10 * MS, 500 * MS);
        run_free(run);
    }
}

TEST(a_wait_that_never_ends_counts_as_starving)
{
    Run *run =
        RUN(CHAIN, .sets = "procs=1 op-cost=5us preempt=off global-check=0", .duration = 30 * MS);
    Summary summary = summary_of(run->model, run->model->now);
    const FuncSummary *main_func = &summary.funcs[run->scenario->main];
    assert_in_range(main_func->wait.max, 0, MS);
    assert_in_range(main_func->starved, 29 * MS, 30 * MS);
    summary_free(&summary);
    run_free(run);
}

TEST(the_read_after_a_network_wait_makes_sysmon_quick_again)
{
    assert_in_range(wait_behind("set procs 1\n" FUNC("small", "print ran")
                                    FUNC("main", "cpu 60ms\nnet 100ms\ngo small\nsyscall 100ms"),
                                ""),
                    20 * US, 200 * US);
}
