/* Inputs that were once misread: the files in faults/, and others of their kinds. */
#include "tests/support/test.h"

#include "engine/report/sentence.h"
#include "tests/support/go_output.h"
#include "tests/support/imported.h"

#define FIGURES " gomaxprocs=2 idleprocs=1 threads=5 runqueue=8 "
#define SAMPLE(ms) "SCHED " #ms "ms:" FIGURES "[3 4]\n"

static char bytes[1 << 16];

static size_t load(const char *name)
{
    char path[MAX_TEXT];
    snprintf(path, sizeof path, "tests/import/faults/%s", name);
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    const size_t size = fread(bytes, 1, sizeof bytes - 1, file);
    bytes[size] = '\0';
    fclose(file);
    return size;
}

static Imported imported_file(const char *name)
{
    return imported_bytes(bytes, load(name), 100, FOLLOW_NEWEST);
}

static const WatchedTotals *totals(const Imported *imported)
{
    return &imported->model->watched.totals;
}

/* The text with each `from` replaced, until the next call. */
static const char *replaced(const char *text, const char *from, const char *to)
{
    static char buffer[1 << 17];
    Text out = TEXT_IN(buffer);
    for (const char *found; (found = strstr(text, from)) != NULL; text = found + strlen(from))
        text_addf(&out, "%.*s%s", (int)(found - text), text, to);
    text_add(&out, text);
    return buffer;
}

static void assert_same_events(const char *text, const char *changed)
{
    assert_string_not_equal(text, changed);
    Imported expected = imported_text(text);
    Imported actual = imported_text(changed);
    assert_string_equal(actual.events, expected.events);
    imported_free(&expected);
    imported_free(&actual);
}

TEST(an_unknown_list_is_skipped)
{
    Imported imported = imported_file("unknown-list.log");
    assert_true(totals(&imported)->samples == 3 && totals(&imported)->torn == 0);
    assert_true(imported.model->totals.peak_global == 2 && totals(&imported)->peak_local == 3);
    imported_free(&imported);
}

TEST(an_unknown_field_of_any_shape_is_skipped_wherever_it_stands)
{
    static const char *const fields[] = {"foo=[ 1 2 3 ]",  "gcCPU_2=0.25", "mode=idle", "none=",
                                         "why=3(a (b) c)", "at=0x7f",      "to={1 [2]}"};
    static const char *const places[] = {
        " gomaxprocs=", " runqueue=", " [3",     " status=", " m=",
        " p=",          " lockedm=",  " dying=", "\n  ",     "\nS"};
    char text[4 * MAX_TEXT];
    snprintf(text, sizeof text, SAMPLE(300) SAMPLE(400) "%s", DETAILED_SAMPLES);
    *strstr(text, "halfway") = '\0';
    for (size_t f = 0; f < COUNT_OF(fields); f++)
        for (size_t p = 0; p < COUNT_OF(places); p++) {
            char with[MAX_NAME];
            snprintf(with, sizeof with, " %s%s", fields[f], places[p]);
            assert_same_events(text, replaced(text, places[p], with));
        }
}

TEST(samples_on_one_line_are_all_read)
{
    Imported imported = imported_file("run-together.log");
    assert_true(totals(&imported)->samples == 4 && totals(&imported)->torn == 0);
    assert_int_equal(totals(&imported)->peak_threads, 1203);
    imported_free(&imported);
}

/* The second is longer than the longest line that is held. */
TEST(a_log_that_lost_its_line_ends_reads_like_the_whole_one)
{
    static const char *const joints[] = {" ", "", " api | "};
    load("stuck-world.log");
    char *output = strstr(bytes, "collecting\n");
    memmove(output, output + strlen("collecting\n"), strlen(output));
    char *texts[] = {strdup(SAMPLE(0) SAMPLE(100) "SCHED 200ms:" FIGURES "[3 4]"), bytes};
    bytes[strlen(bytes) - 1] = '\0';
    for (size_t t = 0; t < COUNT_OF(texts); t++)
        for (size_t j = 0; j < COUNT_OF(joints); j++)
            assert_same_events(texts[t], replaced(texts[t], "\n", joints[j]));
    free(texts[0]);
}

TEST(spaces_that_pasting_adds_or_changes_make_no_difference)
{
    assert_same_events(DETAILED_SAMPLES, replaced(DETAILED_SAMPLES, " ", "\xc2\xa0"));
    assert_same_events(LOGGED_ROLLS, replaced(LOGGED_ROLLS, "2. Failed!", "2. Failed!  "));
}

TEST(a_torn_sample_among_those_on_one_line_costs_no_other)
{
    Imported imported = imported_text(
        replaced(SAMPLE(0) "SCHED 100ms: gomaxprocs=2oops\n" SAMPLE(200) SAMPLE(300), "\n", " "));
    assert_true(totals(&imported)->samples == 3 && totals(&imported)->torn == 1);
    imported_free(&imported);
}

TEST(the_oldest_spelling_of_detail_is_read)
{
    Imported imported = imported_file("old-detail.log");
    assert_true(totals(&imported)->samples == 1 && totals(&imported)->torn == 0);
    assert_int_equal(totals(&imported)->peak_local, 3);
    assert_int_equal(imported.model->watched.sample.figures[SAMPLE_SPINNING], 0);
    assert_int_equal(imported.model->ps[0].g, 4);
    imported_free(&imported);
}

