/* gmpscope quiz, on a teacher's own files. */
#include "tests/support/test.h"

#include "app/quiz/sheet.h"
#include "tests/scenario/load.h"
#include "tests/support/capture.h"

static json_t *sheet_of(const char *text, int64_t seed)
{
    char set[MAX_NAME];
    (void)snprintf(set, sizeof set, "seed=%d", (int)seed);
    Problem problem;
    Scenario *scenario = load_with(
        text, (ScenarioOptions){.sets = (const char *[]){"clock=lockstep", set}, .set_count = 2});
    json_t *sheet = sheet_make(scenario, 0, true, &problem);
    if (!sheet)
        fail_msg("%s", problem.message);
    scenario_free(scenario);
    return sheet;
}

static void assert_field(const char *text, const char *key, const char *expected)
{
    json_t *sheet = sheet_of(text, 1);
    char *field = json_dumps(json_object_get(sheet, key), JSON_COMPACT | JSON_ENCODE_ANY);
    for (char *quote = field; (quote = strchr(quote, '"'));)
        *quote = '\'';
    assert_string_equal(field, expected);
    free(field);
    json_decref(sheet);
}

TEST(the_program_has_its_values_and_no_answer_caption_or_comment_on_one)
{
    assert_field(
        "title T\n# few, to keep it short\nparam n 2\nset procs 1\nset speed 1\n\n"
        "#\u00a0There are {n}.\n\n# The entry\nfunc main\n  # inside\n  go task x{n} # "
        "two\nend\n\n\n"
        "at 1ms burst 1\nat 2ms say It is 4.\n\n# Most will say 3.\nquestion How many?\nanswer 4\n",
        "program",
        "'# There are 2.\\n\\nset procs 1\\n\\n# The entry\\nfunc main\\n  # inside\\n"
        "  go task x2 # two\\nend\\n\\nat 1ms burst 1'");
}

TEST(an_answer_is_taken_at_the_end_at_a_time_or_at_each_of_its_events)
{
    assert_field(
        "set procs 1\nset op-cost 1ns\nfunc w\ncpu 2ms\nend\nfunc main\ngo w x2\nwait\nend\n"
        "question It takes {elapsed}. Why?\n"
        "question Order?\nwhen exit where func=w answer G{g}\nanswer of {goroutines.created}\n"
        "when steal 1 question Who?\nanswer no one asks\n"
        "question Queued?\nat 1ms answer {goroutines.queued}\n"
        "question Stolen?\nwhen steal answer {gs}\n",
        "questions",
        "[{'number':1,'question':'It takes 4ms. Why?','answer':null,'values':[]},"
        "{'number':2,'question':'Order?','answer':'G3, G2, of 3','values':['G3','G2','of 3']},"
        "{'number':4,'question':'Queued?','answer':'1','values':['1']},"
        "{'number':5,'question':'Stolen?','answer':'none','values':[]}]");
}

/* One goroutine alone takes as long as its lengths together, however often it is preempted. */
TEST(each_drawn_length_is_listed_once)
{
    static const char text[] =
        "set procs 1\nset op-cost 1ns\nset slice 1ms\nat 3ms block M0 1ns\n"
        "func main\nrepeat 2\ncpu 20..40ms:1ms\nspin 20..40ms:1ms\n"
        "sleep 1..5ms:1ms\nnet 1..5ms:1ms\nsyscall 1..5ms:1ms\ncpu 1ms\nend\nend\n"
        "question When?\n";
    for (int64_t seed = 1; seed <= 20; seed++) {
        json_t *sheet = sheet_of(text, seed);
        const json_t *lengths =
            json_object_get(json_array_get(json_object_get(sheet, "goroutines"), 0), "lengths");
        const json_t *steps = json_object_get(sheet, "steps");
        assert_int_equal(json_array_size(lengths), 10);
        Nanos sum = 2 * MILLISECOND;
        for (size_t i = 0; i < json_array_size(lengths); i++) {
            const Nanos length =
                json_integer_value(json_object_get(json_array_get(lengths, i), "length_ns"));
            assert_int_equal(length % MILLISECOND, 0);
            sum += length;
        }
        const json_t *last = json_array_get(steps, json_array_size(steps) - 1);
        assert_in_range(json_integer_value(json_object_get(last, "t_ns")), sum,
                        sum + MILLISECOND / 2);
        json_decref(sheet);
    }
}

