#include "tests/support/test.h"

#include "engine/report/fields.h"
#include "engine/report/figures.h"
#include "engine/report/sentence.h"
#include "engine/report/summary.h"
#include "engine/report/wordings.h"
#include "tests/support/script.h"

static void assert_ending(const Model *model, const char *expected)
{
    char buffer[MAX_TEXT];
    Text text = TEXT_IN(buffer);
    sentence_ending(&text, model);
    assert_string_equal(buffer, expected);
}

static void assert_figure(const Model *model, const char *path, const char *expected)
{
    char buffer[MAX_TEXT];
    Text text = TEXT_IN(buffer);
    assert_true(figure_of_run(&text, path, model, model->now));
    assert_string_equal(buffer, expected);
}

TEST(a_deadlock_says_who_waits_for_what)
{
    Model *model = script_model(MODEL_FIGURES, 1);
    for (GId g = 1; g <= 100; g++) {
        script_run(model, 0, g);
        PLAY(model, EV_PARK, .g = g, ON(0), .how = g == 1 ? WAIT_MUTEX : WAIT_RECV, .other = 0);
    }
    PLAY(model, EV_END, .t = 250, .how = END_DEADLOCK);
    assert_ending(model, "Deadlock after 250ns: all goroutines are asleep. G1 (worker) waits to "
                         "lock mu; G2, G3, G4 and 96 more (worker) wait to receive from jobs.");
    model_free(model);
}

TEST(the_end_of_main_names_those_it_cut_off)
{
    Model *model = script_model(MODEL_FIGURES, 1);
    script_run(model, 0, 1);
    script_fill(model, 0, 2, 3);
    PLAY(model, EV_EXIT, .t = 250, .g = 1, ON(0));
    PLAY(model, EV_END, .t = 900, .how = END_DONE);
    assert_ending(model, "Done in 250ns. As in Go, the end of main cut off G2 and G3 (worker).");
    model_free(model);
}

TEST(every_variant_reads_differently_and_fits_68_columns)
{
    static const uint8_t variants[EV_KIND_COUNT] = {
        [EV_NAME] = 5,    [EV_END] = 6,     [EV_SPAWN] = 3, [EV_RUN] = 6,    [EV_WORK] = 2,
        [EV_PARK] = 6,    [EV_READY] = 3,   [EV_YIELD] = 3, [EV_SIGNAL] = 3, [EV_PREEMPT] = 3,
        [EV_SYSCALL] = 2, [EV_ROLL] = 3,    [EV_STEAL] = 4, [EV_SPILL] = 2,  [EV_ACQUIRE] = 6,
        [EV_RELEASE] = 3, [EV_HANDOFF] = 4, [EV_SLEEP] = 5, [EV_BURST] = 2,  [EV_SET] = 2,
        [EV_CHAN] = 7,    [EV_MUTEX] = 4,
    };
    Model *model = script_model(MODEL_FIGURES, 1);
    for (size_t kind = 0; kind < EV_KIND_COUNT; kind++) {
        char told[7][MAX_TEXT];
        for (uint8_t how = 0; how == 0 || how < variants[kind]; how++) {
            Note note = {.event = {.kind = (uint8_t)kind,
                                   .how = how,
                                   .g = 12,
                                   .p = 1,
                                   .m = 2,
                                   .value = 1,
                                   .extra = roll_pack(14, 0, 11, 0),
                                   .count = 2},
                         .duration = 14700000,
                         .gs = {12, 13}};
            note.event.extra = kind == EV_ROLL ? note.event.extra : 4;
            if (event_payload(note.event.kind) == PAYLOAD_TEXT) {
                text_copy(note.text, sizeof note.text, "text");
            }
            Text text = TEXT_IN(told[how]);
            sentence_write(&text, &note, model);
            if (text.length > 68) {
                fail_msg("too long: %s", told[how]);
            }
            for (uint8_t other = 0; other < how; other++) {
                assert_string_not_equal(told[how], told[other]);
            }
        }
    }
    model_free(model);
}

static void assert_names_exist(const Wording *wording, EventKind kind, const Model *model)
{
    for (; wording && wording->text; wording++) {
        char with_condition[MAX_TEXT], filled[MAX_TEXT];
        snprintf(with_condition, MAX_TEXT, "%s{%s}", wording->text,
                 wording->only_if ? wording->only_if : "duration");
        Text text = TEXT_IN(filled);
        wording_fill_in(&text, with_condition, &(Note){.event.kind = kind}, model);
        assert_null(strpbrk(filled, "{}[]"));
    }
}

