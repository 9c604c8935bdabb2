/* What is recorded or filmed does not depend on the window or on the machine's load. */
#include "tests/export/workdir.h"

#include <signal.h>

static void a_recording_resized_midway_replays_at_the_viewers_size(void **state)
{
    Workdir *workdir = *state;
    setenv("GMPSCOPE", workdir->binary, 1);
    workdir_write("a.gmp", "func main\ncpu 1h\nend\nat 0 say Before\n");
    Pty *pty = pty_start((PtyOptions){.args = WORDS("a.gmp", "--record", "a.gmprec")});
    pty_wait_for(pty, "Before");
    pty_resize(pty, 30, 5);
    pty_wait_for(pty, "small");
    pty_resize(pty, 150, 45);
    pty_type(pty, ":say After\r");
    pty_wait_for(pty, "▌ After");
    pty_key(pty, "C-c");
    assert_int_equal(pty_wait_exit(pty), 0);
    pty_free(pty);

    pty = pty_start((PtyOptions){.args = WORDS("replay", "a.gmprec"), .width = 100, .height = 30});
    pty_wait_for(pty, "▌ After");
    pty_wait_for(pty, "the end"); /* the scrub bar, which moves the caption up */
    pty_wait_for(pty, "? help");
    int32_t x = 0;
    int32_t y = 0;
    assert_true(pty_find(pty, "? help", &x, &y));
    assert_int_equal(y, 29);
    assert_true(pty_find(pty, "▌ After", &x, &y));
    assert_int_equal(y, 1);
    pty_free(pty);
}

#define SMALL_GIF "--pixels", "640x360", "--size", "64x18", "--hold", "0"

static void a_gif_is_the_same_though_the_export_is_kept_waiting(void **state)
{
    enum { STOPS = 5, STOP_MICROSECONDS = 120000, GO_MICROSECONDS = 10000 };
    Workdir *workdir = *state;
    workdir_write("a.gmp", POOL);
    EXPORT(workdir, "a.gmp", "-o", "a.gif", SMALL_GIF);
    const pid_t child =
        workdir_start(workdir, WORDS("gmpscope", "export", "a.gmp", "-o", "b.gif", SMALL_GIF));
    for (int32_t i = 0; i < STOPS; i++) {
        usleep(GO_MICROSECONDS);
        kill(child, SIGSTOP);
        usleep(STOP_MICROSECONDS);
        kill(child, SIGCONT);
    }
    assert_int_equal(workdir_wait(child), 0);
    const char *calm = workdir_read(workdir, "a.gif");
    const size_t size = workdir->size;
    const char *starved = workdir_read(workdir, "b.gif");
    assert_int_equal(workdir->size, size);
    assert_memory_equal(calm, starved, size);
}

static long peak_kilobytes(Workdir *workdir, const char *length)
{
    const pid_t child = workdir_start(workdir, WORDS("gmpscope", "export", "a.gmp", "-o", "a.gif",
                                                     "--force", "--length", length, SMALL_GIF));
    int status = 0;
    struct rusage usage;
    assert_int_equal(wait4(child, &status, 0, &usage), child);
    assert_int_equal(status, 0);
    return usage.ru_maxrss;
}

/* Keeping the 400 further frames, even at a byte a pixel, would take 90 MB. */
static void a_longer_gif_takes_no_more_memory(void **state)
{
    Workdir *workdir = *state;
    workdir->variable = "ASAN_OPTIONS=quarantine_size_mb=0";
    workdir_write("a.gmp", "func main\nrepeat forever\ncpu 5ms\nend\nend\n");
    const long brief = peak_kilobytes(workdir, "4s");
    workdir_read(workdir, "a.gif");
    const size_t size = workdir->size;
    assert_in_range(peak_kilobytes(workdir, "44s"), 1, brief + 8000);
    workdir_read(workdir, "a.gif");
    assert_true(workdir->size > 3 * size);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WORKDIR_TEST(a_recording_resized_midway_replays_at_the_viewers_size),
        WORKDIR_TEST(a_gif_is_the_same_though_the_export_is_kept_waiting),
        WORKDIR_TEST(a_longer_gif_takes_no_more_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
