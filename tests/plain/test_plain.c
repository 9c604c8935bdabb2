/* --plain, as someone with a screen reader or a dumb terminal meets it. */
#include "tests/support/test.h"

#include <signal.h>

#include "engine/base/embedded.h"
#include "engine/base/nanos.h"
#include "engine/base/text.h"
#include "tests/support/capture.h"
#include "tests/support/pty.h"

#define LESSON                                                                                     \
    "printf 'title Two jobs\\nset clock lockstep\\nset seed 1\\nset procs 1\\nset op-cost 1ns\\n"  \
    "func job\\n  cpu 2ms\\n  print job {n}\\nend\\nfunc main\\n  go job x2\\n  wait\\nend\\n"     \
    "when start say Hello.\\nwhen park 1 point P0\\nwhen park 1 ask Who is first?\\n"              \
    "when exit 1 say G{g} was.\\n' >a.gmp; "

static const char OPENING[] =
    "\nTwo jobs. 1 P, seed 1.\nCaption: Hello.\n"
    "P0 is between goroutines, on thread M0. Its runnext is G3 (job). Its queue has only G2.\n"
    "Question: Who is first?\nEnter goes on.\n";

/* What the commands are answered with, at the lesson's question. */
static const char *answer_to(const char *commands)
{
    char command[MAX_TEXT];
    (void)snprintf(command, sizeof command, "%sprintf '%s' | gmpscope a.gmp --plain", LESSON,
                   commands);
    const char *output = output_of(command);
    assert_memory_equal(output, OPENING, strlen(OPENING));
    return output + strlen(OPENING);
}

static void assert_holds(const char *text, const char *part)
{
    if (!strstr(text, part))
        fail_msg("no '%s' in:\n%s", part, text);
}

TEST(a_lesson_is_told_in_order_and_waits_at_its_question)
{
    assert_string_equal(answer_to("quit\\n"), "> quit\n");
    assert_string_equal(
        answer_to("\\n\\n"),
        ">\nAt 2ms: G3 printed: job 2\nCaption: G3 was.\nAt 4ms: G2 printed: job 1\n"
        "Done in 4ms: all 3 goroutines finished.\n"
        "That is the end. Enter leaves; or type previous, restart or lessons.\n>\n");
}

TEST(the_usual_commands_and_keys_move_about_the_run)
{
    const char *told = answer_to("n\\r\\n# a comment\\r:seek 3ms\\nprevious\\nburst 1 job\\nq");
    assert_holds(told, "P0 runs G3 from runnext, which goes ahead of the queue.\nPaused at ");
    assert_holds(told,
                 "on.\n> :seek 3ms\nCaption: G3 was.\nPassed over: 1 print event.\nPaused at 3ms.");
    assert_holds(told, "and frees P0.\nQuestion: Who is first?\nEnter goes on.\n> burst 1 job\n"
                       "At 3ms: A burst of 1 goroutine (job) landed on P0.\nBack in the present");
}

/* `timeout` turns a wait for ever into a failure. */
static const char *past_two_captions(const char *commands)
{
    char command[MAX_TEXT];
    (void)snprintf(command, sizeof command,
                   "printf 'set clock lockstep\\nfunc main\\ncpu 9ms\\nend\\nat 0 ask Ready?\\n"
                   "at 1ms say One.\\nat 2ms say Two.\\n' >a.gmp; "
                   "printf 'pause\\n%s\\nquit\\n' | timeout 60 \"$binary\" a.gmp --plain",
                   commands);
    return output_of(command);
}

TEST(while_paused_a_seek_or_a_step_to_a_kind_of_event_goes_past_captions)
{
    assert_holds(past_two_captions("seek 8ms"), "Caption: Two.\nPaused at 8ms.");
    assert_holds(past_two_captions("step exit"), "Paused at 9");
}

TEST(a_step_that_a_caption_holds_up_comes_back_to_the_prompt)
{
    assert_holds(past_two_captions("seek 500us\\nstep"), "> step\nCaption: One.\n> quit");
}

