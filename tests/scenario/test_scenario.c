#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "engine/base/memory.h"
#include "engine/base/random.h"
#include "tests/scenario/load.h"

static const char POOL[] = "title Ann's \"pool\"\n"
                           "set slice 1.5ms\n"
                           "param workers 3 # how many\n"
                           "func main\n"
                           "  go worker x{workers} on P1\n"
                           "  repeat 20\n"
                           "    send jobs\n"
                           "  end\n"
                           "end\n"
                           "func worker\n"
                           "  range jobs\n"
                           "    cpu 8us..12ms\n"
                           "  end\n"
                           "  print Worker {n} is #1\n"
                           "end\n"
                           "chan jobs 8\n"
                           "every 10ms until 50ms burst 10\n";

static void assert_is_pool(Scenario *scenario)
{
    static const struct {
        OpKind kind;
        uint32_t line, target, count, jump;
    } ops[] = {
        {OP_GO, 5, 1, 3, 0},    {OP_REPEAT, 6, 0, 20, 4}, {OP_SEND, 7, 0, 0, 0},
        {OP_COUNT, 8, 0, 0, 2}, {OP_EXIT, 9, 0, 0, 0},    {OP_RANGE, 11, 0, 0, 8},
        {OP_CPU, 12, 0, 0, 0},  {OP_AGAIN, 13, 0, 0, 5},  {OP_PRINT, 14, 0, 0, 0},
        {OP_EXIT, 15, 0, 0, 0}, {OP_CPU, 0, 0, 0, 0},     {OP_EXIT, 0, 0, 0, 0},
        {OP_SPIN, 0, 0, 0, 0},  {OP_EXIT, 0, 0, 0, 0},
    };
    assert_int_equal(scenario->op_count, COUNT_OF(ops));
    for (size_t i = 0; i < COUNT_OF(ops); i++) {
        assert_int_equal(scenario->ops[i].kind, ops[i].kind);
        assert_int_equal(scenario->ops[i].line, ops[i].line);
        assert_int_equal(scenario->ops[i].target, ops[i].target);
        assert_int_equal(scenario->ops[i].count, ops[i].count);
        assert_int_equal(scenario->ops[i].jump, ops[i].jump);
    }
    assert_string_equal(scenario->title, "Ann's \"pool\"");
    assert_int_equal(scenario->settings.slice, 1500000);
    assert_int_equal(scenario->main, 0);
    assert_int_equal(scenario->funcs[1].entry, 5);
    assert_int_equal(scenario->ops[0].place, 1);
    assert_int_equal(scenario->ops[6].shortest, 8 * MICROSECOND);
    assert_int_equal(scenario->ops[6].longest, 12 * MILLISECOND);
    assert_string_equal(scenario->ops[8].text, "Worker \001 is #1");
    assert_int_equal(scenario->chans[0].capacity, 8);
    assert_int_equal(scenario->cues[0].until, 50 * MILLISECOND);
    assert_true(scenario->cues[0].for_engine);
    assert_true(scenario->random);
    scenario_free(scenario);
}

static void a_scenario_compiles_to_ops_and_may_name_what_comes_later(void **state)
{
    (void)state;
    assert_is_pool(load(POOL));
}

static void a_file_from_a_word_processor_compiles_to_the_same(void **state)
{
    (void)state;
    assert_is_pool(
        load("TITLE\xa0"
             "Ann\x92s \x93pool\x94 \r\nSet Slice = 1,5 ms\r\nParam WORKERS=3\r\n"
             "Func Main#start\r\n\tGo \x93WORKER\x94 \xd7 {Workers} ON "
             "p1\r\n\xa0Repeat\t20\r\nSend Jobs\r\n"
             "End\r\nEnd\r\nfunc worker\r\nrange JOBS\r\ncpu 8 \xb5s \x85 12 MS\r\nend\r\n"
             "PRINT Worker {N} is #1\r\nend\r\nchan jobs 8\r\nEvery 10 ms Until 50 ms Burst 10"));
}

static void nested_loops_get_their_own_counters_and_forever_gets_none(void **state)
{
    (void)state;
    Scenario *scenario =
        load("func main\nrepeat forever\nrepeat 2\nrepeat 0\nend\nend\nrepeat 3\nend\nend\nend");
    const Op *ops = scenario->ops;
    assert_int_equal(scenario->loops, 2);
    assert_int_equal(ops[1].target, 1);
    assert_int_equal(ops[2].target, 1);
    assert_int_equal(ops[3].target, 0);
    assert_int_equal(ops[4].target, 0);
    assert_int_equal(ops[6].kind, OP_AGAIN);
    assert_int_equal(ops[6].jump, 0);
    assert_false(scenario->random);
    scenario_free(scenario);
}

