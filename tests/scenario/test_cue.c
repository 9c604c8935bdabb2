#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "engine/base/random.h"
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

/* The line numbers of the screen's cues that the event fires. */
static void assert_fires(const Scenario *scenario, CueKind kind, Event event, EventOrdinal ordinal,
                         const char *expected)
{
    char buffer[MAX_TEXT];
    Text lines = TEXT_IN(buffer);
    CueIndex index = cue_index_build(scenario, CUES_FOR_SCREEN);
    CueMatches matches = cue_index_find(&index, kind, &event, ordinal);
    for (const Cue *cue; (cue = cue_matches_next(&matches));)
        text_addf(&lines, "%u%s ", cue->line, matches.first ? "(first)" : "");
    cue_index_free(&index);
    assert_string_equal(buffer, expected);
}

static void when_fires_on_its_event_but_not_on_an_empty_steal(void **state)
{
    (void)state;
    Scenario *scenario = load("when steal pause\nbefore steal 2 pause\nat 0 pause\n"
                              "when steal burst 1\nwhen crit pause\nwhen roll 9 pause");
    const Event steal = {.kind = EV_STEAL, .count = 1, .gs = (GId[]){2}};
    const Event crit = {.kind = EV_ROLL, .extra = roll_pack(20, 0, 11, ROLL_CRIT)};
    assert_fires(scenario, CUE_WHEN, steal, (EventOrdinal){1}, "1(first) ");
    assert_fires(scenario, CUE_WHEN, steal, (EventOrdinal){7}, "1 ");
    assert_fires(scenario, CUE_WHEN, (Event){.kind = EV_STEAL}, (EventOrdinal){7}, "");
    assert_fires(scenario, CUE_WHEN, (Event){.kind = EV_RUN}, (EventOrdinal){7}, "");
    assert_fires(scenario, CUE_BEFORE, steal, (EventOrdinal){1}, "");
    assert_fires(scenario, CUE_BEFORE, steal, (EventOrdinal){2}, "2(first) ");
    assert_fires(scenario, CUE_BEFORE, steal, (EventOrdinal){(UINT64_C(1) << 32) + 2}, "");
    assert_fires(scenario, CUE_WHEN, crit, (EventOrdinal){9, 2}, "5 6(first) ");
    scenario_free(scenario);
}

static Scenario *random_cues(Random *random)
{
    static const char *const events[] = {"exit", "run", "roll", "crit", "fumble"};
    static char buffer[8192];
    Text text = TEXT_IN(buffer);
    for (uint32_t lines = random_below(random, 100); lines > 0; lines--) {
        const CueKind kind = (CueKind)random_below(random, CUE_BEFORE + 1);
        const uint32_t number = random_below(random, kind <= CUE_EVERY ? 20 : 4);
        if (kind == CUE_AT)
            text_addf(&text, "at %uns", number);
        else if (kind == CUE_EVERY)
            text_addf(&text, "every %uns until %uns", number + 1, random_below(random, 60));
        else /* %.0u leaves out a 0 */
            text_addf(&text, "%s %s %.0u", kind == CUE_WHEN ? "when" : "before",
                      events[random_below(random, COUNT_OF(events))], number);
        text_add(&text, kind != CUE_BEFORE && random_below(random, 2) ? " hog\n" : " pause\n");
    }
    text_add(&text, "func main\nend\n");
    return load(buffer);
}

static bool fires_at(const Cue *cue, Nanos t)
{
    return cue->kind == CUE_AT
               ? t == cue->time
               : cue->kind == CUE_EVERY && t > 0 && t % cue->time == 0 && t <= cue->until;
}

static void timetables_give_what_a_scan_of_every_moment_gives(void **state)
{
    (void)state;
    Random random = random_stream(1, 0);
    for (uint32_t round = 0; round < 200; round++) {
        Scenario *scenario = random_cues(&random);
        Timetable screen = timetable_start(scenario);
        Timetable engine = timetable_start_for_engine(scenario);
        for (Nanos t = 0; t < 60; t++) {
            for (const Cue *cue = scenario->cues; cue < scenario->cues + scenario->cue_count;
                 cue++) {
                if (!fires_at(cue, t))
                    continue;
                assert_int_equal(timetable_due(&screen), t);
                assert_ptr_equal(timetable_take(&screen), cue->for_engine ? NULL : cue);
                if (!cue->for_engine)
                    continue;
                assert_int_equal(timetable_due(&engine), t);
                assert_ptr_equal(timetable_take(&engine), cue);
                timetable_hear(&screen, &(Event){.kind = EV_COMMAND, .line = cue->line + 1});
                assert_int_equal(timetable_due(&screen), NEVER);
                timetable_hear(&screen, &(Event){.kind = EV_COMMAND, .line = cue->line});
            }
        }
        assert_int_equal(timetable_due(&screen), NEVER);
        assert_int_equal(timetable_due(&engine), NEVER);
        timetable_free(&screen);
        timetable_free(&engine);
        scenario_free(scenario);
    }
}

static void the_index_gives_what_a_scan_of_every_cue_gives(void **state)
{
    (void)state;
    static const uint8_t kinds[] = {EV_EXIT, EV_RUN, EV_ROLL, EV_ROLL, EV_PARK};
    Random random = random_stream(2, 0);
    size_t fired = 0;
    for (uint32_t round = 0; round < 1000; round++) {
        Scenario *scenario = random_cues(&random);
        const CueOwner owner = (CueOwner)random_below(&random, 2);
        const CueKind kind = random_below(&random, 2) ? CUE_WHEN : CUE_BEFORE;
        const Event event = {.kind = kinds[random_below(&random, COUNT_OF(kinds))],
                             .extra = roll_pack(1, 0, 1, random_below(&random, 3))};
        const EventOrdinal nth = {1 + random_below(&random, 4), 1 + random_below(&random, 4)};
        CueIndex index = cue_index_build(scenario, owner);
        CueMatches matches = cue_index_find(&index, kind, &event, nth);
        for (const Cue *cue = scenario->cues; cue < scenario->cues + scenario->cue_count; cue++) {
            if (cue->kind == kind && cue->for_engine == (owner == CUES_FOR_ENGINE) &&
                cue->event == event.kind &&
                (!cue->special || cue->special == roll_special(&event)) &&
                (cue->nth == 0 || cue->nth == (cue->special ? nth.of_special : nth.of_kind))) {
                assert_ptr_equal(cue_matches_next(&matches), cue);
                fired++;
            }
        }
        assert_null(cue_matches_next(&matches));
        cue_index_free(&index);
        scenario_free(scenario);
    }
    assert_true(fired > 300);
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
        cmocka_unit_test(timetables_give_what_a_scan_of_every_moment_gives),
        cmocka_unit_test(the_index_gives_what_a_scan_of_every_cue_gives),
        cmocka_unit_test(figures_are_filled_in_and_doubled_braces_are_plain),
        cmocka_unit_test(a_figure_is_not_searched_for_more_figures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
