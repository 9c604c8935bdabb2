/* Reading users' theme files. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cmocka.h>

#include "engine/base/text.h"
#include "tests/support/folder.h"
#include "themes/theme.h"

typedef struct {
    char path[MAX_TEXT];
} Path;

static int set_up(void **state)
{
    *state = folder_make();
    return setenv("XDG_CONFIG_HOME", *state, 1);
}

static int tear_down(void **state)
{
    folder_remove(*state);
    return 0;
}

static Path write_bytes(const char *config, const char *name, const char *bytes, size_t size)
{
    Path file;
    Text path = TEXT_IN(file.path);
    text_addf(&path, "%s/gmpscope", config);
    mkdir(file.path, 0700);
    text_add(&path, "/themes");
    mkdir(file.path, 0700);
    text_addf(&path, "/%s.ini", name);
    FILE *stream = fopen(file.path, "wb");
    assert_non_null(stream);
    assert_int_equal(fwrite(bytes, 1, size, stream), size);
    assert_int_equal(fclose(stream), 0);
    return file;
}

static Path write_theme(const char *config, const char *name, const char *text)
{
    return write_bytes(config, name, text, strlen(text));
}

static Theme load(const char *name)
{
    Theme theme;
    Problem problem;
    if (!theme_load(&theme, name, &problem))
        fail_msg("%s:%u: %s", problem.file, problem.line, problem.message);
    return theme;
}

static Problem refusal(const char *name)
{
    const Theme before = load("tavern");
    Theme theme = before;
    Problem problem;
    assert_false(theme_load(&theme, name, &problem));
    assert_memory_equal(&theme, &before, sizeof theme);
    return problem;
}

static void assert_style(Style style, uint8_t fg, uint8_t bg, uint8_t attributes)
{
    assert_int_equal(style.fg, fg);
    assert_int_equal(style.bg, bg);
    assert_int_equal(style.attributes, attributes);
}

static void a_version_1_file_loads_as_it_always_has(void **state)
{
    (void)state;
    const Theme light = load("light");
    const Theme theme = load("tests/themes/format-1.ini");
    assert_string_equal(theme.name, "format-1");
    assert_style(theme.styles[ROLE_TEXT], 234, 230, 0);
    assert_style(theme.styles[ROLE_DIM], 18, 230, 0);
    assert_style(theme.styles[ROLE_HEADING], 124, 230, LOOK_BOLD | LOOK_UNDERLINE);
    assert_style(theme.styles[ROLE_BAR], light.styles[ROLE_BAR].fg, 222, 0);
    assert_style(theme.styles[ROLE_SELECTED], 22, light.styles[ROLE_SELECTED].bg, LOOK_REVERSE);
    assert_style(theme.styles[ROLE_GOROUTINE + 7], 26, 230, 0);

    /* What the base leaves on its screen, or on its bar, moves to the new one. */
    assert_style(theme.styles[ROLE_GOOD], light.styles[ROLE_GOOD].fg, 230, 0);
    assert_int_equal(theme.styles[ROLE_BAR_KEY].bg, 222);
}

static void a_theme_of_one_line_still_shows_bars_and_the_selection(void **state)
{
    const Theme theme = load(write_theme(*state, "green", "[colours]\ntext = 46 on 16").path);
    assert_style(theme.styles[ROLE_GOROUTINE], 46, 16, 0);
    assert_style(theme.styles[ROLE_BAR], 46, 16, LOOK_REVERSE);
    assert_true(theme.styles[ROLE_SELECTED].attributes & LOOK_REVERSE);
}

static void a_users_theme_is_found_by_name_and_can_be_a_base(void **state)
{
    write_theme(*state, "mine", "base = dark\n[colours]\ngood = 40");
    write_theme(*state, "yours", "base = mine\n[colours]\nbad = 41");
    const Theme theme = load("yours");
    assert_string_equal(theme.name, "yours");
    assert_int_equal(theme.styles[ROLE_GOOD].fg, 40);
    assert_int_equal(theme.styles[ROLE_BAD].fg, 41);
    assert_string_equal(refusal("yuors").message, "unknown theme 'yuors'; did you mean 'yours'?");

    const char *const *names = theme_names();
    assert_string_equal(names[0], "dark");
    assert_string_equal(names[6], "mine");
    assert_string_equal(names[7], "yours");
    assert_null(names[8]);
}

static void a_built_in_name_wins_in_any_case(void **state)
{
    write_theme(*state, "light", "[colours]\ntext = 1 on 2");
    assert_int_equal(load("light").styles[ROLE_TEXT].bg, 231);
    assert_string_equal(load("LIGHT").name, "light");
}