TEST(panels_and_views_are_answered_in_words)
{
    static const char *const cases[][2] = {
        {"help", "\ndescribe [Pn|Mn|Gn]: Say where"},
        {"s", "\nprocs is 1. GOMAXPROCS"},
        {"lessons", "\nquiz-dice: Homework"},
        {"view source", "\nfunc main\n  go job x2\n  wait\nend\nIt starts with main.\n> q"},
        {"view goroutines", "started.\nG2 (job) waits its turn in P0's queue.\nG3 (job) is next"},
        {"view stats", "3 created"},
        {"select M0", "M0 is between goroutines, and holds P0."},
        {"follow G2\\n", "until you type follow none.\n>\nAt 2ms: G3 printed: job 2\nCaption: G3 "
                         "was.\nP0 runs G2, "},
        {"zoom in", "only the picture"},
        {"open runnext", "\nQuestion: "},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char commands[MAX_NAME];
        (void)snprintf(commands, sizeof commands, "%s\\nq", cases[i][0]);
        assert_holds(answer_to(commands), cases[i][1]);
    }
}

TEST(a_replay_is_told_like_its_run_and_can_be_explored)
{
    assert_string_equal(
        output_of(
            LESSON
            "printf 'describe\\n\\nprevious\\nseek 1ms\\ndescribe\\nq' >say; "
            "gmpscope a.gmp --plain --record r.gmprec </dev/null >/dev/null; "
            "gmpscope a.gmp --plain <say >run; gmpscope replay r.gmprec --plain <say >replay; "
            "diff run replay; grep -c 'Who is first\\|^P0 runs G3 (job)' replay; "
            "printf 'r\\nq' | gmpscope replay r.gmprec --plain | grep -c 'now 0ns\\|Who is first'"),
        "4\n3\n");
}

TEST(an_edited_recording_is_told_with_its_new_words_and_without_its_notes)
{
    const char *told = output_of(
        LESSON
        "gmpscope a.gmp --plain --record r.gmprec </dev/null >/dev/null; gmpscope show r.gmprec | "
        "sed 's/say Hello./card Welcome/; s/say G3 was./note Secret/' >script; "
        "gmpscope edit r.gmprec script -o new.gmprec >/dev/null; "
        "printf '\\n\\n\\n' | gmpscope replay new.gmprec --plain");
    assert_holds(told, "seed 1.\nTitle: Welcome\nEnter goes on.\n>\n");
    assert_holds(told, "Question: Who is first?\nEnter goes on.\n>\n");
    assert_null(strstr(told, "Secret"));
}

TEST(every_lesson_tells_each_of_its_captions_and_no_control_character)
{
    for (size_t i = 0; i < embedded_lessons.count; i++) {
        const char *file = embedded_lessons.files[i].name;
        if (!strstr(file, ".gmp"))
            continue;
        char command[MAX_TEXT];
        (void)snprintf(command, sizeof command,
                       "run() { gmpscope %.*s --lockstep --seed 3 --for 2s \"$@\" </dev/null; }; "
                       "run --plain >plain; run 2>/dev/null | sed -n 's/^\\[say\\]/Caption:/p; "
                       "s/^\\[ask\\]/Question:/p' >want; "
                       "grep '^Caption: \\|^Question: ' plain | diff - want; grep "
                       "'[[:cntrl:]]\\|^Error' plain; test -s plain",
                       (int)(strlen(file) - strlen(".gmp")), file);
        assert_string_equal(output_of(command), "");
    }
}

TEST(an_endless_run_and_a_flood_of_prints_stop_after_a_page)
{
    assert_string_equal(
        output_of(
            "printf 'func main\\nrepeat forever\\nprint x\\nend\\nend' >a.gmp; "
            "for name in a.gmp demo; do echo q | gmpscope $name --lockstep --seed 1 --plain | "
            "awk '/^Paused/ { print (NR > 20 && NR < 30) }'; done"),
        "1\n1\n");
}

TEST(a_lesson_tells_a_few_events_of_a_kind_and_counts_the_rest)
{
    assert_string_equal(
        output_of("printf 'set procs 2\\nat 0 say Hi\\nevery 50ms until 500ms burst 2' >a.gmp; "
                  "run() { gmpscope a.gmp --lockstep --seed 1 \"$@\" </dev/null; }; "
                  "run --plain | grep -c 'A burst\\|nothing to steal'; run --plain | grep -o "
                  "'[0-9]* burst events'"),
        "4\n6 burst events\n");
}

TEST(the_quest_can_be_played_by_ear)
{
    const Result *result =
        shell("printf '\\n\\n0\\n20\\n' | gmpscope quest --seed 1 --part camp --plain");
    assert_holds(result->out, "P0 Brom has 28 queued, first goblin; the odds are 75%.");
    assert_holds(result->out, "> rob P0\n");
    assert_holds(result->out, "P3 rolled 20 against P0");
    assert_holds(result->out, "against plain Go's");
    assert_int_equal(result->status, 0);
}

