/* Stopping the world, and marking. */
#include "tests/sched/common.h"

#include "engine/model/summary.h"

static const Event *nth_step(const Run *run, GcStep step, size_t nth)
{
    FOR_EACH_EVENT(event, run, EV_GC)
        if (event->how == step && --nth == 0)
            return event;
    fail_msg("there are too few of step %u", step);
    return NULL;
}

/* The time that Ps marked as that kind of worker, summed. */
static Nanos time_marked(const Run *run, GcWorker worker)
{
    Nanos sum = 0;
    FOR_EACH_EVENT(event, run, EV_GC)
        if (event->extra == worker)
            sum += event->how == GC_WORKER_END ? event->t : -event->t;
    return sum;
}

static Nanos longest_pause(const char *text, const char *sets)
{
    Run *run = RUN(text, .sets = sets, .duration = SECOND);
    Summary summary = summary_of(run->model, run->model->now);
    const Nanos longest = summary.longest_pause;
    summary_free(&summary);
    run_free(run);
    return longest;
}

TEST(gc_waits_for_two_pauses_and_the_marking_that_idle_ps_share)
{
    Run *run = RUN(FUNC("main", "gc 8ms\nprint done"));
    assert_int_equal(run->model->watched.totals.gc_cycles, 1);
    assert_int_equal(run->model->watched.totals.pauses, 2);
    assert_int_equal(time_marked(run, WORKER_DEDICATED) + time_marked(run, WORKER_IDLE), 8 * MS);
    assert_in_range(run_nth(run, EV_PRINT, 1)->t, 2 * MS, 2200 * US);
    assert_true(run_nth(run, EV_PRINT, 1) > nth_step(run, GC_PAUSE_END, 2));
    run_free(run);
}

TEST(marking_takes_a_quarter_of_busy_ps)
{
    static const char *const procs[] = {"procs=1", "procs=2", "procs=3",
                                        "procs=4", "procs=6", "procs=8"};
    for (size_t i = 0; i < COUNT_OF(procs); i++) {
        Run *run = RUN(FUNC("worker", "repeat forever\ncpu 200us\nyield\nend")
                           FUNC("main", "go worker x32\ngc 40ms"),
                       .sets = procs[i]);
        const Nanos all = (nth_step(run, GC_MARK_END, 1)->t - nth_step(run, GC_MARK_BEGIN, 1)->t) *
                          run->model->settings.procs;
        assert_int_equal(time_marked(run, WORKER_IDLE), 0);
        assert_in_range(40 * MS * 100 / all, 23, 30);
        run_free(run);
    }
}

TEST(an_idle_worker_gives_way_to_a_goroutine)
{
    Run *run = RUN(FUNC("client", "net 3ms\nprint up") FUNC("main", "go client\ngc 100ms"));
    assert_in_range(run_nth(run, EV_PRINT, 1)->t, 3 * MS, 3200 * US);
    run_free(run);
}

TEST(the_world_waits_for_a_tight_loop_unless_a_signal_stops_it)
{
    const char *text = FUNC("loop", "spin 50ms") FUNC("main", "go loop\ncpu 1ms\ngc 0");
    assert_in_range(longest_pause(text, "preempt=cooperative"), 49 * MS, 50 * MS);
    assert_in_range(longest_pause(text, ""), 20 * US, 50 * US);
    assert_in_range(longest_pause(FUNC("loop", "cpu 50ms") FUNC("main", "go loop\ncpu 1ms\ngc 0"),
                                  "preempt=cooperative"),
                    20 * US, 50 * US);
}

TEST(a_pause_that_never_ends_counts_up_to_the_end)
{
    assert_in_range(longest_pause(FUNC("loop", "repeat forever\nend")
                                      FUNC("main", "go loop\ncpu 1ms\ngc"),
                                  "preempt=cooperative"),
                    998 * MS, 999 * MS);
}

TEST(the_world_does_not_wait_for_a_thread_in_the_kernel)
{
    assert_in_range(longest_pause(FUNC("reader", "syscall 50ms")
                                      FUNC("main", "go reader\ncpu 1ms\ngc 0"),
                                  "handoff=off"),
                    20 * US, 50 * US);
}

TEST(those_who_ask_during_a_cycle_share_the_next)
{
    Run *run = RUN(FUNC("late", "net 1ms\ngc 1ms") FUNC("main", "go late x5\ngc 20ms\nwait"));
    assert_all_done(run);
    assert_int_equal(run->model->watched.totals.gc_cycles, 2);
    run_free(run);
}

TEST(a_collection_puts_off_a_deadlock_but_does_not_hide_it)
{
    Run *run = RUN("chan c\n" FUNC("main", "cpu 1ms\nrecv c") "at 500us gc 20ms\n");
    assert_int_equal(run->model->ending, END_DEADLOCK);
    assert_int_equal(run->model->watched.totals.pauses, 2);
    run_free(run);
}

TEST(the_command_is_refused_once_the_program_is_over)
{
    Run *run = RUN(FUNC("main", "cpu 1ms"), .attended = true);
    assert_int_equal(run_command(run, "gc").extra, ANSWER_REFUSED);
    run_free(run);
}

/* The fold refuses a pause in which any M holds a P. */
TEST(real_threads_stop_for_every_pause)
{
    Run *run = RUN(FUNC("worker", "repeat 40\nspin 300us\nsyscall 20us\nyield\nend")
                       FUNC("main", "go worker x6\nrepeat 10\ngc 300us\nend\nwait"),
                   .live = true);
    assert_all_done(run);
    assert_non_null(nth_step(run, GC_ALL_STOPPED, 20));
    run_free(run);
}
