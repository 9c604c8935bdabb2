#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "app/player/complete.h"
#include "engine/scenario/scenario.h"
#include "tests/support/refusal.h"

enum { WORKER, TASK, HOG };
static Scenario *scenario;

static int set_up(void **state)
{
    (void)state;
    static const char text[] = "func worker\nend\n";
    Problem problem;
    scenario =
        scenario_load(&(ScenarioSource){"t", "t.gmp", text, sizeof text - 1}, NULL, &problem);
    return scenario ? 0 : -1;
}

static int tear_down(void **state)
{
    (void)state;
    scenario_free(scenario);
    return 0;
}

static Command parsed(const char *line)
{
    Command command;
    Problem problem;
    if (!command_parse(line, scenario, &command, &problem))
        fail_msg("%s: %s", line, problem.message);
    return command;
}

static void assert_spawns(const char *line, uint32_t count, int32_t func, int32_t place)
{
    const Command command = parsed(line);
    assert_int_equal(command.count, count);
    assert_int_equal(command.func, func);
    assert_int_equal(command.place, place);
}

static void assert_target(const char *line, TargetKind kind, uint32_t id)
{
    assert_int_equal(parsed(line).target.kind, kind);
    assert_int_equal(parsed(line).target.id, id);
}

static void assert_text(const char *line, const char *text)
{
    const Command command = parsed(line);
    assert_string_equal(command.text, text);
}

static void burst_and_hog_take_a_function_and_a_place(void **state)
{
    (void)state;
    assert_spawns("burst 100", 100, TASK, PLACE_DEFAULT);
    assert_spawns("BURST 1,000 Worker ON p2 # note", 1000, WORKER, 2);
    assert_spawns("burst 3 on global", 3, TASK, PLACE_GLOBAL);
    assert_spawns("burst 3 worker global", 3, WORKER, PLACE_GLOBAL);
    assert_spawns("hog", 1, HOG, PLACE_DEFAULT);
    assert_spawns("hog P3", 1, HOG, 3);
}

static void engine_commands_carry_their_arguments(void **state)
{
    (void)state;
    assert_target("block M1", TARGET_M, 1);
    assert_int_equal(parsed("block M1").time, NEVER);
    assert_int_equal(parsed("block m1 50 ms").time, 50 * MILLISECOND);
    assert_target("unblock M999", TARGET_M, 999);
    assert_int_equal(parsed("set dc = 16").setting, SETTING_DC);
    assert_int_equal(parsed("set dc 16").value, 16);
    const Command roll = parsed("roll 20, 1 7");
    assert_int_equal(roll.count, 3);
    assert_memory_equal(roll.faces, ((uint8_t[]){20, 1, 7}), 3);
}

static void screen_commands_carry_their_arguments(void **state)
{
    (void)state;
    assert_int_equal(parsed("step").event, EV_KIND_COUNT);
    assert_int_equal(parsed("back steal").event, EV_STEAL);
    assert_int_equal(parsed("seek 1.5ms").time, 1500000);
    assert_text("seek big steal", "big steal");
    assert_int_equal(parsed("set speed 1/4").kind, COMMAND_SPEED);
    assert_int_equal(parsed("speed 2x").value, 2 * SECOND);
    assert_int_equal(parsed("speed slower").direction, -1);
    assert_text("view Source", "Source");
    assert_text("panes procs  dice # two", "procs dice");
    assert_text("point global", "global");
    assert_target("point G7", TARGET_G, 7);
    assert_target("point none", TARGET_NONE, 0);
    assert_target("select P0", TARGET_P, 0);
    assert_spawns("follow worker#3", 3, WORKER, PLACE_DEFAULT);
    assert_int_equal(parsed("select previous").direction, -1);
    assert_int_equal(parsed("zoom in").direction, 1);
    assert_int_equal(parsed("pan left").direction, -1);
}

static void text_runs_to_the_end_and_a_path_stays_as_typed(void **state)
{
    (void)state;
    assert_text("say  We are #1 = \033[2J ", "We are #1 = \ufffd[2J");
    assert_text("ask # why?", "# why?");
    assert_text("shot ../Ann’s run#2.png # for the slide", "../Ann’s run#2.png");
    assert_text("save \"a #1.gmprec\"", "a #1.gmprec");
    assert_text("theme", "");
}

