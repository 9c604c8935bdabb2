/* make test-go: `gmpscope go` on the real Go that is on the PATH. */
#include "tests/support/test.h"

#include <limits.h>
#include <unistd.h>

#include "tests/support/capture.h"
#include "tests/support/imported.h"
#include "tests/support/pty.h"

static const char *course(void)
{
    static char path[PATH_MAX];
    assert_non_null(realpath("tests/probe/go/course.go", path));
    return path;
}

/* As `shell`, with the programs' folder as $here, and `course NAME OPTION...` to run one of
 * course.go. */
static const Result *run(const char *command)
{
    char path[PATH_MAX];
    setenv("here", realpath("tests/probe/go", path), 1);
    char whole[2 * MAX_TEXT];
    snprintf(whole, sizeof whole,
             "course() { name=$1; shift; gmpscope go \"$here/course.go\" \"$@\" -- $name; }; %s",
             command);
    return shell(whole);
}

TEST(the_examples_end_as_their_captions_say)
{
    assert_holds(run("gmpscope go-workshop | grep -c 'Goroutine .* finished'")->out, "20\n");
    assert_holds(run("gmpscope go-pool")->out, "The squares add up to 650\n");
    assert_holds(run("gmpscope go-sieve")->out, "19\n23\n29\n");
    assert_holds(
        run("gmpscope go-timeout --format events | grep '\"park\".*\"send\"' | tail -n 1")->out,
        "\"line\":10,");
    const Result *result = run("gmpscope go-dining");
    assert_holds(result->out, "fatal error: all goroutines are asleep");
    assert_holds(result->err, "(main.dine) holds forks@16 and waits for forks#");
    assert_int_equal(result->status, 2);
}