static void the_built_in_functions_come_last_unless_replaced(void **state)
{
    (void)state;
    Scenario *scenario = load("func TASK\nsleep 8..9ms\nend\nfunc f\ngo hog\nend");
    assert_int_equal(scenario->main, NO_ID);
    assert_int_equal(scenario->func_count, 3);
    assert_int_equal(scenario->task, 0);
    assert_int_equal(scenario->ops[scenario->funcs[0].entry].shortest, 8 * MILLISECOND);
    assert_int_equal(scenario->hog, 2);
    assert_int_equal(scenario->funcs[2].line, 0);
    assert_int_equal(scenario->ops[scenario->funcs[2].entry].longest, 300 * MILLISECOND);
    assert_string_equal(scenario->title, "t");
    scenario_free(scenario);
}

static const char PARTS[] =
    "param size 1\nparam label of {size}\ntitle Run {label}\nset dc 2\n"
    "func other\nend\nat 1ms say all\n"
    "part first\nat 2ms say one\n"
    "part second size=2 slice=3 ms dc={size}0 main=other\nwhen end say {first.elapsed}\n";

static void a_part_has_its_own_values_and_cues(void **state)
{
    (void)state;
    Scenario *first = load(PARTS);
    assert_int_equal(first->part_count, 2);
    assert_string_equal(first->title, "Run of 1");
    assert_int_equal(first->settings.dc, 2);
    assert_int_equal(first->cue_count, 2);
    assert_string_equal(first->cues[1].command, "say one");
    scenario_free(first);

    Scenario *second = load_with(PARTS, (ScenarioOptions){.part = 1});
    assert_string_equal(second->parts[second->part], "second");
    assert_string_equal(second->title, "Run of 2");
    assert_int_equal(second->settings.dc, 20);
    assert_int_equal(second->settings.slice, 3 * MILLISECOND);
    assert_int_equal(second->main, 0);
    assert_int_equal(second->cue_count, 2);
    assert_string_equal(second->cues[1].command, "say {first.elapsed}");
    scenario_free(second);
}

static void options_win_over_the_part_and_add_cues_to_every_part(void **state)
{
    (void)state;
    for (size_t part = 0; part < 2; part++) {
        Scenario *scenario = load_with(
            PARTS, (ScenarioOptions){part, WORDS("SIZE=1", "dc=5", "dc=6"),
                                     WORDS("set procs 2", "at 3ms shot a.png", "burst 4")});
        assert_string_equal(scenario->title, "Run of 1");
        assert_int_equal(scenario->settings.dc, 6);
        assert_int_equal(scenario->settings.procs, 2);
        assert_int_equal(scenario->cue_count, 4);
        assert_int_equal(scenario->cues[2].command_kind, COMMAND_SHOT);
        assert_int_equal(scenario->cues[3].time, 0);
        assert_int_equal(scenario->cues[3].line, 0);
        scenario_free(scenario);
    }
}

static void a_cue_that_changes_procs_opens_the_higher_ps(void **state)
{
    (void)state;
    Scenario *scenario = load("at 2ms burst 1 on P7\nat 1ms set procs 8");
    assert_int_equal(scenario->cue_count, 2);
    scenario_free(scenario);
}

static void assert_bad(const char *text, ScenarioOptions options, const char *file, uint32_t line,
                       const char *phrase)
{
    Problem problem;
    Scenario *scenario = try_load(text, options, &problem);
    assert_refused(text, scenario != NULL, &problem, phrase);
    if (problem.line != line || strcmp(problem.file, file) != 0)
        fail_msg("%.200s\nwas blamed on %s:%u", text, problem.file, problem.line);
}

