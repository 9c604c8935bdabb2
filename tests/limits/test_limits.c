/* Each limit, and each thing that the system can refuse, met by the real binary under caps. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#include "engine/base/sanitisers.h"
#include "engine/base/text.h"
#include "tests/support/capture.h"
#include "tests/support/folder.h"
#include "tests/support/pty.h"

/* A sanitiser reserves terabytes of address space, and is many times slower. */
#if defined(WITH_ASAN) || defined(WITH_TSAN)
static const bool sanitised = true;
#else
static const bool sanitised = false;
#endif

enum { SMALL_MIB = 128, BIG_MIB = 4096, CPU_SECONDS = 30 };

#define MANY_SYSCALLS(count)                                                                       \
    "set handoff immediate\nfunc worker\nsyscall 1h\nend\nfunc main\ngo worker x" count            \
    "\nwait\nend\n"
#define MANY_GOROUTINES                                                                            \
    "set procs 1\nset preempt off\nfunc worker\nend\nfunc main\nrepeat forever\ngo worker "        \
    "x1000\nend\nend\n"

/* `source` is a command that prints the scenario. The cap on time counts the CPU's, so that a busy
 * machine cannot fail a test. */
static const Result *run_capped(const char *source, const char *arguments, int32_t mebibytes)
{
    char buffer[MAX_TEXT];
    Text command = TEXT_IN(buffer);
    text_addf(&command, "{ %s\n} >a.gmp; ", source);
    if (!sanitised)
        text_addf(&command, "ulimit -t %d; ulimit -v %d; ", CPU_SECONDS, mebibytes * 1024);
    text_addf(&command, "gmpscope %s", arguments);
    return shell(buffer);
}

static void assert_told(const Result *result, int status, const char *phrase)
{
    if (result->status != status || !strstr(result->err, phrase))
        fail_msg("status %d and: %s\nexpected %d and: %s", result->status, result->err, status,
                 phrase);
}

#define TEXT(scenario) "printf '" scenario "'"
#define NESTED(depth)                                                                              \
    "echo func main; yes 'repeat 1' | head -n " depth "; echo yield; yes end | head -n " depth     \
    "; echo end"
#define PADDED(size) "{ printf 'func main\\nend\\n'; yes '# padding'; } | head -c " size