TEST(each_program_of_a_course_shows_what_it_teaches)
{
    static const char *const cases[][2] = {
        {"course fan-in --format log | grep merged", "through merged@"},
        {"course context --format log | grep closing", "by closing Done@"},
        {"course ticker --format log | grep timer", "A timer woke G1 through ticker@"},
        {"course rwmutex --format events | grep -c '\"rlock\"'", "3\n"},
        {"course gc --format log | grep world | sort -k 2 | uniq -f 1 | head -n 60",
         "The world restarts"},
        {"course lockthread --procs 1 --format log | grep locked",
         "to run the goroutine that is locked to it"},
        {"course crowd --procs 16 --format json",
         "\"main.crowd.func1\": {\"created\": 32, \"finished\": 32"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_holds(run(cases[i][0])->out, cases[i][1]);
}

TEST(how_the_program_ends_is_passed_on)
{
    const Result *result = run("course exit --format json");
    assert_string_equal(result->err, "giving up\n");
    assert_int_equal(result->status, 7);
    result = run("course panic");
    assert_holds(result->out, "panic: close of nil channel");
    assert_holds(result->err, "in G1 (main.main)");
    assert_int_equal(result->status, 2);
    result = run("mkfifo out; \"$binary\" go \"$here/course.go\" -- idle >out & { read up; kill "
                 "-TERM $!; cat; } <out; wait $!");
    assert_holds(result->out, "Stopped after");
    assert_in_range(result->status, 129, 160);
}

/* The program keeps out of the global queue, whose turn depends on the tick that Go's start-up
 * leaves. A busy machine gets a goroutine preempted, so some of several runs must agree. */
TEST(on_one_p_the_order_is_that_of_the_plain_build)
{
    const Result *result =
        run("go build -o plain \"$here/course.go\"; for _ in 1 2 3 4 5; do GOMAXPROCS=1 ./plain "
            "order | cksum >>theirs; "
            "course order --procs 1 | head -n 2 | cksum >>ours; done; grep -cFxf theirs ours");
    assert_in_range(strtol(result->out, NULL, 10), 1, 5);
}

TEST(chaos_has_no_contradiction)
{
    const Result *result = run(
        "gmpscope go \"$here/chaos.go\" --procs 4 --set dice=on --set crit=on --set roll-cost=5us "
        "--do 'every 50ms burst 2' --format json -- 1s everything");
    assert_holds(result->out, "\"ended\": \"done\"");
    assert_int_equal(result->status, 0);
}

TEST(commands_reach_gos_own_scheduler)
{
    const Result *result = run("course idle --procs 1 --do 'at 5ms burst 4' --do 'when burst 1 set "
                               "procs 3' --do 'when set 1 hog' "
                               "--do 'when burst 2 block M0 30ms' --do 'when unblock 1 gc' --do "
                               "'when gc where step=mark-end quit' "
                               "--format log | grep -E 'landed|is now|blocked|marking'");
    assert_holds(result->out, "A burst of 4 goroutines (task) landed on P0.");
    assert_holds(result->out, "The setting procs is now 3.");
    assert_holds(result->out, "A hog");
    assert_holds(result->out, "M0 is unblocked");
    assert_holds(result->out, "finished marking");
}

TEST(a_request_follows_a_change_of_advantage)
{
    const Result *result = run("course idle --procs 2 --set dice=manual --do 'at 50ms burst 40' "
                               "--do 'when ask-roll 1 sheet P{p} advantage=on' "
                               "--do 'when ask-roll 2 roll 4 17' --do 'when roll where face=17 "
                               "quit' --format events | grep roll");
    assert_holds(result->out, "\"faces\":2}");
    assert_holds(result->out, "\"dropped\":4,");
}

TEST(the_dice_keep_their_rules)
{
    /* A thief is often on its way as main begins, but not in every run. */
    assert_string_equal(
        run("for _ in $(seq 20); do course exit --procs 2 --set dice=on --set dc=21 "
            "--format json; done | grep -c '\"succeeded\": 0,'")
            ->out,
        "20\n");
    assert_holds(run("course crowd --procs 2 --set dice=on --set dc=21 --format json")->out,
                 "\"succeeded\": 0,");
    const Result *result = run("course idle --procs 2 --set dice=manual --set crit=on --set "
                               "advantage=on --do 'at 50ms burst 40' "
                               "--do 'when ask-roll roll 4 20' --do 'when steal 1 quit' --format "
                               "events | grep -E '\"(roll|steal)\"' | tail -n 2");
    assert_holds(result->out,
                 "\"face\":20,\"outcome\":\"stole\",\"dc\":11,\"dropped\":4,\"crit\":true");
    result = run("course idle --procs 2 --set dice=manual --set dc=21 --do 'sheet P1 bonus=10' "
                 "--do 'sheet P0 guard=-10' "
                 "--do 'at 50ms burst 40' --do 'when ask-roll roll' --do 'when steal 1 quit' "
                 "--format events | grep '\"stole\"'");
    assert_true(strstr(result->out, "\"dc\":11,") && strstr(result->out, "\"bonus\":10}"));
}

TEST(a_package_of_several_files_and_its_tests_run)
{
    const Result *result = run(
        "printf 'module shop\\ngo 1.24\\n' >go.mod; mkdir cart; "
        "printf 'package cart\\nfunc Wait() {\\n\\t<-make(chan int)\\n}\\n' >cart/cart.go; "
        "printf 'package cart\\nimport (\"os\"; \"testing\")\\nfunc TestHere(t *testing.T) { "
        "if _, err := os.Stat(\"cart.go\"); err != nil { t.Fail() } }\\n' >cart/cart_test.go; "
        "printf 'package main\\nimport \"shop/cart\"\\nfunc main() { cart.Wait() }\\n' >main.go; "
        "gmpscope go test ./cart -- -v -run Here; gmpscope go . >/dev/null; gmpscope go ./cart; "
        "gmpscope go test");
    assert_holds(result->out, "--- PASS: TestHere");
    assert_holds(result->err, "cart/cart.go:3: Deadlock");
    assert_holds(result->err, "is not package main");
    assert_holds(result->err, "has no test files");
}

TEST(a_trace_shows_lines_where_its_files_exist)
{
    const Result *result = run("cp \"$here/course.go\" .; go run course.go traced; gmpscope watch "
                               "trace.out --format events --record a.gmprec | "
                               "grep -F '\"sleep\"' | tail -n 1; rm course.go; gmpscope export "
                               "a.gmprec --view source --at 1ms -o a.txt; grep produce a.txt; "
                               "gmpscope watch trace.out --format events | grep -c '\"file\"'");
    assert_holds(result->out, "\"reason\":\"sleep\",\"line\":19,\"file\":\"course.go\"}");
    assert_holds(result->out, "16 func produce(");
    assert_holds(result->out, "\n0\n");
}

static Pty *start(const char *const *args)
{
    static char cache[PATH_MAX];
    snprintf(cache, sizeof cache, "XDG_CACHE_HOME=%s", getenv("XDG_CACHE_HOME"));
    return pty_start((PtyOptions){.args = args, .width = 120, .height = 36, .env = WORDS(cache)});
}

/* The program's timeout is 2 s. */
TEST_WITH(a_pause_fires_no_timeout, NULL, pty_teardown)
{
    Pty *pty = *state =
        start(WORDS("go", course(), "--speed", "1/10", "--do", "at 12ms pause", "--", "ticker"));
    pty_wait_for(pty, "PAUSED");
    pty_linger(pty, 2500 * MILLISECOND);
    pty_type(pty, ":speed 1\r ");
    pty_wait_for(pty, "ten ticks");
}

TEST_WITH(a_paused_program_is_poked_restarted_and_left_for_another, NULL, pty_teardown)
{
    Pty *pty = *state = start(WORDS("go", course(), "--paused", "--procs", "2", "--", "idle"));
    pty_wait_for(pty, "PAUSED");
    pty_type(pty, ":step spawn\r:burst 7\r");
    pty_wait_for(pty, "A burst of 7");
    pty_type(pty, ":fork\r");
    pty_wait_for(pty, "real Go cannot fork");
    pty_wait_for(pty, ":fork");
    pty_key(pty, "Escape");
    pty_wait_until_gone(pty, ":fork");
    pty_type(pty, "r");
    pty_wait_until_gone(pty, "task");
    pty_type(pty, ":open go-sieve\r");
    pty_wait_for(pty, "a prime sieve");
    pty_type(pty, "q");
    assert_int_equal(pty_wait_exit(pty), 0);
    assert_restored(pty);
}

TEST(a_halted_program_does_not_outlive_us)
{
    const Result *result =
        run("mkfifo out; \"$binary\" go \"$here/course.go\" --speed 1/1000 -- idle >out & "
            "{ read up; keeper=$(cat /proc/$!/task/$!/children); keeper=${keeper% }; "
            "program=$(cat /proc/$keeper/task/$keeper/children); kill -9 $!; } <out; [ -n "
            "\"$program\" ] && "
            "while kill -0 $program 2>/dev/null; do sleep 0.1; done && echo \"$up and gone\"");
    assert_string_equal(result->out, "up and gone\n");
}
