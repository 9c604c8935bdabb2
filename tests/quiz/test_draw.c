/* Seeds that are words, and what is drawn from a seed. */
#include "tests/support/test.h"

#include "app/cli/vary.h"
#include "app/source/engine_source.h"
#include "tests/scenario/load.h"
#include "tests/support/capture.h"
#include "tests/support/driver.h"
#include "tests/support/run.h"

static const char POOL[] = "draw n 1..1000\ndraw p 1..4\nset procs {p}\n"
                           "func w\ncpu 1ms\nend\nfunc main\ngo w x{n}\nwait\nend\n";
#define POOL_FILE                                                                                  \
    "printf 'draw n 1..1000\\nfunc w\\ncpu 1us\\nend\\nfunc main\\ngo w x{n}\\nwait\\nend\\n' "    \
    ">a.gmp; "

static int64_t seed_of(const char *word)
{
    int64_t seed = 0;
    Problem problem;
    if (!seed_parse(word, &seed, &problem))
        fail_msg("%s: %s", word, problem.message);
    return seed;
}

TEST(a_number_is_its_own_seed_and_a_word_always_the_same_one)
{
    assert_int_equal(seed_of("007"), 7);
    assert_int_equal(seed_of("1,000"), 1000);
    assert_int_equal(seed_of("9007199254740991"), MAX_SEED);
    assert_int_equal(seed_of("s4471902"), 4316274866);
    assert_int_not_equal(seed_of("110101199003071234"), seed_of("110101199003071235"));
    assert_int_not_equal(seed_of("zoë"), seed_of("zoe"));
}

