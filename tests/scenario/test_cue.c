#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "engine/scenario/cue.h"
#include "tests/scenario/load.h"

static void at_fires_once_even_at_the_start(void **state)
{
    (void)state;
    Scenario *scenario = load("at 0 burst 1\nat 5ms burst 1");
    assert_int_equal(cue_next_due(&scenario->cues[0], -1), 0);
    assert_int_equal(cue_next_due(&scenario->cues[0], 0), NEVER);
    assert_int_equal(cue_next_due(&scenario->cues[1], 0), 5 * MILLISECOND);
    assert_int_equal(cue_last_due(&scenario->cues[1]), 5 * MILLISECOND);
    scenario_free(scenario);
}

static void every_starts_after_one_period_and_includes_its_until(void **state)
{
    (void)state;
    Scenario *scenario = load("every 10ns until 30ns hog\nevery 10ns until 39ns hog\n"
                              "every 10ns hog\nevery 10ns until 9ns hog\nwhen end pause");
    const Cue *cues = scenario->cues;
    assert_int_equal(cue_next_due(&cues[0], -1), 10);
    assert_int_equal(cue_next_due(&cues[0], 10), 20);
    assert_int_equal(cue_next_due(&cues[0], 29), 30);
    assert_int_equal(cue_next_due(&cues[0], 30), NEVER);
    assert_int_equal(cue_last_due(&cues[1]), 30);
    assert_int_equal(cue_last_due(&cues[2]), NEVER);
    assert_int_equal(cue_next_due(&cues[2], NEVER - 1), NEVER);
    assert_int_equal(cue_last_due(&cues[3]), -1);
    assert_int_equal(cue_next_due(&cues[4], -1), NEVER);
    assert_int_equal(cue_last_due(&cues[4]), -1);
    scenario_free(scenario);
}

static void when_fires_on_its_event_but_not_on_an_empty_steal(void **state)
{
    (void)state;
    Scenario *scenario = load("when steal pause\nbefore steal 2 pause\nat 0 pause");
    const Cue *cues = scenario->cues;
    const Event steal = {.kind = EV_STEAL, .count = 1, .gs = (GId[]){2}};
    assert_true(cue_matches(&cues[0], &steal, 7));
    assert_false(cue_matches(&cues[0], &(Event){.kind = EV_STEAL}, 7));
    assert_false(cue_matches(&cues[0], &(Event){.kind = EV_RUN}, 7));
    assert_false(cue_matches(&cues[1], &steal, 1));
    assert_true(cue_matches(&cues[1], &steal, 2));
    assert_false(cue_matches(&cues[2], &steal, 1));
    scenario_free(scenario);
}

static void assert_expands(const char *text, const Event *event, const char *expected)
{
    Scenario *scenario = load(text);
    char buffer[MAX_TEXT];
    Text out = TEXT_IN(buffer);
    cue_expand(&out, &scenario->cues[0], event, NULL, 0);
    assert_string_equal(buffer, expected);
    scenario_free(scenario);
}

static void figures_are_filled_in_and_doubled_braces_are_plain(void **state)
{
    (void)state;
    const Event handoff = {.kind = EV_HANDOFF, .p = 2, .m = 5};
    assert_expands("when handoff block M{m} 5ms # {why}", &handoff, "block M5 5ms");
    assert_expands("set procs 1\nwhen handoff burst 2 on P{p}", &handoff, "burst 2 on P2");
    assert_expands("when handoff say {{p}} is {{{P}}} # { }", &handoff, "say {p} is {2} # { }");
    assert_expands("when handoff follow task#{p}# why", &handoff, "follow task#2");
    assert_expands("param p 9\nwhen handoff say {p} {m}", &handoff, "say 9 5");
}

static void a_figure_is_not_searched_for_more_figures(void **state)
{
    (void)state;
    const Event print = {.kind = EV_PRINT, .g = 1, .text = "{g}", .count = 3};
    assert_expands("when print say {text}", &print, "say {g}");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(at_fires_once_even_at_the_start),
        cmocka_unit_test(every_starts_after_one_period_and_includes_its_until),
        cmocka_unit_test(when_fires_on_its_event_but_not_on_an_empty_steal),
        cmocka_unit_test(figures_are_filled_in_and_doubled_braces_are_plain),
        cmocka_unit_test(a_figure_is_not_searched_for_more_figures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