static const struct {
    const char *text;
    uint32_t line;
    const char *phrase;
} MISTAKES[] = {
    {"\n# note\nfnuc main", 3, "did you mean 'func'"},
    {"func main\nslep 1ms\nend", 2, "did you mean 'sleep'"},
    {"func main\nrepeat 2\nyield", 2, "this 'repeat' has no 'end'"},
    {"func a\nyield\nfunc b\nend", 1, "this 'func' has no 'end'"},
    {"func a\nat 0 pause", 2, "the 'func' on line 1"},
    {"func a\nend\nend", 3, "has no func"},
    {"func a\nend\nfunc A\nend", 3, "already a function"},
    {"func main()\nend", 1, "cannot name a function"},
    {"\033[32mfunc main", 1, "a control character"},
    {"// a note", 1, "a comment starts with #"},
    {"procs 4", 1, "set procs VALUE"},
    {"func main\nfor 3\nend\nend", 2, "a loop is 'repeat N'"},
    {"func main\nformat\nend", 2, "'format'; try cpu"},
    {"func main\ntime.Sleep(1)\nend", 2, "write 'sleep DUR'"},
    {"func main\nsay hello\nend", 2, "belongs in a cue"},
    {"func main\ntask\nend", 2, "start it with 'go task'"},
    {"func main\ngo task 5\nend", 2, "write x5"},
    {"when fumbel pause", 1, "did you mean 'fumble'"},
    {"cpu 1ms", 1, "belongs in a function"},
    {"burst 5", 1, "at 0 burst"},
    {"func main\ngo mian\nend", 2, "did you mean 'main'"},
    {"func main\ngo task x20000000\nend", 2, "limit of 10,000,000"},
    {"func main\ngo task 3\nend", 2, "write x3"},
    {"func main\ngo task on P4\nend", 2, "there is no P4"},
    {"func main\nsend c\nend", 2, "chan c"},
    {"mutex ledger\nfunc main\nlock leger\nend", 3, "did you mean 'ledger'"},
    {"func main\ncpu\nend", 2, "write: cpu DUR"},
    {"func main\ncpu 1ms 2ms\nend", 2, "unexpected '2ms'"},
    {"func main\ncpu 1ms-2ms\nend", 2, "8ms..12ms"},
    {"func main\ncpu 2ms..1ms\nend", 2, "write 1ms..2ms"},
    {"func main\ncpu 1,500ms\nend", 2, "ambiguous"},
    {"func main\nrepeat always\nend\nend", 2, "repeat forever"},
    {"param size 1\nfunc main\nrepeat {szie}\nend\nend", 3, "did you mean {size}"},
    {"func main\nprint {x}\nend", 2, "param x VALUE"},
    {"param a {a}\ntitle {a}", 2, "unknown parameter {a}"},
    {"param dc 3", 1, "another name"},
    {"param a 1\nparam a 2", 2, "already a parameter"},
    {"set procs 257", 1, "limit of 256"},
    {"set clock lockstep\nset op-cost 0", 2, "needs the live clock"},
    {"at 0 set op-cost 0\nset clock lockstep", 1, "needs the live clock"},
    {"part a dcc=3", 1, "did you mean 'dc'"},
    {"part a dc", 1, "KEY=VALUE"},
    {"part a main=nope", 1, "unknown function"},
    {"part a\nset dc 3", 2, "dc=3 on the part's line"},
    {"part a\nwhen end say {b.elapsed}\npart b", 2, "b.elapsed"},
    {"at 1ms", 1, "a command is missing"},
    {"every 0 burst 1", 1, "never let time pass"},
    {"when stael pause", 1, "did you mean 'steal'"},
    {"when steal 0 pause", 1, "from 1"},
    {"when end say {elapsd}", 1, "elapsed"},
    {"at 0 say P{p}", 1, "p"},
    {"when steal burst {steals.succeeded}", 1, "steals.succeeded"},
    {"when handoff block X{m}", 1, "such as M1"},
    {"before steal burst 1", 1, "use 'when'"},
    {"before steal restart", 1, "use 'when'"},
    {"at 0 set seed 1", 1, "cannot change mid-run"},
    {"at 0 shot a.png", 1, "may not touch files"},
    {"param c save a\nat 0 {c}", 2, "may not touch files"},
    {"at 0 open dice", 1, "may not touch files"},
    {"at 0 theme ../a.ini", 1, "may not touch files"},
    {"when print theme {text}", 1, "may not touch files"},
    {"when print {text} a", 1, "unknown parameter"},
};

static void each_mistake_gets_its_line_and_what_to_try(void **state)
{
    (void)state;
    for (size_t i = 0; i < COUNT_OF(MISTAKES); i++)
        assert_bad(MISTAKES[i].text, (ScenarioOptions){0}, "t.gmp", MISTAKES[i].line,
                   MISTAKES[i].phrase);
}

static void a_bad_option_is_blamed_on_its_flag(void **state)
{
    (void)state;
    assert_bad(POOL, (ScenarioOptions){0, WORDS("wrokers=2"), NULL, 0}, "--set", 0,
               "did you mean 'workers'");
    assert_bad(POOL, (ScenarioOptions){0, WORDS("procs"), NULL, 0}, "--set", 0, "KEY=VALUE");
    assert_bad(POOL, (ScenarioOptions){0, NULL, 0, WORDS("at 1ms brust 1")}, "--do", 0, "'burst'");
    assert_bad("func f", (ScenarioOptions){0, NULL, 0, WORDS("end")}, "t.gmp", 1, "no 'end'");
    assert_bad(POOL, (ScenarioOptions){.part = 1}, "t.gmp", 0, "no part");
}

/* The start, then `line` with each number from 0 in place of its '@'s. The caller frees it. */
static char *repeated(const char *start, const char *line, size_t count)
{
    char *buffer = memory_alloc(2, MAX_SCENARIO_BYTES);
    Text text = text_in(buffer, 2 * (size_t)MAX_SCENARIO_BYTES);
    text_add(&text, start);
    for (size_t i = 0; i < count; i++)
        for (const char *byte = line; *byte; byte++)
            if (*byte == '@')
                text_addf(&text, "%zu", i);
            else
                text_add_bytes(&text, byte, 1);
    return buffer;
}