TEST(every_name_in_every_wording_exists)
{
    Model *model = script_model(MODEL_FIGURES, 1);
    for (EventKind kind = 0; kind < EV_KIND_COUNT; kind++) {
        model->watched.on = false;
        assert_names_exist(WORDINGS[kind], kind, model);
        model->watched.on = true;
        assert_names_exist(WATCHED_WORDINGS[kind], kind, model);
    }
    model_free(model);
}

TEST(an_event_with_no_wording_lists_its_fields)
{
    Model *model = script_model(MODEL_FIGURES, 1);
    char buffer[MAX_TEXT];
    Text text = TEXT_IN(buffer);
    sentence_write(&text, &(Note){.event = EVENT(EV_END, .how = END_CUT + 1), .text = "lost"},
                   model);
    assert_string_equal(buffer, "end: ended ?, text lost, line none, fatal no.");
    model_free(model);
}

TEST(each_row_has_a_word_for_every_variant_and_says_if_it_uses_other)
{
    for (EventKind kind = 0; kind < EV_KIND_COUNT; kind++) {
        for (uint8_t how = 0; how < EVENT_TRAITS[kind].from[PRODUCER_ENGINE].variants; how++) {
            Field plain[MAX_FIELDS], changed[MAX_FIELDS];
            const size_t count = event_fields(&(Event){.kind = kind, .how = how}, NULL, plain);
            event_fields(&(Event){.kind = kind, .how = how, .other = 1}, NULL, changed);
            for (size_t i = 0; i < count; i++) {
                assert_false(plain[i].word && strcmp(plain[i].word, "?") == 0);
                assert_true(
                    event_needs(kind, PRODUCER_ENGINE, HAS_OTHER) ||
                    (plain[i].number == changed[i].number && plain[i].word == changed[i].word));
            }
        }
    }
}

TEST(a_later_part_reaches_an_earlier_ones_figures)
{
    Model *model = model_new(MODEL_FIGURES);
    script_begin(model, 0, "slow", 2);
    script_run(model, 0, 1);
    PLAY(model, EV_EXIT, .t = 500, .g = 1, ON(0));
    PLAY(model, EV_END, .how = END_DONE);
    script_begin(model, 1, "fast", 1);
    PLAY(model, EV_SYSMON, .t = 700);
    assert_figure(model, "slow.elapsed", "500ns");
    assert_figure(model, "Slow.funcs.worker.life.p99", "500ns");
    assert_figure(model, "slow.utilisation", "50%");
    assert_figure(model, "fast.elapsed", "200ns");
    assert_figure(model, "goroutines.created", "0");
    assert_figure(model, "settings.dc", "11");
    assert_figure(model, "dice.search_odds", "93.8%");
    script_begin(model, 0, "", 1);
    assert_int_equal(model->earlier_count, 0);
    model_free(model);
}

TEST(an_events_fields_read_as_people_write_them)
{
    char buffer[MAX_TEXT];
    Text text = TEXT_IN(buffer);
    const Event steal = EVENT(EV_STEAL, ON(1), .other = 3, GS(2, 3, 4));
    assert_true(figure_of_event(&text, "victim", &steal, NULL));
    assert_true(figure_of_event(&text, "gs", &steal, NULL));
    assert_false(figure_of_event(&text, "face", &steal, NULL));
    assert_string_equal(buffer, "3G2, G3 and G4");
}

TEST(a_cue_is_checked_against_what_it_will_have)
{
    FigureScope scope = {.event = EV_ROLL,
                         .funcs = (const char *[]){"order"},
                         .func_count = 1,
                         .parts = (const char *[]){"async"},
                         .part_count = 1};
    Problem problem;
    assert_true(figure_check("face", &scope, &problem));
    assert_true(figure_check("async.funcs.order.wait.p99", &scope, &problem));
    assert_false(figure_check("gs", &scope, &problem));
    assert_false(figure_check("async.funcs.ordr.wait.p99", &scope, &problem));
    assert_non_null(strstr(problem.message, "async.funcs.order.wait.p99"));
    scope.event_only = true;
    assert_true(figure_check("victim", &scope, &problem));
    assert_false(figure_check("elapsed", &scope, &problem));
}
