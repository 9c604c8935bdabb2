#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "engine/base/decode.h"
#include "engine/base/memory.h"
#include "engine/scenario/keywords.h"
#include "tests/scenario/load.h"
#include "views/view.h"

static char *read_manual(void)
{
    size_t size = 0;
    Problem problem;
    char *manual = decode_read_file("docs/scenarios.md", MAX_SCENARIO_BYTES, &size, &problem);
    assert_non_null(manual);
    return manual;
}

static void the_manual_names_every_keyword(void **state)
{
    (void)state;
    const Keywords sets[] = {keywords_of(KEYWORDS_COMMANDS), keywords_of(KEYWORDS_SETTINGS),
                             view_keywords(COMMAND_VIEW)};
    char *manual = read_manual();
    for (size_t i = 0; i < COUNT_OF(sets); i++) {
        const Keywords list = sets[i];
        for (size_t j = 0; j < list.count; j++) {
            char code[MAX_NAME];
            (void)snprintf(code, sizeof code, "`%s", list.words[j]);
            if (!strstr(manual, code))
                fail_msg("the manual lacks the %s '%s'", list.what, list.words[j]);
        }
    }
    free(manual);
}

static void the_manuals_examples_load(void **state)
{
    (void)state;
    static const char fence[] = "```gmp\n";
    char *manual = read_manual();
    size_t examples = 0;
    for (const char *at = strstr(manual, fence); at; at = strstr(at, fence), examples++) {
        at += strlen(fence);
        char *text = memory_copy(at, strcspn(at, "`"));
        for (size_t part = 0, count = 1; part < count; part++) {
            Scenario *scenario = load_with(text, (ScenarioOptions){.part = part});
            count = scenario->part_count;
            scenario_free(scenario);
        }
        free(text);
    }
    assert_true(examples >= 2);
    free(manual);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_manual_names_every_keyword),
        cmocka_unit_test(the_manuals_examples_load),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
