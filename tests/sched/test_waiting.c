/* Channels, mutexes, timers and the network. */
#include "tests/sched/common.h"

#define ONE_P "procs=1 runnext=off"

TEST(receivers_are_served_in_the_order_that_they_came)
{
    assert_prints("chan c\n" FUNC("worker", "recv c\nprint {n}")
                      FUNC("main", "go worker x3\nsleep 1ms\nrepeat 3\nsend c\nend\nwait"),
                  ONE_P, "1\n2\n3\n");
}

TEST(a_send_to_a_waiting_receiver_leaves_the_buffer_free)
{
    assert_prints("chan c 1\n" FUNC("worker", "recv c\nprint got")
                      FUNC("main", "go worker\nyield\nsend c\nsend c\nprint sent both\nwait"),
                  ONE_P, "sent both\ngot\n");
}

TEST(a_receive_from_a_full_buffer_lets_the_first_sender_in)
{
    assert_prints("chan c 1\n" FUNC("worker", "send c\nprint {n}")
                      FUNC("main", "go worker x3\nsleep 1ms\nprint taking\nrecv c\nsleep 1ms"),
                  ONE_P, "1\ntaking\n2\n");
}

TEST(range_drains_a_closed_channel_and_then_ends)
{
    assert_prints("chan c 2\n" FUNC("main", "send c\nsend c\nclose c\nrange c\nprint item\nend\n"
                                            "recv c\nprint over"),
                  "", "item\nitem\nover\n");
}

TEST(close_wakes_every_receiver_into_gos_order)
{
    assert_prints("chan c\n" FUNC("worker", "recv c\nprint {n}")
                      FUNC("main", "repeat 3\ngo worker\nyield\nend\nclose c\nwait"),
                  "procs=1", "1\n3\n2\n");
}

TEST(a_mutex_starves_once_a_waiter_has_lost_for_a_millisecond)
{
    Run *run =
        START("mutex m\n" FUNC("patient", "lock m\nprint mine\nunlock m")
                  FUNC("main", "lock m\ngo patient\nrepeat 100\nnet 300us\nunlock m\nlock m\nend"),
              .sets = "procs=1");
    assert_in_range(run_to(run, EV_PRINT).t, 1500 * US, 1600 * US);
    const Event *yield = run_nth(run, EV_YIELD, 1);
    assert_int_equal(yield->how, QUEUE_LOCAL);
    assert_int_equal(yield[-1].other, WAKER_STARVING);
    run_free(run);
}

TEST(one_hot_mutex_makes_four_ps_no_faster_than_one)
{
    assert_in_range(
        time_taken("mutex m\n" WORKERS(8, "repeat 5\nlock m\ncpu 1ms\nunlock m\nend"), ""), 40 * MS,
        41 * MS);
}

TEST(a_sleeper_on_an_idle_p_wakes_on_time)
{
    assert_in_range(time_of_first_print(FUNC("main", "sleep 7ms\nprint up"), ""), 7 * MS,
                    7 * MS + 10 * US);
}

TEST(an_idle_p_runs_the_timers_of_a_busy_one)
{
    const char *text = FUNC("main", "go hog on P0\nsleep 3ms\nprint up");
    assert_in_range(time_of_first_print(text, "procs=2 steal=none"), 3 * MS, 3 * MS + 20 * US);
    assert_in_range(time_of_first_print(text, "procs=1"), 10 * MS, 21 * MS); /* sysmon runs none */
}

TEST(a_timer_is_not_forgotten_when_the_poller_leaves_to_run_a_hog)
{
    assert_in_range(time_of_first_print(FUNC("server", "net 1ms\nspin 1s")
                                            FUNC("main", "go server\nsleep 5ms\nprint up"),
                                        "preempt=off"),
                    5 * MS, 25 * MS);
}

TEST(sysmon_polls_the_network_when_no_p_has_time_to)
{
    Run *run = START(FUNC("main", "go hog\nnet 1ms"), .sets = "procs=1 preempt=off");
    const Event ready = run_to(run, EV_READY);
    assert_int_equal(ready.m, NO_ID);
    assert_int_equal(ready.how, QUEUE_GLOBAL);
    assert_in_range(ready.t, 10 * MS, 20 * MS);
    run_free(run);
}

TEST(a_poll_runs_one_and_shares_out_one_for_each_idle_p)
{
    Run *run =
        START("set op-cost 1ns\nat 0 burst 1 first\n" FUNC("client", "net 3ms\ncpu 1ms")
                  FUNC("first", "go client x6\nsleep 1ms\ncpu 5ms\nwait") "at 4ms set procs 3\n",
              .sets = "procs=1");
    run_until(run, 4 * MS + 10 * US);
    uint32_t queues[3] = {0};
    FOR_EACH_EVENT(ready, run, EV_READY)
        queues[ready->how] += ready->other == WAKER_NET;
    assert_int_equal(queues[QUEUE_GLOBAL], 1);
    assert_int_equal(queues[QUEUE_LOCAL], 4);
    run_free(run);
}

TEST(on_an_idle_machine_a_short_sleep_lasts_a_millisecond)
{
    assert_in_range(time_taken(FUNC("main", "repeat 200\nsleep 40us\nend"), ""), 200 * MS,
                    205 * MS);
}

TEST(a_busy_p_wakes_a_short_sleeper_on_time)
{
    const char *text = FUNC("busy", "repeat forever\ncpu 10us\nyield\nend")
        FUNC("main", "go busy\nsleep 40us\nprint up");
    assert_in_range(time_of_first_print(text, "procs=1"), 40 * US, 70 * US);
}

TEST(a_poll_gives_the_latest_data_first)
{
    assert_prints(FUNC("a", "net 2ms\nprint first") FUNC("b", "net 4ms\nprint second")
                      FUNC("c", "net 6ms\nprint third")
                          FUNC("main", "go a\ngo b\ngo c\nsleep 100us\nspin 8ms\nwait"),
                  "procs=1 preempt=off", "third\nsecond\nfirst\n");
}

TEST(only_the_surplus_of_a_poll_goes_to_the_global_queue)
{
    Run *run = RUN(FUNC("client", "net 3ms")
                       FUNC("main", "repeat 20\ngo client\nyield\nend\nsleep 1ms\nspin 5ms\nwait"),
                   .sets = "procs=1 preempt=off ring=16");
    uint32_t queues[3] = {0};
    FOR_EACH_EVENT(ready, run, EV_READY)
        queues[ready->how] += ready->other == WAKER_NET;
    assert_int_equal(queues[QUEUE_LOCAL], 16);
    assert_int_equal(queues[QUEUE_GLOBAL], 3);
    assert_int_equal(run_count(run, EV_SPILL), 0);
    run_free(run);
}

TEST(a_mutex_that_is_being_handed_over_cannot_be_unlocked)
{
    Run *run = RUN("mutex m\n" FUNC("patient", "lock m") FUNC("meddler", "unlock m")
                       FUNC("main", "lock m\ngo patient\nsleep 2ms\nunlock m\nlock m\nsleep 1ms\n"
                                    "go meddler\nunlock m\nwait"),
                   .sets = "procs=1 runnext=off");
    assert_int_equal(run_nth(run, EV_YIELD, 1)->how, QUEUE_LOCAL);
    assert_int_equal(run->model->ending, END_PANIC);
    assert_non_null(strstr(run->model->end_message, "(meddler): unlock of unlocked"));
    run_free(run);
}