static void input_past_a_limit_is_refused_by_name_before_anything_runs(void **state)
{
    (void)state;
    static const struct {
        const char *source, *arguments, *phrase;
    } cases[] = {
        {":", "steal --procs 257", "limit of 256"},
        {":", "steal --do 'at 1ms set procs 257'", "limit of 256"},
        {TEXT("set procs 99999999999999999999"), "a.gmp", "limit of 256"},
        {":", "steal --do 'burst 10000001'", "limit of 10,000,000"},
        {TEXT("func main\ngo main x10000001\nend"), "a.gmp", "limit of 10,000,000"},
        {PADDED("1048577"), "a.gmp", "limit of 1 MiB"},
        {":", "/dev/zero", "limit of 1 MiB"},
        {NESTED("33"), "a.gmp",
         "a.gmp:34: loops and selects are nested deeper than the limit of 32"},
        {NESTED("50000"), "a.gmp", "limit of 32"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_told(run_capped(cases[i].source, cases[i].arguments, SMALL_MIB), 2, cases[i].phrase);
}

static void input_just_at_a_limit_runs(void **state)
{
    (void)state;
    assert_told(run_capped(NESTED("32"), "a.gmp --lockstep", SMALL_MIB), 0, "");
    assert_told(run_capped(PADDED("1048576"), "a.gmp --lockstep", SMALL_MIB), 0, "");
    assert_told(run_capped(":", "steal --lockstep --procs 256", BIG_MIB), 0, "");
}

static void assert_run_ends_as_a_limit(const Result *result, const char *phrase)
{
    assert_told(result, 1, phrase);
    assert_non_null(strstr(result->out, "\"limit\""));
}

static void the_ten_thousand_and_first_thread_ends_the_run_on_either_clock(void **state)
{
    (void)state;
    if (sanitised) /* ThreadSanitizer cannot follow more than 8,128 threads or fibers */
        skip();
    assert_run_ends_as_a_limit(
        run_capped(TEXT(MANY_SYSCALLS("10100")), "a.gmp --lockstep --format json", BIG_MIB),
        "limit of 10,000 threads");
    assert_run_ends_as_a_limit(
        run_capped(TEXT(MANY_SYSCALLS("10100")), "a.gmp --live --format json", BIG_MIB * 8),
        "limit of 10,000 threads");
}

static void ten_million_live_goroutines_end_the_run(void **state)
{
    (void)state;
    if (sanitised)
        skip();
    assert_run_ends_as_a_limit(
        run_capped(TEXT(MANY_GOROUTINES), "a.gmp --lockstep --format json", BIG_MIB),
        "limit of 10,000,000 live goroutines");
}

static void engine_time_ends_before_it_overflows(void **state)
{
    (void)state;
    static const char *const sources[] = {
        TEXT("func main\nrepeat forever\nsleep 1000h\nend\nend"),
        TEXT("func main\nrepeat forever\nnet 1000h\nend\nend"),
        TEXT("every 1000h burst 1"),
    };
    for (size_t i = 0; i < COUNT_OF(sources); i++)
        assert_run_ends_as_a_limit(
            run_capped(sources[i], "a.gmp --lockstep --format json", SMALL_MIB),
            "limit of 100 years");
}

static void a_refused_thread_ends_the_run_with_advice(void **state)
{
    (void)state;
    if (sanitised)
        skip();
    assert_told(run_capped(TEXT(MANY_SYSCALLS("900")), "a.gmp --lockstep", SMALL_MIB), 1,
                "ulimit -v");
    assert_told(run_capped(TEXT(MANY_SYSCALLS("900")), "a.gmp --live", SMALL_MIB), 1, "ulimit -v");
}

static void a_failed_allocation_ends_the_run_with_advice(void **state)
{
    (void)state;
    if (sanitised)
        skip();
    assert_told(run_capped(TEXT(MANY_GOROUTINES), "a.gmp --lockstep", SMALL_MIB), 1,
                "out of memory");
    assert_told(run_capped(TEXT(MANY_GOROUTINES), "a.gmp --live", SMALL_MIB), 1, "out of memory");
}

/* Each cap makes another allocation, or another thread, the first to fail. */
static void no_cap_on_memory_makes_it_crash_or_hang(void **state)
{
    (void)state;
    if (sanitised)
        skip();
    int32_t refused = 0;
    for (int32_t mebibytes = 4; mebibytes <= 64; mebibytes++) {
        const Result *result =
            run_capped(TEXT(MANY_SYSCALLS("900")),
                       mebibytes % 2 ? "a.gmp --live" : "a.gmp --lockstep", mebibytes);
        if (result->status == 127 && refused == 0)
            continue; /* the system could not even load it */
        assert_told(result, 1, "ulimit -v");
        refused++;
    }
    assert_true(refused > 10);
}

static Pty *start_capped(void **state, const char *scenario, const char *clock)
{
    pty_teardown(state);
    return *state = pty_start(
               (PtyOptions){.args = WORDS("/dev/stdin", clock, "--speed=100", "--set=pace=off"),
                            .input = scenario,
                            .width = 160,
                            .memory = (size_t)SMALL_MIB << 20});
}

static void running_out_of_memory_in_the_dashboard_restores_the_terminal(void **state)
{
    if (sanitised)
        skip();
    for (int32_t live = 0; live < 2; live++) {
        Pty *pty = start_capped(state, MANY_GOROUTINES, live ? "--live" : "--lockstep");
        assert_int_equal(pty_wait_exit(pty), 1);
        assert_restored(pty);
        assert_non_null(strstr(pty_screen(pty), "gmpscope: out of memory"));
    }
}

/* The dashboard stays open to tell of it, unless it finds no memory left for that. */
static void a_refused_thread_in_the_dashboard_is_told_and_the_terminal_restored(void **state)
{
    if (sanitised)
        skip();
    for (int32_t live = 0; live < 2; live++) {
        Pty *pty = start_capped(state, MANY_SYSCALLS("900"), live ? "--live" : "--lockstep");
        pty_wait_for(pty, "ulimit");
        pty_type(pty, "q");
        assert_in_range(pty_wait_exit(pty), 0, 1);
        assert_restored(pty);
    }
}

/* A replay of a recording that lacks its end says so on stderr. */
static void assert_recording_is_whole(const char *path)
{
    setenv("RECORDING", path, 1);
    const Result *result = shell("gmpscope replay \"$RECORDING\" --format json");
    if (result->status > 1 || !strstr(result->out, "\"worker\"") ||
        strstr(result->err, "recording"))
        fail_msg("status %d and: %s", result->status, result->err);
}

static void the_recording_is_whole_after_a_refused_thread_or_a_failed_allocation(void **state)
{
    if (sanitised)
        skip();
    static const char *const scenarios[] = {MANY_SYSCALLS("900"), MANY_GOROUTINES};
    char *folder = folder_make();
    for (int32_t i = 0; i < 8; i++) {
        const char *clock = i & 1 ? "--live" : "--lockstep";
        const bool headless = i & 2;
        char path[MAX_TEXT];
        (void)snprintf(path, sizeof path, "%s/%d.gmprec", folder, i);
        pty_teardown(state);
        Pty *pty = *state = pty_start(
            (PtyOptions){.args = WORDS("/dev/stdin", clock, "--speed=100", "--set=pace=off",
                                       "--record", path, headless ? "--headless" : NULL),
                         .input = scenarios[i / 4],
                         .width = 160,
                         .height = 50,
                         .memory = (size_t)SMALL_MIB << 20});
        pty_wait_for(pty, "ulimit");
        pty_type(pty, "q");
        assert_in_range(pty_wait_exit(pty), headless, 1);
        assert_restored(pty);
        assert_recording_is_whole(path);
    }
    folder_remove(folder);
}

#define TEST(name) cmocka_unit_test_teardown(name, pty_teardown)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(input_past_a_limit_is_refused_by_name_before_anything_runs),
        TEST(input_just_at_a_limit_runs),
        TEST(the_ten_thousand_and_first_thread_ends_the_run_on_either_clock),
        TEST(ten_million_live_goroutines_end_the_run),
        TEST(engine_time_ends_before_it_overflows),
        TEST(a_refused_thread_ends_the_run_with_advice),
        TEST(a_failed_allocation_ends_the_run_with_advice),
        TEST(no_cap_on_memory_makes_it_crash_or_hang),
        TEST(running_out_of_memory_in_the_dashboard_restores_the_terminal),
        TEST(a_refused_thread_in_the_dashboard_is_told_and_the_terminal_restored),
        TEST(the_recording_is_whole_after_a_refused_thread_or_a_failed_allocation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
