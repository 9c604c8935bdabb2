#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include <signal.h>
#include <sys/wait.h>
#include <unistd.h>

#include "app/output/headless.h"
#include "app/source/engine_source.h"
#include "engine/base/memory.h"

typedef struct {
    pid_t child;
    FILE *out, *err;
    int status;
    char output[1 << 14], errors[MAX_TEXT];
} Session;

static Playlist load(const char *text)
{
    const ScenarioSource source = {"demo", "demo.gmp", text, strlen(text)};
    Playlist playlist = {memory_alloc(8, sizeof(Scenario *)), 0};
    for (size_t parts = 1; playlist.count < parts;) {
        const ScenarioOptions options = {.part = playlist.count,
                                         .sets = (const char *[]){"clock=lockstep", "seed=1"},
                                         .set_count = 2};
        Problem problem;
        Scenario *act = scenario_load(&source, &options, &problem);
        if (!act) {
            fail_msg("line %u: %s", problem.line, problem.message);
            break;
        }
        playlist.runs[playlist.count++] = act;
        parts = act->part_count;
    }
    return playlist;
}

/* In a process of its own, because headless_run takes the standard streams and the signals. */
static Session start(const char *text, Format format)
{
    Playlist playlist = load(text);
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    Session session = {.err = tmpfile()};
    fflush(NULL);
    session.child = fork();
    if (session.child == 0) {
        close(ends[0]);
        dup2(ends[1], STDOUT_FILENO);
        dup2(fileno(session.err), STDERR_FILENO);
        _exit(headless_run(engine_source_start(playlist, 0, true), &(Options){.format = format}));
    }
    playlist_free(&playlist);
    close(ends[1]);
    session.out = fdopen(ends[0], "r");
    return session;
}

static void reap(Session *session)
{
    fclose(session->out);
    assert_int_equal(waitpid(session->child, &session->status, 0), session->child);
    assert_true(WIFEXITED(session->status));
    session->status = WEXITSTATUS(session->status);
    rewind(session->err);
    session->errors[fread(session->errors, 1, sizeof session->errors - 1, session->err)] = '\0';
    fclose(session->err);
}

static Session run(const char *text, Format format)
{
    Session session = start(text, format);
    assert_true(fread(session.output, 1, sizeof session.output - 1, session.out) > 0);
    reap(&session);
    return session;
}

static void assert_has(const char *text, const char *part)
{
    if (!strstr(text, part)) {
        fail_msg("expected '%s' in:\n%s", part, text);
    }
}

static const char endless[] = "func main\n repeat forever\n print tick\n sleep 1ms\n end\nend\n";

static void captions_come_in_order_among_the_prints(void **state)
{
    (void)state;
    const Session session = run("func main\n print one\n sleep 10ms\n print two\nend\n"
                                "when start say {procs} Ps\nat 5ms ask Why {elapsed}?\n"
                                "before print 2 say G{g} is about to\nat 6ms pause\n"
                                "when end say It is {ended}\n",
                                FORMAT_TEXT);
    assert_has(session.output, "[say] 4 Ps\none\n[ask] Why 5ms?\n[say] G1 is about to\ntwo\n"
                               "[say] It is done\n\n--- demo");
    assert_int_equal(session.status, STATUS_FINE);
}

static void a_quit_cue_ends_the_run_at_its_time(void **state)
{
    (void)state;
    const Session session = run("func main\n sleep 1h\nend\nat 20m quit\n", FORMAT_JSON);
    assert_has(session.output, "\"ended\": \"quit\", \"elapsed_ns\": 1200000000000,");
    assert_int_equal(session.status, STATUS_FINE);
}

static void a_deadlock_fails_with_its_line_and_the_next_part_still_runs(void **state)
{
    (void)state;
    const Session session = run("chan c\nfunc main\n recv c\nend\nfunc other\n cpu 1ms\nend\n"
                                "part bad\npart good main=other\nwhen end say {bad.ended}\n",
                                FORMAT_TEXT);
    assert_has(session.errors, "demo.gmp:3: Deadlock");
    assert_has(session.output, "[part] good\n[say] deadlock\n");
    assert_int_equal(session.status, STATUS_FAILED);
}

static void a_refused_cue_is_a_warning_with_its_line(void **state)
{
    (void)state;
    const Session session = run("func main\n cpu 2ms\nend\nat 1ms block M40\n", FORMAT_JSON);
    assert_has(session.errors, "demo.gmp:4: warning: ");
    assert_int_equal(session.status, STATUS_FINE);
}

static void sigterm_ends_an_endless_run_with_its_summary(void **state)
{
    (void)state;
    Session session = start(endless, FORMAT_TEXT);
    assert_int_equal(fgetc(session.out), 't');
    kill(session.child, SIGTERM);
    bool summed_up = false;
    while (fgets(session.output, sizeof session.output, session.out)) {
        summed_up = summed_up || strstr(session.output, "Stopped after") != NULL;
    }
    reap(&session);
    assert_true(summed_up);
    assert_int_equal(session.status, STATUS_FINE);
}

static void a_closed_pipe_ends_an_endless_run_quietly(void **state)
{
    (void)state;
    const Session session = run(endless, FORMAT_EVENTS);
    assert_string_equal(session.errors, "");
    assert_int_equal(session.status, STATUS_FAILED);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(captions_come_in_order_among_the_prints),
        cmocka_unit_test(a_quit_cue_ends_the_run_at_its_time),
        cmocka_unit_test(a_deadlock_fails_with_its_line_and_the_next_part_still_runs),
        cmocka_unit_test(a_refused_cue_is_a_warning_with_its_line),
        cmocka_unit_test(sigterm_ends_an_endless_run_with_its_summary),
        cmocka_unit_test(a_closed_pipe_ends_an_endless_run_quietly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
