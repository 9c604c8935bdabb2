#include "tests/support/test.h"

#include "app/probe/translate.h"
#include "engine/base/random.h"
#include "engine/report/sentence.h"
#include "tests/probe/ring.h"
#include "tests/support/imported.h"
#include "views/view.h"

enum { DEADLOCK_STATUS = 2 << 8 };

typedef struct {
    Ring ring;
    GoFiles files;
    Scenario *scenario;
    Translator *translator;
    Model *model;                     /* of the events that came out */
    uint32_t variants[EV_KIND_COUNT]; /* a bit for each `how` among them */
} Run;

static void start(Run *run)
{
    translator_free(run->translator);
    model_free(run->model);
    run->model = model_new(MODEL_FULL);
    run->translator = translator_new(
        &(TranslatorOptions){&run->files, run->scenario, "Go", run->scenario->settings});
    translator_add_output(run->translator, OUTPUT_STDOUT, RING_OUTPUT, strlen(RING_OUTPUT));
}

static int set_up(void **state)
{
    Run *run = *state = calloc(1, sizeof *run);
    Problem problem;
    run->ring = ring_read(RING_FILE);
    go_files_add(&run->files, RING_SOURCE, strlen(RING_SOURCE));
    go_files_read(&run->files);
    run->scenario = scenario_load(
        &(ScenarioSource){"recorded", NULL, run->files.text, run->files.size, true},
        &(ScenarioOptions){.sets = (const char *[]){"dice=on", "seed=1"}, .set_count = 2},
        &problem);
    start(run);
    return 0;
}

static int tear_down(void **state)
{
    Run *run = *state;
    translator_free(run->translator);
    model_free(run->model);
    scenario_free(run->scenario);
    go_files_free(&run->files);
    free(run->ring.slots);
    free(run);
    return 0;
}

#define RING_TEST(name) TEST_WITH(name, set_up, tear_down)

static void fold_all(Run *run)
{
    for (const Event *event; (event = translator_peek(run->translator));
         translator_pop(run->translator)) {
        if (!model_apply(run->model, event))
            fail_msg("%s", run->model->violation);
        run->variants[event->kind] |= 1U << event->how;
    }
}

static void add(Run *run, Record record)
{
    translator_add(run->translator, &record);
    fold_all(run);
}

/* Up to and with the first record of that kind. */
static const Record *play_until(Run *run, RecordKind kind)
{
    for (const Record *record = run->ring.slots; record < run->ring.slots + run->ring.count;) {
        translator_add(run->translator, record);
        fold_all(run);
        if (record->kind == kind)
            return record;
        record += record_slots(record) > 0 ? record_slots(record) : 1;
    }
    return NULL;
}

static void play(Run *run)
{
    play_until(run, RECORD_KIND_COUNT);
    translator_finish(run->translator, DEADLOCK_STATUS);
    fold_all(run);
}

static const char *drawn(const Run *run, const char *command)
{
    static char screen[1 << 16];
    Text text = TEXT_IN(screen);
    ViewState view = view_initial();
    view.source_text = run->scenario->text;
    Command parsed;
    Problem problem;
    assert_true(command_parse(command, NULL, &parsed, &problem) &&
                view_apply(&view, run->model, &parsed, &problem));
    view.view = parsed.kind == COMMAND_FILTER ? VIEW_GOROUTINES : view.view;
    Grid grid = {0};
    grid_resize(&grid, 110, 90);
    view_draw(&grid, run->model, &view);
    for (int32_t y = 0; y < grid.height; y++) {
        grid_row_text(&grid, y, &text);
        text_add(&text, "\n");
    }
    grid_free(&grid);
    return screen;
}

static const ModelFunc *func_named(const Model *model, const char *name)
{
    for (size_t i = 0; i < model->func_count; i++)
        if (strcmp(model->funcs[i].name, name) == 0)
            return &model->funcs[i];
    fail_msg("there is no function %s", name);
    return NULL;
}

RING_TEST(all_that_the_program_did_comes_out_as_the_engines_events)
{
    static const uint8_t expected[][2] = {
        {EV_RUN, FROM_RUNNEXT},        {EV_RUN, FROM_LOCAL},
        {EV_RUN, FROM_GLOBAL},         {EV_RUN, FROM_STEAL},
        {EV_RUN, FROM_SYSCALL},        {EV_RUN, FROM_COLLECTOR},
        {EV_RUN, FROM_WAIT},           {EV_PARK, WAIT_SEND},
        {EV_PARK, WAIT_SELECT},        {EV_PARK, WAIT_SLEEP},
        {EV_ROLL, ROLL_FAILED},        {EV_ROLL, ROLL_STOLE},
        {EV_SPILL, SPILL_FULL},        {EV_REFILL, 0},
        {EV_SIGNAL, BY_SIGURG},        {EV_HANDOFF, TAKEN_BY_SYSMON},
        {EV_RELEASE, RELEASE_REMOVED}, {EV_ACQUIRE, ACQUIRE_FOR_LOCKED},
        {EV_SLEEP, SLEEP_EXITED},      {EV_LOCK_THREAD, THREAD_LOCK},
        {EV_GC, GC_MARK_END},          {EV_GC, GC_PAUSE_END},
        {EV_CHAN, CHAN_OP_CLOSE},      {EV_MUTEX, MUTEX_OP_RLOCK}};
    Run *run = *state;
    play(run);
    assert_null(translator_fault(run->translator));
    for (size_t i = 0; i < COUNT_OF(expected); i++)
        if (!(run->variants[expected[i][0]] >> expected[i][1] & 1))
            fail_msg("no %s has the variant %u", event_name(expected[i][0]), expected[i][1]);
    const Model *model = run->model;
    assert_int_equal(func_named(model, "main.worker")->finished, 4);
    assert_int_equal(func_named(model, "main.tiny")->finished, 600);
    assert_true(func_named(model, "runtime.gcBgMarkWorker")->of_runtime);
    assert_int_equal(model->totals.dice.stole, model->totals.steals);
    assert_int_equal(model->watched.totals.gc_cycles, 1);
    assert_int_equal(model->output.count, 2);
    assert_string_equal(output_line(&model->output, 1)->text, "timed out");
    assert_int_equal(output_line(&model->output, 1)->g, 1);
}