static void files_as_people_save_them_give_the_same_theme(void **state)
{
    static const char *const texts[] = {
        "[theme]\r\nbase = dark\r\n[colours]\r\ngood = #5fafff bold\r\n",
        "[theme]\rbase = dark\r[colours]\rgood = #5fafff bold",
        "\ufeff[THEME]\nBase=Dark\n[Colors]\nGOOD=#5FAFFF BOLD\n",
        "  [theme]\n\tversion = 1\n\tbase: dark\n  [ colours ]\n\tgood\t=\t75,\tbold\n",
        "base\u00a0= “dark”\n[colours]\ngood = \"#5fafff bold\"  # calm\n",
        "# caf\xe9\nbase = dark\n[colours]\ngood = 75 bold;calm\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        assert_style(load(write_theme(*state, "t", texts[i]).path).styles[ROLE_GOOD], 75, 234,
                     LOOK_BOLD);

    static const char plain[] = "[colours]\ntext = 1 on 2";
    char utf16[2 * sizeof plain] = "\xff\xfe";
    for (size_t i = 0; plain[i]; i++)
        utf16[2 + 2 * i] = plain[i];
    assert_style(load(write_bytes(*state, "t", utf16, sizeof utf16).path).styles[ROLE_TEXT], 1, 2,
                 0);
}

static void a_mistake_gets_its_file_line_and_cause(void **state)
{
    static const struct {
        const char *text;
        uint32_t line;
        const char *message;
    } cases[] = {
        {"[colours]\n\nheadng = 1", 3, "unknown role 'headng'; did you mean 'heading'?"},
        {"[colours]\ngood = purpel", 2, "unknown colour 'purpel'; did you mean 'purple'?"},
        {"[colours]\ngood = 1 blod", 2, "unknown attribute 'blod'; did you mean 'bold'?"},
        {"[colours]\ngood = 256", 2, "'256' is not a colour; try 0 to 255"},
        {"[colours]\ngood = -1", 2, "'-1' is not a colour"},
        {"[colours]\ngood = #12345", 2, "six hex digits"},
        {"[colours]\ngood = 1 2", 2, "a background follows 'on'"},
        {"[colours]\ngood = 1 on", 2, "'on' takes one background"},
        {"[colours]\ngood =", 2, "a look is missing"},
        {"[colours]\ngood = 1\nGood = 2", 3, "'good' was already set on line 2"},
        {"[colours]\ngood 1\nbadd = 2", 2, "expected 'name = value'"},
        {"[colours\ngood = 1", 1, "expected 'name = value' or '[section]'"},
        {"[colurs]\ngood = 1", 2, "unknown section 'colurs'; did you mean 'colours'?"},
        {"good = 1", 1, "'good' belongs under a [colours] line"},
        {"[theme]\nbse = dark", 2, "did you mean 'base'?"},
        {"[theme]\nbase = drak", 2, "unknown theme 'drak'; did you mean 'dark'?"},
        {"[theme]\nbase = bad", 2, "go round in a circle"},
        {"[theme]\nversion = 2\n[sounds]\nx = 1", 2, "format version '2'"},
        {"[theme]\nversion = one", 2, "'one' is not a version"},
        {"[colours]\ntext = 1", 2, "a theme needs a base"},
        {"", 0, "a theme needs a base"},
        {"[colours]\ngood = \033[2J", 2, "\ufffd[2j"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const Path file = write_theme(*state, "bad", cases[i].text);
        const Problem problem = refusal("bad");
        if (!strstr(problem.message, cases[i].message))
            fail_msg("expected \"%s\" in \"%s\"", cases[i].message, problem.message);
        assert_string_equal(problem.file, file.path);
        assert_int_equal(problem.line, cases[i].line);
    }
}

static void only_a_comment_may_be_very_long(void **state)
{
    char buffer[MAX_TEXT];
    Text text = TEXT_IN(buffer);
    text_addf(&text, "# %0400d\nbase = dark\n", 0);
    assert_int_equal(load(write_theme(*state, "t", buffer).path).styles[ROLE_TEXT].bg, 234);
    text_addf(&text, "[colours]\ngood = %0400d", 0);
    const Problem problem = refusal(write_theme(*state, "t", buffer).path);
    assert_int_equal(problem.line, 4);
    assert_string_equal(problem.message, "this line is too long");
}

static void what_is_no_theme_file_is_refused_by_name(void **state)
{
    assert_string_equal(refusal("no-such.ini").file, "no-such.ini");
    assert_string_equal(refusal(*state).file, *state);
    assert_string_equal(refusal("/dev/zero").file, "/dev/zero");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(a_version_1_file_loads_as_it_always_has),
        TEST(a_theme_of_one_line_still_shows_bars_and_the_selection),
        TEST(a_users_theme_is_found_by_name_and_can_be_a_base),
        TEST(a_built_in_name_wins_in_any_case),
        TEST(files_as_people_save_them_give_the_same_theme),
        TEST(a_mistake_gets_its_file_line_and_cause),
        TEST(only_a_comment_may_be_very_long),
        TEST(what_is_no_theme_file_is_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
