/* The config file, and the user's other files. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#include "app/cli/config.h"
#include "engine/base/decode.h"
#include "tests/support/capture.h"
#include "tests/support/pty.h"
#include "tests/support/refusal.h"

static bool parse(Config *config, const char *text, Problem *problem)
{
    return config_parse(config, "tests/themes/config", text, strlen(text), problem);
}

static void assert_like_the_fixture(const char *text)
{
    Config config;
    Problem problem;
    if (!parse(&config, text, &problem))
        fail_msg("%s\nline %u: %s", text, problem.line, problem.message);
    assert_string_equal(config.theme, "light");
    assert_true(config.ascii);
    assert_int_equal(config.defaults.speed, SECOND / 25);
    assert_false(config.defaults.pace);
}

static void version_1_of_the_format_is_read(void **state)
{
    (void)state;
    Problem problem;
    size_t size = 0;
    char *text = decode_read_file("tests/install/config-1", MAX_TEXT, &size, &problem);
    assert_non_null(text);
    assert_like_the_fixture(text);
    free(text);
}

static void files_as_people_save_them_give_the_same_config(void **state)
{
    (void)state;
    assert_like_the_fixture("\xef\xbb\xbftheme=light\r\nascii=true\r\nspeed=0.04\r\npace=no");
    assert_like_the_fixture("[gmpscope]\r  Theme: “light” # mine\r\tASCII = Yes\rspeed = 1 / "
                            "25\rpace\xc2\xa0= OFF ; quick\r");
    assert_like_the_fixture("#\u00a0Mine\nversion\u00a0=\u00a01\u00a0\u00a0#\u00a0of this format\n"
                            "theme = 'light'\u00a0#\u00a0Bob's\nascii = on\t#\tyes\n"
                            "\"speed\" = \"1/25\" #\u202fslow\npace = off #");
}

static void a_path_keeps_the_quotes_and_spaces_inside_it(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"theme = Bob's/t.ini", "/Bob's/t.ini: "},
        {"theme = a/\"My Themes\"/t.ini", "/a/My Themes/t.ini: "},
        {"theme = \"dir\"/t.ini", "/dir/t.ini: "},
        {"theme = 'Bob's/t.ini' # his", "/Bob's/t.ini: "},
        {"theme = “Bob’s  \"best\".ini”", "/Bob’s  \"best\".ini: "},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Config config;
        Problem problem;
        assert_refused(cases[i][0], parse(&config, cases[i][0], &problem), &problem, cases[i][1]);
    }
}

static void a_themes_path_starts_from_the_configs_folder(void **state)
{
    (void)state;
    Config config;
    Problem problem;
    assert_true(parse(&config, "theme = format-1.ini", &problem));
    assert_string_equal(config.theme, "tests/themes/format-1.ini");
}

static void a_mistake_gets_its_file_line_and_nearest_word(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"\nthem = dark", "did you mean 'theme'"},
        {"\ntheme = ligth", "did you mean 'light'"},
        {"\ntheme = gone.ini", "tests/themes/gone.ini"},
        {"\nascii = of", "did you mean 'off'"},
        {"\nspeed = fast", "1/50"},
        {"\npace =", "pace = off|on"},
        {"\nprocs = 8", "--set procs=VALUE"},
        {"\ntheme dark", "name = value"},
        {"pace = on\npace = off", "already set on line 1"},
        {"[screen]\npace = on", "no sections"},
        {"\nversion = 2", "newer gmpscope"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Config config;
        Problem problem;
        assert_refused(cases[i][0], parse(&config, cases[i][0], &problem), &problem, cases[i][1]);
        assert_string_equal(problem.file, "tests/themes/config");
        assert_int_equal(problem.line, 2);
    }
}

#define WITH_CONFIG(text) "mkdir -p .config/gmpscope; printf '" text "' >.config/gmpscope/config; "

static void output_for_scripts_and_files_is_the_same_whatever_the_config_says(void **state)
{
    (void)state;
    output_of("printf 'func main\ncpu 1ms..2ms\nend\n' >a.gmp; all() { "
              "gmpscope a.gmp --lockstep --seed 1 --format json && "
              "gmpscope export a.gmp -o a.cast --force 2>/dev/null >&2 && sed 1d a.cast && "
              "gmpscope compare a.gmp --vary procs=1,2 --format json && "
              "gmpscope sweep a.gmp --vary procs=1,2 --runs 2 --format json; }; "
              "all >before || exit; " WITH_CONFIG(
                  "speed = 1\npace = off\nascii = on\ntheme = "
                  "light") "all >after; cmp before after || "
                           "exit; " WITH_CONFIG("nonsense") "all >after; cmp before "
                                                            "after");
}

/* Runs a shell command on a terminal. */
static int run_script(void)
{
    execlp("sh", "sh", "-c",
           "binary=$(realpath \"${GMPSCOPE:-build/gmpscope}\"); cd; "
           "gmpscope() { exec \"$binary\" \"$@\"; }; "
           "printf 'title Plain\nfunc main\nsleep 1h\nend\n' >a.gmp; eval \"$SCRIPT\"",
           (char *)NULL);
    return 127;
}

