/* The real binary: recording, however the run ends, and replaying. */
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

#include "engine/base/fatal.h"
#include "engine/record/tape.h"
#include "tests/support/folder.h"
#include "tests/support/pty.h"

static char output[1 << 16];

/* Runs a script in the test's folder, where $G is the binary and $FIXTURES this file's folder. */
static int shell(void **state, const char *script)
{
    char line[4096];
    snprintf(line, sizeof line,
             "G=${GMPSCOPE:-$PWD/build/gmpscope} FIXTURES=$PWD/tests/record; "
             "cd '%s' && (%s) 2>&1",
             (char *)*state, script);
    FILE *pipe = popen(line, "r"); // NOLINT(cert-env33-c): the scripts are the tests' own
    output[fread(output, 1, sizeof output - 1, pipe)] = '\0';
    const int status = pclose(pipe);
    return WEXITSTATUS(status);
}

static void expect(void **state, const char *script, int status, const char *text)
{
    const int got = shell(state, script);
    if (got != status || !strstr(output, text))
        fail_msg("%s\nended with %d and printed:\n%s", script, got, output);
}

static const char *in_folder(void **state, const char *name)
{
    static char path[1024];
    snprintf(path, sizeof path, "%s/%s", (char *)*state, name);
    return path;
}

static void a_replay_prints_what_the_run_did_in_every_format(void **state)
{
    expect(state,
           "for f in events json text log; do for runs in 'dice --live' 'preempt steal'; do"
           " \"$G\" run $runs --format $f --record a.gmprec --force >run &&"
           " \"$G\" replay a.gmprec --format $f >again && test -s run && cmp run again || exit 1;"
           "done; done; echo same",
           0, "same");
}

static void a_file_that_exists_is_kept(void **state)
{
    expect(state, "echo mine >kept; \"$G\" steal --record kept", 2, "add --force");
    expect(state, "\"$G\" no-such-lesson --record kept --force; cat kept", 0, "mine");
    expect(state, "\"$G\" replay kept", 2, "kept: this is not a recording");
    expect(state, "\"$G\" steal --record no/folder", 2, "no/folder: cannot write it");
}

static void a_full_disk_stops_the_recording_and_not_the_run(void **state)
{
    static const char run[] = "\"$G\" demo --lockstep --seed 1 --for 120s --format json --record";
    char script[512];
    snprintf(script, sizeof script, "ulimit -f 160; %s cut.gmprec", run);
    expect(state, script, 1, "cut.gmprec: the recording stopped early: File too large");
    assert_non_null(strstr(output, "\"time\""));
    expect(state, "\"$G\" replay cut.gmprec --format json", 0, "warning: the recording is cut off");
    if (access("/dev/full", W_OK) == 0)
        expect(state, "\"$G\" steal --record /dev/full", 1, "No space left on device");
}

static void the_first_format_still_replays(void **state)
{
    expect(state, "\"$G\" replay \"$FIXTURES\"/format-1.gmprec --format log", 0,
           "[say] Mind the dice.");
    assert_non_null(strstr(output, "P1 rolled 8 against P0. Passed"));
    Pty *pty = pty_start((PtyOptions){.args = WORDS("replay", "tests/record/format-1.gmprec")});
    pty_wait_for(pty, "pressed  n step");
    pty_type(pty, ":seek before\r");
    pty_wait_for(pty, "Mind the dice.");
    pty_free(pty);
}

static void a_dashboard_that_is_killed_leaves_what_it_had_shown(void **state)
{
    Pty *pty = pty_start((PtyOptions){
        .args = WORDS("steal", "--paused", "--record", in_folder(state, "killed.gmprec"))});
    pty_wait_for(pty, "PAUSED");
    pty_type(pty, "g");
    /* It reaches the file with nothing more happening to push it out. */
    const Nanos patience = nanos_wall() + 60 * SECOND;
    while (shell(state, "\"$G\" replay killed.gmprec --format log | grep -c burst") != 0)
        assert_true(nanos_wall() < patience);
    pty_signal(pty, SIGKILL);
    assert_int_equal(pty_wait_exit(pty), 128 + SIGKILL);
    pty_free(pty);
    expect(state, "\"$G\" replay killed.gmprec --format log", 0, "was never finished");
    assert_non_null(strstr(output, "burst"));
}

static void a_signal_finishes_the_recording(void **state)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        const char *path = in_folder(state, "ended.gmprec");
        Pty *pty = pty_start((PtyOptions){.args = WORDS("demo", "--record", path, "--force")});
        pty_wait_for(pty, "P3");
        pty_signal(pty, signals[i]);
        pty_wait_exit(pty);
        pty_free(pty);
        Problem problem;
        Tape *tape = tape_open(path, &problem);
        assert_true(tape && !tape_warning(tape));
        tape_free(tape);
        unlink(path);
    }
}

static void a_fatal_error_finishes_the_recording(void **state)
{
    Problem problem;
    const char *path = in_folder(state, "fatal.gmprec");
    const pid_t child = fork();
    if (child == 0) {
        close(STDERR_FILENO);
        recorder_add(recorder_open(path, (RecorderOptions){0}, &problem),
                     &(Event){.kind = EV_START});
        fatal("out of memory");
    }
    waitpid(child, NULL, 0);
    Tape *tape = tape_open(path, &problem);
    assert_true(tape && !tape_warning(tape));
    assert_int_equal(tape_tip(tape, NO_POSITION).position, 1);
    tape_free(tape);
}

static void the_scrub_bar_can_be_dragged(void **state)
{
    (void)state;
    Pty *pty = pty_start((PtyOptions){.args = WORDS("demo", "--lockstep", "--paused")});
    pty_wait_for(pty, "PAUSED");
    pty_type(pty, ":seek 65ms\r");
    pty_wait_for(pty, " 65.0ms ");
    pty_wait_for(pty, "●         now");
    pty_drag(pty, 60, 22, 14, 22);
    pty_wait_for(pty, "52ms ago");
    pty_click(pty, 74, 22);
    pty_wait_for(pty, " now");
    pty_free(pty);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fatal_error_finishes_the_recording),
        cmocka_unit_test(a_replay_prints_what_the_run_did_in_every_format),
        cmocka_unit_test(a_file_that_exists_is_kept),
        cmocka_unit_test(a_full_disk_stops_the_recording_and_not_the_run),
        cmocka_unit_test(the_first_format_still_replays),
        cmocka_unit_test(a_dashboard_that_is_killed_leaves_what_it_had_shown),
        cmocka_unit_test(a_signal_finishes_the_recording),
        cmocka_unit_test(the_scrub_bar_can_be_dragged),
    };
    return cmocka_run_group_tests(tests, folder_setup, folder_teardown);
}
