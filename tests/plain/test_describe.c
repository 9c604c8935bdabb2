/* `describe`: where everything is now. */
#include "tests/support/test.h"

#include "engine/report/description.h"
#include "tests/support/driver.h"
#include "tests/support/run.h"

static const char *described(const char *text, const char *sets, Nanos t)
{
    static char buffer[32 * MAX_TEXT];
    Text out = TEXT_IN(buffer);
    Run *run = START(text, .sets = sets);
    run_until(run, t);
    description_of_run(&out, run->model, t);
    run_free(run);
    return buffer;
}

TEST(every_goroutine_is_named_in_its_place)
{
    static const char text[] = "chan jobs 1\nmutex mu\n"
                               "func locker\nlock mu\nsleep 9ms\nend\nfunc sender\nsend jobs\nend\n"
                               "func reader\nsyscall 9ms\nend\nfunc job\nyield\nend\n"
                               "func main\ngo locker x2\ngo sender x3\ngo reader\nsleep 1ms\n"
                               "go job x3\ngo job on global\ncpu 5ms\nend\n";
    assert_string_equal(
        described(text, "procs=1 op-cost=1ns handoff=immediate", 2 * MILLISECOND),
        "The time is 2ms. Goroutines: 1 running, 4 ready to run, 5 waiting and 1 finished.\n"
        "P0 runs G1 (main), on thread M1, with 4ms of work left. Its runnext is G10 (job). "
        "Its queue has 2, from the front: G8 and G9.\n"
        "The global queue has only G11.\n"
        "G2 (locker) sleeps for 7ms more.\n"
        "G5 and G6 wait to send on jobs.\n"
        "G3 (locker) waits to lock mu.\n"
        "G7 is in a syscall, with a thread but no P.\n"
        "M0 is blocked in the kernel.\n"
        "The channel jobs holds 1 of 1.\n"
        "The mutex mu is locked by G2 (locker).\n");
}

TEST(a_crowd_is_counted_and_stays_short_enough_to_hear)
{
    const char *text = described("func w\nnet 1s\nend\nat 0 burst 5000 w\nat 5ms burst 20000",
                                 "procs=64", 6 * MILLISECOND);
    size_t lines = 0;
    for (const char *at = text; (at = strchr(at, '\n')); at++)
        lines++;
    assert_in_range(lines, 17, 24);
    assert_non_null(strstr(text, " and 4,992 more wait on the network.\n"));
    assert_non_null(strstr(text, " and 40 more are left out here"));
}

TEST(the_dashboard_shows_it_as_a_notice)
{
    Driver *driver = driver_for_text("set procs 1\nat 0 burst 3", true);
    driver_do(driver, "step run");
    driver_do(driver, "describe G3");
    assert_non_null(
        strstr(driver_screen(driver), "G3 (task) waits its turn in P0's queue, behind 1."));
    driver_free(driver);
}
