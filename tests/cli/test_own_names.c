/* What a user has named stays theirs, whatever gmpscope names after 0.1.0. */
#include "tests/support/test.h"

#include <sys/stat.h>
#include <unistd.h>

#include "app/cli/vary.h"
#include "app/lessons/library.h"
#include "engine/base/embedded.h"
#include "tests/support/folder.h"

static const char ORIGINAL_LESSONS[] = " demo tour textbook contention steal runnext global mutex "
                                       "leak dice dice-hard dice-crit preempt trading syscall "
                                       "netpoll ";
enum { ORIGINAL_SETTINGS = 22 };

static Scenario *load(const char *text, ScenarioOptions options, Problem *problem)
{
    return scenario_load(&(ScenarioSource){"own", "own.gmp", text, strlen(text)}, &options,
                         problem);
}

static void assert_is_a_parameter(const char *name)
{
    char text[MAX_TEXT];
    char pair[MAX_TEXT];
    snprintf(text, sizeof text, "param %s a\nfunc main\nprint {%s}\nend\npart one %s=b\n", name,
             name, name);
    snprintf(pair, sizeof pair, "%s=c", name);
    for (size_t given = 0; given <= 1; given++) {
        Problem problem;
        Scenario *scenario = load(
            text, (ScenarioOptions){.sets = (const char *[]){pair}, .set_count = given}, &problem);
        assert_string_equal(scenario ? scenario->ops[0].text : problem.message, given ? "c" : "b");
        scenario_free(scenario);
    }

    Symbols params = scenario_params(&(ScenarioSource){"own", NULL, text, strlen(text)}, NULL, 0);
    Vary vary;
    Problem problem;
    snprintf(pair, sizeof pair, "%s=1ms..3ms:1ms,whatever", name);
    assert_true(vary_parse(pair, &params, &vary, &problem));
    assert_int_equal(vary.count, 4);
    assert_string_equal(vary.values[1], "2ms");
    vary_free(&vary);
    symbols_free(&params);
}

TEST(a_parameter_keeps_its_name_against_every_later_setting)
{
    assert_is_a_parameter("cores");
    assert_is_a_parameter("quota");
    assert_is_a_parameter("victim");
    for (SettingId id = ORIGINAL_SETTINGS; id < SETTING_COUNT; id++)
        assert_is_a_parameter(setting_info(id)->name);
}

TEST(the_original_settings_are_still_refused_as_parameters)
{
    for (size_t id = 0; id < ORIGINAL_SETTINGS; id++) {
        char text[MAX_TEXT];
        Problem problem;
        snprintf(text, sizeof text, "param %s 1\n", setting_info((SettingId)id)->name);
        assert_null(load(text, (ScenarioOptions){0}, &problem));
        assert_non_null(strstr(problem.message, "already has a meaning"));
    }
}

TEST(every_word_of_the_language_may_name_a_parameter_function_channel_and_mutex)
{
    static const char *const words[] = {"select", "case",         "default",    "after",
                                        "return", "gc",           "lockthread", "draw",
                                        "answer", "unlockthread", "question"};
    static const char pattern[] = "param @ 1\nchan @ {@}\nmutex @\n"
                                  "func @\nlock @\nsend @\nrecv @\nunlock @\nend\n"
                                  "func main\ngo @ x{@}\nend\n"
                                  "part @\nat 0 burst 1 @\nwhen end say {funcs.@.runs}\n";
    for (size_t i = 0; i < COUNT_OF(words); i++) {
        char buffer[MAX_TEXT];
        Text text = TEXT_IN(buffer);
        for (const char *at = pattern; *at; at++)
            text_add_bytes(&text, *at == '@' ? words[i] : at, *at == '@' ? strlen(words[i]) : 1);
        Problem problem;
        Scenario *scenario = load(buffer, (ScenarioOptions){0}, &problem);
        assert_string_equal(scenario ? scenario->funcs[0].name : problem.message, words[i]);
        scenario_free(scenario);
    }
}

TEST(a_command_from_do_is_no_statement)
{
    Problem problem;
    Scenario *scenario = load(
        "", (ScenarioOptions){.lines = (const char *[]){"select P1"}, .line_count = 1}, &problem);
    assert_non_null(scenario);
    assert_int_equal(scenario->cues[0].command_kind, COMMAND_SELECT);
    scenario_free(scenario);
}

static bool opens_own(const char *name)
{
    ScenarioSource source;
    Problem problem;
    if (!library_open(name, &source, &problem))
        fail_msg("%s: %s", name, problem.message);
    const bool own = source.size == strlen("title Mine\n");
    library_close(&source);
    return own;
}

static void assert_each_listed_name_opens_its_lesson(void)
{
    Library library = library_list_with_nearby();
    for (const Lesson *lesson = library.lessons; lesson < library.lessons + library.count; lesson++)
        assert_int_equal(opens_own(lesson->name), lesson->path != NULL);
    library_free(&library);
}

static void assert_who_gets_the_name(const char *name, const char *folder, const char *ending)
{
    char path[MAX_TEXT];
    char word[MAX_TEXT];
    snprintf(path, sizeof path, "%s/%s%s", folder, name, ending);
    snprintf(word, sizeof word, " %s ", name);
    FILE *file = fopen(path, "w");
    assert_true(file && fputs("title Mine\n", file) >= 0 && fclose(file) == 0);
    assert_int_equal(opens_own(name), !strstr(ORIGINAL_LESSONS, word));
    assert_each_listed_name_opens_its_lesson();
    if (!ending[0]) { /* as large as a Go program of that name */
        assert_int_equal(truncate(path, 2 * MAX_SCENARIO_BYTES), 0);
        assert_false(opens_own(name));
    }
    assert_int_equal(unlink(path), 0);
    assert_false(opens_own(name));
}

TEST(a_lesson_or_file_of_the_users_wins_over_every_later_lesson_and_no_original_one)
{
    char *home = folder_make();
    assert_false(chdir(home) || setenv("XDG_DATA_HOME", home, 1) ||
                 setenv("XDG_CONFIG_HOME", "/nonexistent", 1) || mkdir("gmpscope", 0700) ||
                 mkdir("gmpscope/lessons", 0700));
    for (size_t i = 0; i < embedded_lessons.count; i++) {
        char name[MAX_NAME];
        text_copy(name, sizeof name, embedded_lessons.files[i].name);
        char *ending = strstr(name, ".gmp");
        if (!ending)
            continue;
        *ending = '\0';
        assert_who_gets_the_name(name, "gmpscope/lessons", ".gmp");
        assert_who_gets_the_name(name, ".", ".gmp");
        assert_who_gets_the_name(name, ".", "");
    }
    folder_remove(home);
}
