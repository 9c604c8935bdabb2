/* `select` and `return`. */
#include "tests/sched/common.h"

#define TWO_CHANS "chan a\nchan b\n"

static size_t times_printed(const Run *run, const char *text)
{
    size_t count = 0;
    FOR_EACH_EVENT(print, run, EV_PRINT)
        count += strcmp(print->text, text) == 0;
    return count;
}

TEST(ready_cases_are_chosen_evenly_whatever_stands_between_them)
{
    Run *run = RUN(TWO_CHANS "chan never\n" FUNC(
        "main", "close a\nclose b\nrepeat 3000\nselect\n"
                "case recv a\nprint a\ncase recv never\nprint never\n"
                "case recv b\nprint b\ncase after 0\nprint now\ndefault\nprint default\nend\nend"));
    assert_in_range(times_printed(run, "a"), 900, 1100);
    assert_in_range(times_printed(run, "b"), 900, 1100);
    assert_int_equal(times_printed(run, "a") + times_printed(run, "b") + times_printed(run, "now"),
                     3000);
    run_free(run);
}

TEST(default_is_taken_only_if_nothing_is_ready)
{
    assert_prints("chan c 1\n" FUNC("main", "repeat 2\nselect\ndefault\nprint full\ncase send c\n"
                                            "print sent\ncase after 1ms\nend\nprint on\nend"),
                  "", "sent\non\nfull\non\n");
}

TEST(the_first_case_to_fire_wins_and_the_others_find_no_one)
{
    assert_prints(
        TWO_CHANS FUNC("worker", "select\ncase recv a\nprint a\ncase recv b\nprint b\nend")
            FUNC("main", "go worker\nyield\nsend b\nselect\ncase send a\nprint twice\n"
                         "default\nprint gone\nend\nwait"),
        "procs=1", "gone\nb\n");
}

TEST(two_selects_meet_each_other)
{
    assert_prints(TWO_CHANS FUNC("worker", "select\ncase send a\nprint sent\ncase recv b\nend")
                      FUNC("main", "go worker\nyield\nselect\ncase recv a\nprint got\nend\nwait"),
                  "procs=1", "got\nsent\n");
}

TEST(the_earliest_timeout_fires_and_its_wait_counts_from_then)
{
    Run *run = RUN("chan c\n" FUNC("loop", "spin 9ms")
                       FUNC("main", "go loop\nselect\ncase after 7ms\nprint late\n"
                                    "case recv c\ncase after 5ms\nprint early\nend"),
                   .sets = "procs=1");
    assert_string_equal(run->printed, "early\n");
    assert_in_range(run->model->funcs[run->scenario->main].wait.max, 4 * MS, 4 * MS + 10 * US);
    run_free(run);
}

TEST(a_timeout_that_lost_does_not_put_off_a_deadlock)
{
    Run *run = RUN("chan c\n" FUNC("worker", "send c") FUNC(
        "main", "go worker\nselect\ncase recv c\ncase after 1h\nend\nselect\nend"));
    assert_int_equal(run->model->ending, END_DEADLOCK);
    assert_in_range(run->model->ended_at, 0, MS);
    run_free(run);
}

TEST(timeouts_keep_their_order_when_others_are_cancelled)
{
    Run *run = RUN("chan c\n" FUNC("worker", "select\ncase recv c\ncase after 5ms..90ms\nend")
                       FUNC("main", "go worker x200\nsleep 1ms\nrepeat 100\nsend c\nend\nwait"),
                   .sets = "procs=1");
    assert_all_done(run);
    assert_in_range(run->model->funcs[0].wait.max, 0, MS + 200 * US);
    run_free(run);
}

TEST(a_close_wakes_a_receiving_case_and_makes_a_sending_one_panic)
{
    assert_prints("chan c\n" FUNC("worker", "select\ncase recv c\nprint closed\nend")
                      FUNC("main", "go worker\nyield\nclose c\nwait"),
                  "procs=1", "closed\n");
    Run *run = RUN(TWO_CHANS FUNC("worker", "select\ncase recv a\ncase send b\nend")
                       FUNC("main", "go worker\nyield\nclose b\nwait"),
                   .sets = "procs=1");
    assert_int_equal(run->model->ending, END_PANIC);
    assert_int_equal(run->model->end_line, 6);
    run_free(run);
}

TEST(return_leaves_every_loop_and_select_around_it)
{
    assert_prints("chan c 2\n" FUNC("main",
                                    "repeat forever\nselect\ncase send c\nprint sent\ndefault\n"
                                    "repeat 3\nreturn\nend\nend\nend\nprint never"),
                  "", "sent\nsent\n");
}

TEST(no_item_is_lost_or_taken_twice_on_real_threads)
{
    Run *run =
        RUN(TWO_CHANS
            "chan done\n" FUNC("giver", "repeat 200\nselect\ncase send a\ncase send b\nend\nend")
                FUNC("taker", "repeat forever\nselect\ncase recv b\nprint item\ncase recv a\n"
                              "print item\ncase after 1us..20us\ncase recv done\nreturn\nend\nend")
                    FUNC("givers", "go giver x3\nwait\nclose done")
                        FUNC("main", "go taker x3\ngo givers\nwait"),
            .live = true);
    assert_all_done(run);
    assert_int_equal(times_printed(run, "item"), 600);
    run_free(run);
}