TEST(a_real_die_is_asked_for_and_a_number_is_its_roll)
{
    const Result *result = shell("printf 'set procs 2\\nset dice manual\\nat 0 burst 4' >a.gmp; "
                                 "echo 3 | gmpscope a.gmp --lockstep --plain");
    assert_holds(
        result->out,
        "Question: P1 needs 11 to steal from P0. Enter throws, or type a number.\n> roll 3\n");
    assert_holds(result->out, "P1 rolled 3 against P0 and needed 11. Failed!");
    assert_holds(result->err, "the run needs a roll");
    assert_int_equal(result->status, 1);
}

TEST(a_bad_line_in_a_file_of_commands_is_named_and_the_recording_is_kept)
{
    const Result *result = shell(LESSON "{ printf 'descibe\\n42\\ndescribe P7\\n\\033[A\\n'; seq "
                                        "999 | tr -d '\\n' | sed 's/^/say /'; } | "
                                        "gmpscope a.gmp --plain --record r.gmprec; echo status $?; "
                                        "gmpscope replay r.gmprec | grep Done");
    assert_holds(result->err,
                 "standard input:1: unknown command 'descibe'; did you mean 'describe'?");
    assert_holds(result->err, "standard input:2: '42' is no command; Enter goes on");
    assert_holds(result->err, "standard input:3: there is no P7");
    assert_holds(result->err, "standard input:5: the command is longer than the limit");
    assert_holds(result->out, "status 2\nDone in 4ms");
    assert_null(strchr(result->out, '\033'));
    assert_int_equal(shell("gmpscope tour --plain --format json")->status, 2);
}

TEST(an_output_that_fails_ends_it_with_the_cause)
{
    const Result *result = shell("gmpscope demo --lockstep --plain </dev/null >&-");
    assert_int_equal(result->status, 1);
    assert_holds(result->err, "cannot write the output: Bad file descriptor");
}

TEST(a_lesson_that_restarts_for_ever_at_once_is_stopped)
{
    const Result *result = shell(
        "echo 'at 0 restart' >a.gmp; gmpscope a.gmp --lockstep --plain </dev/null >/dev/null");
    assert_int_equal(result->status, 1);
    assert_holds(result->err, "a.gmp:1: ");
}

TEST_WITH(a_dumb_terminal_gets_a_prompt_and_no_escape_sequence, NULL, pty_teardown)
{
    Pty *pty = *state = pty_start((PtyOptions){.args = WORDS("steal", "--plain"), .term = "dumb"});
    pty_wait_for(pty, "Enter goes on.\n>");
    size_t size = 0;
    assert_memory_equal(pty_output(pty, &size), "At each prompt", strlen("At each prompt"));
    pty_type(pty, "describe G1\r");
    pty_wait_for(pty, "G1 (main) ");
    pty_type(pty, "nonsense\r");
    pty_wait_for(pty, "is no command");
    pty_key(pty, "C-d");
    assert_int_equal(pty_wait_exit(pty), 0);
    assert_null(strchr(pty_output(pty, &size), '\033'));
    assert_restored(pty);
}

TEST_WITH(enter_stops_a_live_run_that_has_nothing_to_tell, NULL, pty_teardown)
{
    Pty *pty = *state = pty_start((PtyOptions){.args = WORDS("-", "--plain"),
                                               .input = "title Quiet\nfunc main\nsleep 1h\nend\n"});
    pty_wait_for(pty, "Quiet. 4 Ps");
    pty_type(pty, "\r");
    pty_wait_for(pty, "Paused at ");
    pty_signal(pty, SIGINT);
    assert_int_equal(pty_wait_exit(pty), 0);
}

/* The terminal drops unread lines at a Ctrl-C, perhaps just after it has said that there is one. */
TEST_WITH(ctrl_c_ends_it_while_a_line_is_being_read, NULL, pty_teardown)
{
    enum { ROUNDS = 30 };
    char line[3000] = "";
    memset(line, '#', sizeof line - 2);
    line[sizeof line - 2] = '\r';
    for (int32_t round = 0; round < ROUNDS; round++) {
        Pty *pty = *state =
            pty_start((PtyOptions){.args = WORDS("steal", "--plain"), .term = "dumb"});
        pty_wait_for(pty, "Enter goes on.\n>");
        pty_type(pty, line);
        pty_linger(pty, round * 50 * MICROSECOND);
        pty_key(pty, "C-c");
        assert_int_equal(pty_wait_exit(pty), 0);
        pty_free(pty);
        *state = NULL;
    }
}