RING_TEST(the_run_begins_with_main_running_and_no_history)
{
    Run *run = *state;
    play_until(run, RECORD_BEGIN);
    assert_int_equal(run->model->now, 0);
    assert_int_equal(run->model->settings.procs, 3);
    assert_int_equal(run->model->totals.attempts, 0);
    assert_int_equal(model_g(run->model, 1)->place, G_RUNNING);
    assert_int_equal(model_g(run->model, 1)->line, 39);
}

RING_TEST(a_deadlock_says_who_waits_for_what_and_where)
{
    Run *run = *state;
    play(run);
    char *ending = sentence_ending_whole(run->model);
    assert_holds(ending, "(main.grab) holds first@34 and waits for first#2@34 at recorded.go:36");
    assert_holds(ending, "G1 (main.main) waits to receive from silent@69 at recorded.go:79.");
    assert_null(strstr(ending, "runtime"));
    free(ending);
}

RING_TEST(the_views_show_gos_lines_and_leave_the_runtime_out_until_asked)
{
    Run *run = *state;
    play(run);
    const char *line = strstr(drawn(run, "view source"), "79   <-silent");
    assert_non_null(line);
    assert_true(strstr(line, "G1") && strstr(line, "G1") < strchr(line, '\n'));
    assert_holds(drawn(run, "view sync"), "1 reader");
    assert_null(strstr(drawn(run, "view sync"), "runtime."));
    assert_null(strstr(drawn(run, "view stats"), "runtime."));
    assert_null(strstr(drawn(run, "view goroutines"), "runtime.bg"));
    assert_holds(drawn(run, "filter runtime"), "runtime.bg");
}

RING_TEST(a_record_that_is_lost_is_noticed)
{
    Run *run = *state;
    Record *record = run->ring.slots;
    while (record->kind != RECORD_STEAL || record->b == 0)
        record += record_slots(record);
    const size_t slots = record_slots(record);
    memmove(record, record + slots,
            (run->ring.count -= slots) * sizeof(Record) -
                (size_t)((char *)record - (char *)run->ring.slots));
    play(run);
    assert_holds(translator_fault(run->translator), "contradicts itself");
}

RING_TEST(whatever_the_records_hold_only_sound_events_come_out)
{
    Run *run = *state;
    uint8_t *bytes = (uint8_t *)run->ring.slots;
    uint32_t faults = 0;
    for (uint64_t seed = 0; seed < 300; seed++) {
        Random random = random_stream(seed, 0);
        const size_t at =
            random_below(&random, (uint32_t)run->ring.count / (seed % 2 ? 1 : 4)) * sizeof(Record) +
            sizeof(Record) - 1 - random_below(&random, 1 + random_below(&random, sizeof(Record)));
        const uint8_t was = bytes[at];
        bytes[at] =
            (uint8_t)(seed % 3 ? random_below(&random, RECORD_KIND_COUNT) : random_next(&random));
        start(run);
        play(run);
        bytes[at] = was;
        assert_true(run->model->ended);
        faults += translator_fault(run->translator) != NULL;
    }
    assert_in_range(faults, 50, 299);
}

RING_TEST(channels_without_end_share_indexes_but_not_one_that_is_waited_for)
{
    Run *run = *state;
    const Record begin = *play_until(run, RECORD_BEGIN);
    const Record by_main = {.t = begin.t, .g = 1, .m = begin.m, .p = model_g(run->model, 1)->p};
    Record park = by_main;
    park.kind = RECORD_PARK;
    park.how = WAIT_RECV;
    park.value = (uint64_t)69 << 32;
    add(run, park);
    for (uint64_t serial = 1; serial < 5000; serial++)
        add(run, (Record){.t = begin.t,
                          .kind = RECORD_CHAN,
                          .p = NO_ID,
                          .value = (uint64_t)41 << 32 | serial});
    assert_null(translator_fault(run->translator));
    assert_in_range(run->model->chans.count, 2, 300);
    assert_string_equal(model_chan_name(run->model, model_g(run->model, 1)->object), "silent@69");
}

TEST(lines_count_through_all_files_with_main_first)
{
    static const char *const paths[] = {"tests/probe/ring.h", "/nowhere/lost.go", RING_SOURCE};
    GoFiles files = {0};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        go_files_add(&files, paths[i], strlen(paths[i]));
    go_files_read(&files);
    assert_int_equal(go_files_line(&files, 2 << WHERE_LINE_BITS | 5), 5);
    assert_int_equal(go_files_line(&files, 1 << WHERE_LINE_BITS | 5), 0);
    Problem problem = {.line = go_files_line(&files, 2)};
    assert_memory_equal(files.text + files.starts[problem.line - 1], "#pragma once\n", 13);
    go_files_locate(&files, &problem);
    assert_string_equal(problem.file, "probe/ring.h");
    assert_int_equal(problem.line, 2);
    go_files_free(&files);
}
