/* The collector, locked threads and the machine on the stage. */
#include <string.h>

#include "tests/support/test.h"

#include "tests/support/view_test.h"

#define LOOP "func loop\nspin 200ms\nend\n"

static void assert_shows(const char *scenario, Nanos t, int32_t width, const char *first,
                         const char *second)
{
    ViewTest *screen = view_test_open(scenario);
    view_test_run_to(screen, t);
    view_test_draw(screen, width, 24);
    if (!strstr(screen->text, first) || !strstr(screen->text, second))
        fail_msg("no '%s' or no '%s' in:\n%s", first, second, screen->text);
    view_test_close(screen);
}

TEST(a_stopping_world_names_whom_it_waits_for)
{
    const char *scenario =
        "set preempt cooperative\n" LOOP "func main\ngo loop on P2\ncpu 1ms\ngc\nend\n";
    assert_shows(scenario, 51 * MILLISECOND, 80, "WAITS FOR P2, which runs G2 · 50ms",
                 "stopped by GC");
    assert_shows(scenario, 51 * MILLISECOND, 64, "WAITS FOR P2", "stopped");
}

TEST(marking_shows_on_its_ps)
{
    assert_shows("func main\ngc 100ms\nend\n", 5 * MILLISECOND, 80, "GC marks", "idle, so marks");
}

TEST(threads_without_a_core_are_marked_and_counted)
{
    assert_shows("set cores 1\n" LOOP "func main\ngo loop x4\nwait\nend\n", 50 * MILLISECOND, 80,
                 "1 core: 3 threads wait", "no CPU");
}

TEST(a_throttled_process_says_for_how_long)
{
    assert_shows("set quota 0.5\nfunc main\nspin 1s\nend\n", 70 * MILLISECOND, 80,
                 "THROTTLED: the quota is used up for 30ms more", "no CPU");
}

TEST(a_locked_thread_shows_while_it_runs_and_while_it_waits)
{
    const char *scenario = "func main\nlockthread\ncpu 5ms\nsleep 5ms\nend\n";
    assert_shows(scenario, 2 * MILLISECOND, 120, "G1 main", "locked");
    assert_shows(scenario, 7 * MILLISECOND, 120, "locked M0", "sleep G1");
}