static void the_engine_takes_only_what_changes_the_run(void **state)
{
    (void)state;
    static const char *const lines[] = {"burst 1",  "hog",        "set dc 3",     "roll 3",
                                        "block M0", "unblock M0", "set pace off", "set speed 1",
                                        "restart",  "fork",       "pause",        "say x"};
    for (size_t i = 0; i < COUNT_OF(lines); i++) {
        const Command command = parsed(lines[i]);
        assert_int_equal(command_is_for_engine(&command), i < 6);
    }
}

static void a_bad_command_is_told_what_to_write(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"", "a command is missing"},
        {"brust 1", "did you mean 'burst'"},
        {"burst", "write: burst N [FUNC]"},
        {"burst 20000000", "limit of 10,000,000"},
        {"burst 1 wroker", "did you mean 'worker'"},
        {"burst 1 P2", "write 'on P2'"},
        {"burst 1 on", "unknown place"},
        {"hog P256", "limit of 255"},
        {"block M10000", "10,000 threads"},
        {"block P1", "such as M1"},
        {"block M1 50", "write 50ms"},
        {"set ring 8", "cannot change mid-run"},
        {"set dc", "needs a value"},
        {"set dcc 3", "did you mean 'dc'"},
        {"roll 21", "from 1 to 20"},
        {"step stael", "did you mean 'steal'"},
        {"pause now", "unexpected 'now'"},
        {"ask", "write: ask TEXT"},
        {"mark 5", "with a letter"},
        {"follow G0", "from 1"},
        {"view dice stats", "unexpected 'stats'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Command command;
        Problem problem;
        assert_refused(cases[i][0], command_parse(cases[i][0], scenario, &command, &problem),
                       &problem, cases[i][1]);
    }
}

static void every_command_is_in_the_table_with_short_help(void **state)
{
    (void)state;
    for (CommandKind kind = 0; kind < COMMAND_KIND_COUNT; kind++) {
        const CommandInfo *info = command_info(kind);
        assert_in_range(strlen(info->help), 1, 44);
        if (!info->args[0] || info->args[0] == '[')
            assert_int_equal(parsed(info->name).kind, kind);
    }
}

static void completion_offers_what_fits_the_place(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"b", "burst block back "},
        {"  RES", "restart reseed resume "},
        {"burst ", ""},
        {"burst 5 ", "on worker task hog "},
        {"burst 5 worker on ", "global P0 P1 "},
        {"block ", "M0 M1 M2 "},
        {"block M1 ", ""},
        {"set r", "runnext roll-cost "},
        {"set dice ", "off on manual "},
        {"theme l", "light "},
        {"seek ", "start end "},
        {"panes procs t", "threads totals "},
        {"step ste", "steal "},
        {"nonsense ", ""},
    };
    const Vocabulary vocabulary = {.scenario = scenario, .procs = 2, .threads = 3};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Completions completions;
        command_complete(cases[i][0], &vocabulary, &completions);
        char buffer[MAX_TEXT];
        Text words = TEXT_IN(buffer);
        for (size_t j = 0; j < completions.count; j++)
            text_addf(&words, "%s ", completions.words[j]);
        assert_string_equal(buffer, cases[i][1]);
    }
    Completions completions;
    command_complete("set di", &vocabulary, &completions);
    assert_int_equal(completions.start, 4);
    assert_ptr_equal(completions.command, command_info(COMMAND_SET));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(burst_and_hog_take_a_function_and_a_place),
        cmocka_unit_test(engine_commands_carry_their_arguments),
        cmocka_unit_test(screen_commands_carry_their_arguments),
        cmocka_unit_test(text_runs_to_the_end_and_a_path_stays_as_typed),
        cmocka_unit_test(the_engine_takes_only_what_changes_the_run),
        cmocka_unit_test(a_bad_command_is_told_what_to_write),
        cmocka_unit_test(every_command_is_in_the_table_with_short_help),
        cmocka_unit_test(completion_offers_what_fits_the_place),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