static void each_limit_is_refused_by_name(void **state)
{
    (void)state;
    static const struct {
        const char *start, *line;
        size_t count;
        uint32_t blamed;
        const char *phrase;
    } cases[] = {
        {"func main\n", "repeat 2\n", MAX_NESTING, 1 + MAX_NESTING, "has no 'end'"},
        {"func main\n", "repeat 2\n", MAX_NESTING + 1, 2 + MAX_NESTING, "limit of 32"},
        {"", "part p@\n", MAX_PARTS + 1, MAX_PARTS + 1, "limit is 64 parts"},
        {"", "\n", MAX_SCENARIO_BYTES + 1, 0, "limit of 1 MiB"},
        {"title ", "x", MAX_TEXT, 1, "limit of 1023 bytes"},
        {"at 0 say ", "x", MAX_TEXT, 1, "limit of 1023 bytes"},
        {"func ", "x", 100000, 1, "limit"},
        {"func ", "x", MAX_NAME, 1, "limit of 63 bytes"},
        {"at 0 roll", " 1", MAX_FACES + 1, 1, "limit is 256 faces"},
        {"param a 0123456789\nparam b {a}{a}{a}{a}{a}{a}{a}{a}{a}{a}\nparam c "
         "{b}{b}{b}{b}{b}{b}{b}{b}{b}{b}\n",
         "{c}{c}{c}{c}\n", 3000, 2100, "limit of 8 MiB"},
        {"part a\npart b\npart c\npart d\npart e\npart f\npart g\npart h\npart i\npart j\n",
         "at 10ms say tick\n", 60000, 52436, "limit of 8 MiB"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char *text = repeated(cases[i].start, cases[i].line, cases[i].count);
        assert_bad(text, (ScenarioOptions){0}, "t.gmp", cases[i].blamed, cases[i].phrase);
        free(text);
    }
}

static void thousands_of_names_are_each_found(void **state)
{
    (void)state;
    char *text = repeated("", "func f@\nsend C@\ngo F@\nend\nchan c@\n", 3000);
    Scenario *scenario = load(text);
    for (size_t i = 0; i < 3000; i++) {
        assert_int_equal(scenario->ops[3 * i].target, i);
        assert_int_equal(scenario->ops[3 * i + 1].target, i);
    }
    scenario_free(scenario);
    free(text);
}

static void a_damaged_file_is_refused_with_a_place_or_compiles_soundly(void **state)
{
    (void)state;
    static const char bytes[] = "{}#=. \n\r\"x0-\xff\xe2";
    Random random = random_stream(7, 0);
    for (size_t turn = 0; turn < 2000; turn++) {
        char *text = memory_copy_text(turn % 2 ? POOL : PARTS);
        for (size_t i = 0; i < 1 + turn % 3; i++)
            text[random_below(&random, (uint32_t)strlen(text))] =
                bytes[random_below(&random, sizeof bytes - 1)];
        Problem problem;
        static Mistakes mistakes;
        mistakes.count = 0;
        Scenario *scenario = try_load(text, (ScenarioOptions){.mistakes = &mistakes}, &problem);
        assert_int_equal(mistakes.count == 0, scenario != NULL);
        if (!scenario)
            assert_true(problem.line > 0 && problem.message[0]);
        for (size_t i = 0; scenario && i < scenario->op_count; i++)
            assert_true(scenario->ops[i].jump < scenario->op_count);
        for (size_t i = 0; scenario && i < scenario->func_count; i++)
            assert_true(scenario->funcs[i].entry < scenario->op_count);
        scenario_free(scenario);
        free(text);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_scenario_compiles_to_ops_and_may_name_what_comes_later),
        cmocka_unit_test(a_file_from_a_word_processor_compiles_to_the_same),
        cmocka_unit_test(nested_loops_get_their_own_counters_and_forever_gets_none),
        cmocka_unit_test(the_built_in_functions_come_last_unless_replaced),
        cmocka_unit_test(a_part_has_its_own_values_and_cues),
        cmocka_unit_test(options_win_over_the_part_and_add_cues_to_every_part),
        cmocka_unit_test(a_cue_that_changes_procs_opens_the_higher_ps),
        cmocka_unit_test(each_mistake_gets_its_line_and_what_to_try),
        cmocka_unit_test(a_bad_option_is_blamed_on_its_flag),
        cmocka_unit_test(each_limit_is_refused_by_name),
        cmocka_unit_test(thousands_of_names_are_each_found),
        cmocka_unit_test(a_damaged_file_is_refused_with_a_place_or_compiles_soundly),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
