/* Every mistake of a file at once, and no line blamed for another's. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "engine/base/embedded.h"
#include "engine/base/memory.h"
#include "engine/base/text.h"
#include "tests/scenario/load.h"
#include "tests/support/capture.h"

static Mistakes mistakes;

/* The lines that are blamed: "2 5". */
static const char *blamed(const char *text)
{
    static char buffer[MAX_TEXT];
    Text lines = TEXT_IN(buffer);
    Problem problem;
    mistakes.count = 0;
    scenario_free(try_load(text, (ScenarioOptions){.mistakes = &mistakes}, &problem));
    for (size_t i = 0; i < mistakes.count; i++)
        text_addf(&lines, "%s%u", i > 0 ? " " : "", mistakes.items[i].line);
    return buffer;
}

static void check_lists_every_mistake_in_order(void **state)
{
    (void)state;
    char *path = realpath("tests/scenario/many-mistakes.gmp", NULL);
    setenv("FILE", path, 1);
    free(path);
    const Result *result = shell("gmpscope check \"$FILE\" 2>err; echo $?; "
                                 "sed 's/.*gmp:\\([0-9]*\\):.*/\\1/' err | xargs; cat err >&2");
    assert_string_equal(result->out, "2\n3 5 6 7 8 9 11 13 18 20 22 23 26\n");
    assert_non_null(strstr(result->err, ":23: 'send' is a statement, not an event; try"));
    assert_non_null(strstr(result->err, "parked'; try funcs.producer.created, funcs.producer."));
}

static void a_mistake_is_blamed_on_its_own_line_alone(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"func a()\nyield\nend\nfunc main\ngo a\nend", "1"},
        {"def a():\nyield\nend\nfunc main\ngo a\nend", "1"},
        {"func\nyield\nend\nfunc b\nend\nfunc B\ncpu\nend", "1 6 7"},
        {"channel c\nchan d x\nmutex m;\nfunc a\nsend c\nsend d\nlock m\nend", "1 2 3"},
        {"param a\nparam b {a}\nvar c = 1ms\nfunc f\nrepeat {b}\ncpu {c}\nend\nend", "1 3"},
        {"func a\nrepeat x\nrange c\nyield\nend\nend\nend", "2 3"},
        {"func a {\nfor 3 {\nyield\n}\nyield\n}\nat 0 hog", "1 2 4 6"},
        {"func a\nif x\nyield\nend\nat 0 hog\nwhen 1 pause", "2 6"},
        {"func a\nrepaet 2\nyield\nedn\nyield\nend", "2 4"},
        {"func a\nselect\nyield\nyield\ndefault\nend\nend", "3"},
        {"func a\nselect {\ncase <-c:\nyield\ndefault:\n}\nend", "2 3 5 6"},
        {"func a\nselct\ncase after 1ms\nyield\nend\nend", "2"},
        {"func a\nselect\ncase recv c\nyield\ndefault\ndefault\nend\ncase after 1ms\nend", "3 6 8"},
        {"func a\nselect\ndefault\nrepeat 2\ncase after 1ms\nend\nend\nend", "5"},
        {"func a\nset dc 3\nyield\nend", "2"},
        {"func a\nyield\nat 0 hog\nat 1ms hog\nfunc b\nend", "3"},
        {"func a\nrepeat 2\nfunc b\nend", "1 2"},
        {"cpu 1ms\nyield\nend\nend", "1 4"},
        {"yield\nyield\nat 0 hog\nfunc a\nend", "1"},
        {"set procs 8x\nat 0 hog P7", "1"},
        {"set dc x\nat 0 hog P7", "1 2"},
        {"at x hog\npart a\nat y hog\npart b! dc=2\nat z hog\nprat c\nat 0 say {b.seed}",
         "1 3 4 5 6"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (strcmp(blamed(cases[i][0]), cases[i][1]) != 0)
            fail_msg("%s\nblamed %s, not %s", cases[i][0], blamed(cases[i][0]), cases[i][1]);
}

/* Doubles the last letter of each line's first word in turn. */
static void a_slip_in_any_keyword_of_any_lesson_is_blamed_on_that_line_alone(void **state)
{
    (void)state;
    for (size_t i = 0; i < embedded_lessons.count; i++) {
        const EmbeddedFile *file = &embedded_lessons.files[i];
        if (!strstr(file->name, ".gmp"))
            continue;
        char *text = memory_alloc(file->size + 2, 1);
        uint32_t number = 1;
        for (const char *line = file->bytes; *line; line = strchr(line, '\n') + 1, number++) {
            const char *word = line + strspn(line, " ");
            const int before = (int)(word + strcspn(word, " \n") - file->bytes);
            if (strchr("#\n", *word))
                continue;
            (void)sprintf(text, "%.*s%s", before, file->bytes, file->bytes + before - 1);
            const char *lines = blamed(text);
            if (mistakes.count == 0 || mistakes.items[0].line != number ||
                mistakes.items[mistakes.count - 1].line != number)
                fail_msg("%s:%u: blamed %s", file->name, number, lines);
        }
        free(text);
    }
}

static void the_list_ends_at_its_limit(void **state)
{
    (void)state;
    assert_string_equal(
        output_of("yes 'at x' | head -n 500 | gmpscope check - 2>&1 | tail -n +101"),
        "gmpscope: stopped looking after 100 mistakes\n");
}

static void only_a_likely_slip_gets_a_suggestion(void **state)
{
    (void)state;
    static const char *const valid[] = {"end", "block", "exit",    "gc",
                                        "off", "steal", "preempt", "funcs.a.created"};
    static const char *const cases[][2] = {
        {"send", ""},
        {"lock", ""},
        {"wait", ""},
        {"go", ""},
        {"funcs.a.blocked", ""},
        {"", ""},
        {"ned", "end"},
        {"of", "off"},
        {"STEEL", "steal"},
        {"pre", "preempt"},
        {"premeptt", "preempt"},
        {"preemption", "preempt"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const char *nearest = nearest_word(cases[i][0], valid, COUNT_OF(valid));
        assert_string_equal(nearest ? nearest : "", cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(check_lists_every_mistake_in_order),
        cmocka_unit_test(a_mistake_is_blamed_on_its_own_line_alone),
        cmocka_unit_test(a_slip_in_any_keyword_of_any_lesson_is_blamed_on_that_line_alone),
        cmocka_unit_test(the_list_ends_at_its_limit),
        cmocka_unit_test(only_a_likely_slip_gets_a_suggestion),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