TEST(the_rolls_and_victims_are_those_of_the_run)
{
    assert_string_equal(
        output_of(
            "printf 'set procs 3\\nset dice on\\nat 0 burst 9\\nquestion Who?\\n' >a.gmp; "
            "gmpscope a.gmp --lockstep --seed bo --format events | grep '\"roll\",\"p\":1,' | "
            "sed 's/.*\"victim\":\\([0-9]*\\),\"face\":\\([0-9]*\\).*/\\2 P\\1/' >run; "
            "gmpscope quiz a.gmp --seed bo | tr -d '\\n,' | grep -o 'P1:[ 0-9]*\\|P1:[ P02]*  P2' "
            "| "
            "sed 's/  P2$//; s/P1://' | xargs >sheet; "
            "{ cut -d' ' -f1 run; cut -d' ' -f2 run; } | xargs | cmp - sheet && test -s run && "
            "echo same"),
        "same\n");
}

TEST(a_class_gets_a_sheet_each_and_the_answers_only_on_request)
{
    assert_string_equal(output_of("gmpscope quiz quiz-order --vary seed=1..120 --format json | "
                                  "grep -v 'answer\\|steps' | sort -u | wc -l"),
                        "120\n");
    assert_string_equal(
        output_of("{ gmpscope quiz quiz-dice --seed Ada --answers; printf '\\f\\n'; "
                  "gmpscope quiz quiz-dice --seed 7 --answers; } >each; "
                  "gmpscope quiz quiz-dice --vary seed=Ada,7 --answers | cmp - each && "
                  "grep -c '^Answers$\\|^Steps$\\|for Ada, on seed' each"),
        "5\n");
}

TEST(each_part_has_a_sheet_with_its_own_questions)
{
    assert_string_equal(
        output_of("printf 'question All\\npart a\\nquestion A\\npart b procs=2\\n"
                  "question B\\n' | gmpscope quiz - | grep -o 'part .\\|set.*\\|[12]\\. .*'"),
        "part a\n1. All\n2. A\npart b\nset procs 2\n1. All\n2. B\n");
}

TEST(what_cannot_be_a_quiz_is_refused_with_the_cause_and_no_sheet)
{
    static const char *const cases[][2] = {
        {"gmpscope quiz tour", "no `question` line"},
        {"gmpscope quiz demo --do 'question Why?'", "--for"},
        {"gmpscope quiz quiz-dice --set dice=manual", "roll"},
        {"gmpscope quiz quiz-dice --vary dc=1,2", "only its seed"},
        {"printf 'func main\\nsleep 0..2ms\\nend\\nquestion ?' | gmpscope quiz -",
         ":2: a sleep of 0"},
        {"printf 'func main\\nselect\\ncase after 1..2ms\\nend\\nend\\nquestion ?' | gmpscope quiz "
         "-",
         ":3: a timeout"},
        {"gmpscope quiz", "gmpscope quiz LESSON|FILE"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Result *result = shell(cases[i][0]);
        if (result->status != 2 || result->out[0] || !strstr(result->err, cases[i][1]))
            fail_msg("%s: %d %s", cases[i][0], result->status, result->err);
    }
}

TEST(a_scenario_named_quiz_still_plays_by_that_name)
{
    assert_string_equal(
        output_of("printf 'func main\\nprint Mine\\nend\\nquestion Whose?\\n' >quiz.gmp; "
                  "gmpscope quiz --lockstep --procs 2 | head -1; gmpscope quiz quiz | tail -1"),
        "Mine\n 1. Whose?\n");
}
