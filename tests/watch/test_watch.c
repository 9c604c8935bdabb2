#include "tests/support/test.h"

#include <limits.h>

#include "tests/support/capture.h"
#include "tests/support/imported.h"

#define SAMPLE(ms) "SCHED " #ms "ms: gomaxprocs=1 threads=3 runqueue=0 [5]\\n"

/* As `shell`, with the stand-in as $go. */
static const Result *run(const char *command)
{
    char path[PATH_MAX];
    assert_non_null(realpath("tests/watch/pretend-go", path));
    setenv("go", path, 1);
    unsetenv("GODEBUG");
    return shell(command);
}

TEST(a_program_is_sampled_and_its_output_and_status_are_passed_on)
{
    const Result *result = run(
        "echo fed | GODEBUG=gctrace=1 \"$binary\" watch -- \"$go\" 'cat; echo $GODEBUG; exit 7'");
    assert_int_equal(result->status, 7);
    assert_holds(result->out, "fed\ngctrace=1,schedtrace=100,scheddetail=1\n");
    assert_holds(result->out, "the program exited with status 7");
    assert_holds(result->out, "at most 77 in the global one");
    assert_string_equal(result->err, "");
    assert_int_equal(run("gmpscope watch -- \"$go\" 'kill -TERM $$'")->status, 143);
}

TEST(escape_codes_reach_neither_stream_in_any_format)
{
    const Result *result =
        run("for f in text log json events; do gmpscope watch --format $f -- \"$go\" "
            "\"printf 'a\\033[2Jb\\033]0;x\\007c\\n'\" \"#$(printf '\\033')\"; done");
    assert_holds(result->out, "abc\n");
    assert_string_equal(result->err, "abc\n");
    assert_null(strchr(result->out, '\x1b'));
}

/* Like the real one, this `go` does not pass its low descriptors on. */
TEST(go_run_shows_the_program_and_not_the_toolchain)
{
    const Result *result =
        run("printf '%s\\n' '#!/bin/sh' 'echo \"toolchain: ${GODEBUG-none}\"' "
            "'exec 3>&- 4>&- 5>&- 6>&- 7>&- 8>&- 9>&-' "
            "'eval \"${2#-exec=}\" \\\"\\$go\\\" >/dev/null 2>&1' >go; chmod +x go; "
            "gmpscope watch -- ./go run .");
    assert_holds(result->out, "toolchain: none\n");
    assert_holds(result->out, "samples       2;");
    assert_int_equal(result->status, 0);
}

/* The program and its child hold a named pipe open, so `cat` ends only when both have gone. */
TEST(nothing_outlives_us_even_when_we_are_killed)
{
    const Result *result =
        run("mkfifo held; \"$binary\" watch -- \"$go\" 'trap \"\" TERM INT HUP; exec >held; "
            "sleep 600 & echo up; sleep 600' >/dev/null & "
            "{ read up; kill -9 $!; cat; echo \"$up and gone\"; } <held");
    assert_string_equal(result->out, "up and gone\n");
}

TEST(what_the_program_leaves_behind_ends_with_it)
{
#ifndef __linux__
    skip();
#endif
    const Result *result = run("mkfifo held up; cat held & gmpscope watch -- \"$go\" "
                               "'exec >held; setsid sh -c \"echo >up; sleep 600\" & read word <up' "
                               ">/dev/null; wait; echo gone");
    assert_string_equal(result->out, "gone\n");
}

TEST(an_interrupt_is_passed_on_and_summed_up)
{
    const Result *result =
        run("mkfifo out; \"$binary\" watch -- \"$go\" 'echo up; exec sleep 600' >out & "
            "{ read up; kill -TERM $!; cat; } <out; wait $!");
    assert_holds(result->out, "Stopped after");
    assert_holds(result->out, "the program was ended by signal");
    assert_in_range(result->status, 129, 160);
}

TEST(for_stops_a_program_or_a_file)
{
    const Result *result = run("gmpscope watch --for 50ms --format json -- \"$go\" exec sleep 600");
    assert_holds(result->out, "\"ended\": \"time\", \"elapsed_ns\": 50000000,");
    result =
        run("printf '" SAMPLE(900) SAMPLE(1000) SAMPLE(1100) "' | gmpscope watch - --for 150ms");
    assert_holds(result->out, "samples       2;");
    assert_int_equal(result->status, 0);
}

TEST(a_file_of_several_processes_shows_the_last_and_says_so)
{
    const Result *result = run("printf '" SAMPLE(0) SAMPLE(100) SAMPLE(0) SAMPLE(201) SAMPLE(
        102) SAMPLE(302) "' >log; gmpscope watch log; gmpscope watch log --process 1");
    assert_holds(result->out, "after 102ms.\n\n  samples       2;");
    assert_holds(result->out, "after 302ms.\n\n  samples       4;");
    assert_holds(result->err, "log: warning: 2 processes gave samples at once");
}

TEST(an_interval_that_go_cannot_keep_gets_a_warning)
{
    const Result *result = run("gmpscope watch --every 2ms -- \"$go\"");
    assert_holds(result->err, "sleeps for up to 10ms");
    assert_int_equal(result->status, 0);
    assert_string_equal(run("gmpscope watch --every 10ms -- \"$go\"")->err, "");
}

TEST(the_summary_says_why_the_program_died)
{
    const Result *result = run("gmpscope watch -- \"$go\" 'echo panic: boom >&2; exit 2'");
    assert_holds(result->out, ": panic: boom (the program");
    assert_int_equal(result->status, 2);
}

TEST(each_refusal_names_its_cause)
{
    static const struct {
        const char *command, *cause;
        int status;
    } cases[] = {
        {"gmpscope watch -- true", "true: this is not a Go program", 2},
        {"gmpscope watch -- sh -c 'exit 5'", "this is not a Go program", 5},
        {"touch here; gmpscope watch -- here",
         "here: cannot run it: No such file or directory; put ./", 2},
        {"touch main.go; gmpscope watch -- main.go", "put go run before its name", 2},
        {"gmpscope watch -- .", "put go run before its name", 2},
        {"gmpscope watch nothing", "nothing: cannot open it", 2},
        {"gmpscope watch .", "it is a folder", 2},
        {"gmpscope watch /dev/zero", "it is not text", 2},
        {"echo hello | gmpscope watch -", "stdin: this is no Go execution trace", 2},
        {"printf 'go 1.19 trace\\0\\0\\0' | gmpscope watch -", "Go 1.19", 2},
        {"printf 'go 1.26 trace\\0\\0\\0\\1' | gmpscope watch -", "cut off at byte 17", 2},
        {"gmpscope watch a b", "one file, or a program", 2},
        {"gmpscope watch --every 1s a", "--every", 2},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Result *result = run(cases[i].command);
        assert_holds(result->err, cases[i].cause);
        assert_int_equal(result->status, cases[i].status);
    }
}