#define START(script) start(state, "SCRIPT=" script)

static Pty *start(void **state, const char *script)
{
    pty_teardown(state);
    return *state =
               pty_start((PtyOptions){.stand_in = run_script, .env = WORDS(script), .width = 120});
}

static int32_t background(Pty *pty)
{
    pty_wait_for(pty, "? help");
    return pty_cell(pty, 0, 12).bg;
}

enum { LIGHT = 231 };

static void the_dashboard_follows_the_config_also_in_a_lesson_opened_later(void **state)
{
    Pty *pty = START(WITH_CONFIG(
        "theme = light\nascii = on\nspeed = 1/25\npace = off") "cp a.gmp b.gmp; echo 'at 0 say "
                                                               "Second' >>b.gmp; gmpscope a.gmp");
    assert_int_equal(background(pty), LIGHT);
    pty_wait_for(pty, "1/25x");
    pty_wait_for(pty, "-----");
    pty_type(pty, ":open b.gmp\r");
    pty_wait_for(pty, "Second");
    pty_wait_for(pty, "1/25x");
}

static void options_and_a_scenarios_own_settings_win_over_the_config(void **state)
{
    Pty *pty = START(
        WITH_CONFIG("theme = light\nspeed = 1/25") "gmpscope a.gmp --theme dark --speed 1/10");
    assert_int_not_equal(background(pty), LIGHT);
    pty_wait_for(pty, "1/10x");
    pty = START(WITH_CONFIG("speed = 1/25") "echo 'set speed 1/50' >>a.gmp; gmpscope a.gmp");
    pty_wait_for(pty, "1/50x");
}

static void
a_bad_config_is_refused_before_the_screen_is_taken_unless_it_is_left_unread(void **state)
{
    Pty *pty = START(WITH_CONFIG("\nasci = on") "gmpscope a.gmp");
    assert_int_equal(pty_wait_exit(pty), STATUS_USAGE);
    assert_restored(pty);
    assert_non_null(strstr(pty_screen(pty), "/.config/gmpscope/config:2: unknown key 'asci'"));
    pty_wait_for(START(WITH_CONFIG("asci = on") "gmpscope a.gmp --no-config"), "Plain");
}

static void a_config_a_theme_and_a_lesson_are_found_under_the_xdg_variables(void **state)
{
    Pty *pty = START("export XDG_CONFIG_HOME=\"$HOME/c c\" XDG_DATA_HOME=\"$HOME/d d\"; "
                     "mkdir -p 'c c/gmpscope/themes' 'd d/gmpscope/lessons'; "
                     "echo 'theme = mine' >'c c/gmpscope/config'; "
                     "echo 'base = light' >'c c/gmpscope/themes/mine.ini'; "
                     "mv a.gmp 'd d/gmpscope/lessons/homework.gmp'; gmpscope homework");
    assert_int_equal(background(pty), LIGHT);
    pty_wait_for(pty, "Plain");
}

#define TEST(name) cmocka_unit_test_teardown(name, pty_teardown)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(version_1_of_the_format_is_read),
        TEST(files_as_people_save_them_give_the_same_config),
        TEST(a_path_keeps_the_quotes_and_spaces_inside_it),
        TEST(a_themes_path_starts_from_the_configs_folder),
        TEST(a_mistake_gets_its_file_line_and_nearest_word),
        TEST(output_for_scripts_and_files_is_the_same_whatever_the_config_says),
        TEST(the_dashboard_follows_the_config_also_in_a_lesson_opened_later),
        TEST(options_and_a_scenarios_own_settings_win_over_the_config),
        TEST(a_bad_config_is_refused_before_the_screen_is_taken_unless_it_is_left_unread),
        TEST(a_config_a_theme_and_a_lesson_are_found_under_the_xdg_variables),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
