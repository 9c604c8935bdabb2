/* What the program does with closed descriptors, pipes, and outputs that are inputs. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "engine/base/limits.h"
#include "engine/base/sanitisers.h"
#include "engine/base/text.h"
#include "tests/support/capture.h"
#include "tests/support/pty.h"

#define FILES                                                                                      \
    "printf 'func main\\ncpu 1ms\\nend\\nat 0 say Hi\\nat 1us block M40' >a.gmp; "                 \
    "echo 'base = light' >base.ini; echo 'base = base.ini' >t.ini; "                               \
    "echo 'SCHED 0ms: gomaxprocs=1 idleprocs=1 threads=2 idlethreads=0 runqueue=0 [0]' >log; "     \
    "gmpscope a.gmp --lockstep --seed 1 --record r.gmprec >/dev/null 2>&1; "

static void closed_descriptors_leave_the_recording_as_it_would_be(void **state)
{
    (void)state;
    assert_string_equal(
        shell(FILES "run() { gmpscope a.gmp --lockstep --seed 1 --record \"$1\"; }; "
                    "run 1 2>&- >/dev/null; echo $?; run 2 <&- 2>&- >/dev/null; echo $?; "
                    "run 3 >&-; echo $?; run 4 <&- >&- 2>&-; echo $?; "
                    "for f in 1 2; do cmp $f r.gmprec; done; "
                    "for f in 3 4; do gmpscope replay $f 2>&1 >/dev/null | grep recording; done")
            ->out,
        "0\n0\n1\n1\n");
}

static void force_never_replaces_an_input(void **state)
{
    (void)state;
    static const char *const cases[] = {
        "gmpscope a.gmp --record a.gmp",
        "gmpscope a --record \"$HOME/./a.gmp\"",
        "gmpscope - <a.gmp --record a.gmp",
        "ln a.gmp hard; gmpscope a.gmp --record hard",
        "ln -s a.gmp soft; gmpscope soft --record a.gmp",
        "gmpscope a.gmp --theme t.ini --record t.ini",
        "gmpscope watch log --record log",
        "gmpscope watch - <log --record log",
        "gmpscope watch --record log -- cat ./log",
        "ln -s a.gmp o.json; gmpscope export a -o o.json",
        "ln base.ini o.txt; gmpscope export a.gmp --theme t.ini -o o.txt",
        "ln r.gmprec rec; ln rec o.cast; gmpscope export rec -o o.cast",
        "ln a.gmp o-01.txt; gmpscope export a.gmp --cues -o o.txt",
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char command[2 * MAX_TEXT];
        Text text = TEXT_IN(command);
        text_addf(&text,
                  FILES "sum() { cksum a.gmp *.ini log r.gmprec; }; before=$(sum); "
                        "gmpscope() { first=$1; shift; \"$binary\" \"$first\" --force \"$@\"; }; "
                        "%s; status=$?; [ \"$before\" = \"$(sum)\" ] || exit 0; exit $status",
                  cases[i]);
        const Result *result = shell(command);
        if (result->status <= 0 || !strstr(result->err, "is one of the inputs"))
            fail_msg("%s\nended with %d: %s", cases[i], result->status, result->err);
    }
    output_of("for i in 1 2; do gmpscope steal --lockstep --record steal --force || exit; done");
}

static void pipes_that_the_command_line_names_are_read(void **state)
{
    (void)state;
    assert_string_equal(
        output_of("mkfifo s t.ini; echo 'at 0 say Hi' >s & echo base=light >t.ini & "
                  "gmpscope export s --theme t.ini -o o.txt >/dev/null 2>&1; "
                  "grep -c Hi o.txt"),
        "1\n");
}

static void a_pipe_that_is_named_anywhere_else_is_refused_at_once(void **state)
{
    const Result *result = shell("mkfifo p.ini; echo 'base = p.ini' >t.ini; "
                                 "gmpscope export steal --theme t.ini -o o.txt");
    assert_non_null(strstr(result->err, "p.ini: this is a pipe"));

    static const char *const cases[][2] = {
        {":open /dev/stdin\r", "/dev/stdin: this is a pipe"},
        {":theme /dev/tty\r", "/dev/tty: this is a pipe"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        pty_teardown(state);
        Pty *pty = *state = pty_start((PtyOptions){.args = WORDS("-"), .input = "title Piped"});
        pty_wait_for(pty, "Piped");
        pty_type(pty, cases[i][0]);
        pty_wait_for(pty, cases[i][1]);
    }
}

/* The reader takes one line, to know that the run has begun, and dd fills the pipe. The signal
 * mostly comes before the next write; after a wait, it mostly finds that write blocked. */
static void sigterm_ends_a_run_whose_output_is_not_read_and_its_recording_is_whole(void **state)
{
    (void)state;
#ifdef WITH_TSAN
    skip(); /* it holds a handler back until the write returns, and a restarted one never does */
#endif
    static const char *const waits[] = {"0", "0.3"};
    for (size_t i = 0; i < COUNT_OF(waits); i++) {
        char command[MAX_TEXT];
        (void)snprintf(command, sizeof command,
                       "mkfifo out; echo 'every 1ms burst 1' >a.gmp; "
                       "\"$binary\" a.gmp --lockstep --format events --record r >out & run=$!; "
                       "{ read line; dd if=/dev/zero of=out oflag=nonblock 2>/dev/null; "
                       "sleep %s; kill $run; wait $run; echo $?; } <out; "
                       "gmpscope replay r >/dev/null",
                       waits[i]);
        const Result *result = shell(command);
        assert_string_equal(result->out, "1\n");
        assert_string_equal(
            result->err,
            "gmpscope: cannot write the output: interrupted while nothing was reading it\n");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(closed_descriptors_leave_the_recording_as_it_would_be),
        cmocka_unit_test(force_never_replaces_an_input),
        cmocka_unit_test(pipes_that_the_command_line_names_are_read),
        cmocka_unit_test_teardown(a_pipe_that_is_named_anywhere_else_is_refused_at_once,
                                  pty_teardown),
        cmocka_unit_test(sigterm_ends_a_run_whose_output_is_not_read_and_its_recording_is_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