TEST(a_world_that_is_being_stopped_names_whom_it_waits_for)
{
    static const char *const told[] = {
        "The world is stopped; queued: 0 local, 0 global.",
        "Sampled 4 threads, 2 of 3 Ps idle; queued: 0 local, 0 global.",
        [7] = "The world is being stopped, and waits for P2 and G18."};
    Imported imported = imported_file("stuck-world.log");
    for (uint32_t i = 0; i < COUNT_OF(told); i++) {
        char buffer[MAX_TEXT];
        Text sentence = TEXT_IN(buffer);
        sentence_write(&sentence, notes_recent(&imported.model->story, 8 - i), imported.model);
        if (told[i])
            assert_string_equal(buffer, told[i]);
    }
    assert_holds(imported.summary, "\"stopping_samples\": 6");
    assert_holds(imported.events, "\"statuses\":[3,3,1],\"world\":\"stopping\"}");
    imported_free(&imported);
}

TEST(goroutines_that_sleep_throughout_a_trace_wait_from_its_start)
{
    Imported imported = imported_file("asleep-throughout.trace");
    const Model *model = imported.model;
    int32_t asleep = 0;
    for (size_t slot = 1; slot < model->g_capacity; slot++) {
        const ModelG *g = &model->gs[slot];
        if (g->place != G_FREE && strcmp(model_func_name(model, g->func), "main.asleep") == 0) {
            assert_true(g->place == G_WAITING && g->born == 0 && g->since == 0);
            asleep++;
        }
    }
    assert_int_equal(asleep, 3);
    imported_free(&imported);
}

TEST(a_status_that_comes_late_has_held_since_the_start)
{
    static TraceWriter trace;
    trace_begin(&trace, 26);
    TRACE(&trace, GO_PROC_STATUS, 0, 0, 1);
    TRACE(&trace, GO_STATUS, 0, 1, 50, 2);
    TRACE(&trace, GO_STATUS, 700, 2, UINT64_MAX, 4);
    TRACE(&trace, GO_UNBLOCK, 0, 2, 1, IN_MAIN);
    TRACE(&trace, GO_STATUS_STACK, 200, 3, UINT64_MAX, 1, IN_WORKER);
    TRACE(&trace, GO_STATUS_STACK, 0, 4, 51, 3, IN_WORKER);
    trace_end_batch(&trace, 50, 0);
    trace_end_generation(&trace);
    Imported imported = imported_bytes(trace.bytes, trace.size, 5, FOLLOW_NEWEST);
    assert_holds(imported.events, "{\"t\":0,\"ev\":\"seen-g\",\"g\":2,");
    assert_holds(imported.events, "{\"t\":0,\"ev\":\"seen-g\",\"g\":3,");
    assert_holds(imported.events, "{\"t\":0,\"ev\":\"seen-g\",\"g\":4,\"p\":null,\"m\":51,");
    assert_holds(imported.events, "{\"t\":700000,\"ev\":\"ready\",\"g\":2,");
    assert_int_equal(totals(&imported)->found, 4);
    imported_free(&imported);
}

TEST(a_trace_needs_no_strings)
{
    static TraceWriter trace;
    for (uint32_t version = 22; version <= 26; version++) {
        trace_begin(&trace, version);
        TRACE(&trace, GO_PROC_STATUS, 0, 0, 1);
        TRACE(&trace, GO_STATUS, 0, 1, 50, 2);
        trace_end_batch(&trace, 50, 0);
        TRACE(&trace, GO_FREQUENCY, 1000000);
        trace_end_batch(&trace, UINT64_MAX, 0);
        TRACE(&trace, GO_STRINGS);
        trace_end_batch(&trace, UINT64_MAX, 0);
        if (version == 26)
            trace.bytes[trace.size++] = GO_END_OF_GENERATION;
        Imported imported = imported_bytes(trace.bytes, trace.size, 5, FOLLOW_NEWEST);
        assert_string_equal(imported.problem, "");
        assert_int_equal(imported.model->running, 1);
        imported_free(&imported);
    }
}

TEST(the_ending_keeps_why_the_program_died_however_many_stacks_follow)
{
    static const char *const cases[][2] = {
        {SAMPLE(0) "fatal error: all goroutines are asleep - deadlock!\n" SAMPLE(9),
         "fatal error: all goroutines are asleep - deadlock!"},
        {SAMPLE(0) "panic: first\npanic: second\n", "panic: first"},
        {"api | " SAMPLE(0) "api | panic: boom\n", "panic: boom"},
        {SAMPLE(0) "http: panic: recovered\n", ""},
        {SAMPLE(0) "panic: of a child\n" SAMPLE(100) SAMPLE(200), ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Text text = TEXT_IN(bytes);
        text_add(&text, cases[i][0]);
        for (int32_t g = 1; g <= 1000; g++)
            text_addf(&text, "\ngoroutine %d [select]:\nmain.main()\n", g);
        Imported imported = imported_text(bytes);
        assert_string_equal(imported.model->end_message, cases[i][1]);
        imported_free(&imported);
    }
}