TEST(an_id_is_the_same_however_a_list_of_them_was_saved)
{
    static const char *const spellings[] = {"S4471902", "s4471902\r", "\ufeffs4471902",
                                            " s4471902\u00a0", "\"s4471902\"\r\n"};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        assert_int_equal(seed_of(spellings[i]), seed_of("s4471902"));
    assert_int_equal(seed_of("\ufeff42\r"), 42);

    static const char *const cases[][2] = {
        {"Jos\xe9", "UTF-8"}, {"a\033[0m", "control"}, {" ", "a word or"}, {"-3", "from 0"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        int64_t seed = 0;
        Problem problem;
        assert_refused(cases[i][0], seed_parse(cases[i][0], &seed, &problem), &problem,
                       cases[i][1]);
    }
}

TEST(a_word_gives_the_same_run_wherever_a_seed_is_taken)
{
    assert_string_equal(
        output_of(
            POOL_FILE
            "run() { gmpscope \"$@\" --lockstep --format events | cksum; }; "
            "mkdir b; { cat a.gmp; echo 'set seed Ada # her'; } >b/a.gmp; "
            "{ run a.gmp --seed ada; run a.gmp --set seed=ADA; run b/a.gmp; "
            "run a.gmp --do 'set seed ada'; run a.gmp --seed ada --record r.gmprec; "
            "gmpscope replay r.gmprec --format events | cksum; } | uniq | wc -l; "
            "{ gmpscope a.gmp --lockstep --seed ada --format json | grep -o 'created\": [0-9]*' | "
            "head -1; "
            "gmpscope compare a.gmp --vary seed=ada,bo --format json | grep -o 'created\": [0-9]*' "
            "| head -1; "
            "gmpscope sweep a.gmp --vary seed=ada --measure goroutines.created --format csv | "
            "awk -F, '$1 == \"ada\" { print \"created\\\": \" $NF }'; } | uniq -c | awk '{ print "
            "$1 }'"),
        "1\n3\n");
}

TEST(a_range_of_seeds_has_them_all)
{
    assert_string_equal(output_of("gmpscope sweep steal --vary seed=1..120 --format csv | "
                                  "awk -F, '$1 == NR - 1 { rows++ } END { print rows }'"),
                        "120\n");
}

/* Each value that 300 seeds draw for the first parameter, once, in the order of `expected`. */
static void assert_draws(const char *text, const char *const *expected, size_t count)
{
    uint32_t seen = 0;
    for (int64_t seed = 0; seed < 300; seed++) {
        Scenario *scenario = load_with(text, (ScenarioOptions){.seed = seed});
        size_t i = 0;
        while (i < count && strcmp(expected[i], scenario->draws[0].value) != 0)
            i++;
        if (i == count)
            fail_msg("%s gave %s", text, scenario->draws[0].value);
        seen |= 1U << i;
        scenario_free(scenario);
    }
    assert_int_equal(seen, (1U << count) - 1);
}

TEST(a_draw_gives_every_value_of_its_range_or_list_and_no_other)
{
    assert_draws("draw n 5..9", WORDS("5", "6", "7", "8", "9"));
    assert_draws("draw n = 10 .. 35 : 10 # tens", WORDS("10", "20", "30"));
    assert_draws("draw t 2..4ms", WORDS("2ms", "3ms", "4ms"));
    assert_draws("draw t 500us..1.5ms:500us", WORDS("500us", "1ms", "1.5ms"));
    assert_draws("draw way cpu, net,sleep", WORDS("cpu", "net", "sleep"));
    assert_draws("param most 3\ndraw n 2…{most}", WORDS("2", "3"));
}

static const char *drawn(const char *text, ScenarioOptions options)
{
    static char value[MAX_NAME];
    Scenario *scenario = load_with(text, options);
    text_copy(value, sizeof value, scenario->title);
    scenario_free(scenario);
    return value;
}

TEST(a_draw_depends_on_the_seed_and_its_name_alone_and_yields_to_a_given_value)
{
    char first[MAX_NAME];
    const ScenarioOptions seven = {.seed = 7};
    text_copy(first, sizeof first, drawn("draw n 1..99999\ntitle {n}", seven));
    assert_string_equal(drawn("draw m 1..9\ndraw N 1..99999\ntitle {n}", seven), first);
    assert_string_equal(drawn("draw n 1..99999\ntitle {n}\nset seed 7", (ScenarioOptions){0}),
                        first);
    assert_string_equal(drawn("draw n 1..99999\ntitle {n}\npart a seed=7", (ScenarioOptions){0}),
                        first);
    assert_string_not_equal(drawn("draw m 1..99999\ntitle {m}", seven), first);
    assert_string_equal(drawn("draw n 1..99999\ntitle {n}",
                              (ScenarioOptions){.sets = (const char *[]){"n=x"}, .set_count = 1}),
                        "x");
}

TEST(mistakes_in_draws_steps_and_questions_are_told_what_to_write)
{
    static const char *const cases[][2] = {
        {"draw n", "needs a value"},
        {"draw n 5", "only one value"},
        {"draw n 5-9", "A..B"},
        {"draw n a,,b", "empty value"},
        {"draw n 9..5", "write 5..9"},
        {"draw n 1..", "whole number"},
        {"draw n 1..5:0", "step"},
        {"draw n 1..5 7", "unexpected '7'"},
        {"draw n 1ms..5", "no unit"},
        {"draw n 1..{m}\nparam m 3", "above it"},
        {"draw procs 1..4", "another name"},
        {"draw n 300..400\nset procs {n}", "drawn from seed 0"},
        {"func f\ncpu 1..2ms:5ms\nend", "fits in its range"},
        {"func f\ncpu 1..2ms:1ms x\nend", "unexpected 'x'"},
        {"func f\nquestion Why?\nend", "outside the functions"},
        {"question", "write: question TEXT"},
        {"answer 4", "no question"},
        {"question Who?\nanswer {g}", "unknown figure"},
        {"question When?\nwhen exit answer {elapsd}", "'elapsed'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Problem problem;
        assert_refused(cases[i][0], try_load(cases[i][0], (ScenarioOptions){0}, &problem) != NULL,
                       &problem, cases[i][1]);
        assert_int_not_equal(problem.line, 0);
    }
}

TEST(a_length_with_a_step_is_one_of_its_steps)
{
    Run *run =
        RUN("func w\ncpu 2..7ms:2ms\nend\nfunc main\ngo w x60\nwait\nend", .sets = "preempt=off");
    uint32_t seen = 0;
    FOR_EACH_EVENT(work, run, EV_WORK) {
        assert_int_equal(work->value % MILLISECOND, 0);
        seen |= 1U << work->value / MILLISECOND;
    }
    assert_int_equal(seen, 1 << 2 | 1 << 4 | 1 << 6);
    run_free(run);
}

static void assert_plays_seed(Driver *driver, uint64_t seed)
{
    char set[MAX_NAME];
    (void)snprintf(set, sizeof set, "seed=%u", (unsigned)seed);
    Scenario *wanted =
        load_with(POOL, (ScenarioOptions){.sets = (const char *[]){set}, .set_count = 1});
    driver_do(driver, "step end");
    const Model *model = screen_source(driver->player)->model;
    assert_int_equal(model->settings.seed, seed);
    assert_int_equal(model->totals.created, strtoul(wanted->draws[0].value, NULL, 10) + 1);
    assert_int_equal(model->settings.procs, wanted->settings.procs);
    scenario_free(wanted);
}

TEST(reseed_draws_afresh_and_a_fork_keeps_what_was_drawn)
{
    Driver *driver = driver_for_text(POOL, true);
    for (uint64_t seed = 1; seed <= 4; seed++) {
        if (seed > 1)
            driver_do(driver, "reseed");
        assert_plays_seed(driver, seed);
    }
    driver_do(driver, "back spawn");
    driver_do(driver, "fork");
    assert_plays_seed(driver, 4);
    driver_free(driver);
}

TEST(each_run_of_a_sweep_draws_from_its_own_seed)
{
    assert_string_equal(
        output_of(POOL_FILE
                  "most() { gmpscope sweep a.gmp \"$@\" --measure goroutines.created "
                  "--format csv | awk -F, 'NR > 1 { print $NF }' | sort -n | tail -1; }; "
                  "{ most --runs 5; most --vary seed=1..5; } | uniq -c | awk '{ print $1 }'"),
        "2\n");
}

TEST(a_mistake_that_only_some_seeds_draw_is_found_by_check_and_stops_a_sweep)
{
    static const char *const commands[] = {"check", "sweep"};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        char command[MAX_TEXT];
        (void)snprintf(command, sizeof command,
                       "printf 'draw d 1..22\\nset dc {d}\\n' >a.gmp; "
                       "gmpscope a.gmp --seed 1 --format json >/dev/null && gmpscope %s a.gmp",
                       commands[i]);
        const Result *result = shell(command);
        assert_int_equal(result->status, 2);
        assert_non_null(strstr(result->err, "a.gmp:2: "));
        assert_non_null(strstr(result->err, "not '22' (as drawn from seed "));
    }
}
