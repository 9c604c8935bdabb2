/* Keyframes as bytes: our own, those of builds with other models, and forged ones. */
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "engine/base/memory.h"
#include "engine/base/random.h"
#include "engine/record/keyframe.h"
#include "engine/record/moment.h"
#include "engine/record/tape_internal.h"
#include "tests/support/folder.h"
#include "tests/support/model_digest.h"
#include "tests/support/run.h"

static const char BUSY[] =
    "set dice on\nset dc 7\nset roll-cost 5us\nchan jobs 2\nmutex m\n"
    "func worker\n range jobs\n cpu 5us..40us\n lock m\n yield\n unlock m\n end\n"
    " syscall 30us\n print Worker {n} is done\nend\n"
    "func main\n go worker x9\n repeat 30\n send jobs\n end\n close jobs\n wait\nend\n";

static Model *model_after(const Run *run, size_t events)
{
    Model *model = model_new(MODEL_FULL);
    while (model->events < events)
        assert_true(model_apply(model, &run->events[model->events]));
    return model;
}

static void assert_survives_writing(const Model *model)
{
    size_t size = 0;
    size_t size_again = 0;
    uint8_t *bytes = keyframe_write(model, &(ActiveCues){0}, &size);
    Keyframe read = keyframe_read(bytes, size);
    assert_true(read.model && read.result == COLUMNS_SAME);
    uint8_t *again = keyframe_write(read.model, &read.cues, &size_again);
    assert_int_equal(size_again, size);
    assert_memory_equal(again, bytes, size);
    keyframe_free(&read);
    free(again);
    free(bytes);
}

static void the_model_after_every_event_of_a_run_is_read_back_the_same(void **state)
{
    (void)state;
    Run *run = RUN(BUSY, .seed = 3);
    Model *model = model_new(MODEL_FULL);
    for (size_t i = 0; i < run->count; i++) {
        model_apply(model, &run->events[i]);
        assert_survives_writing(model);
    }
    model_free(model);
    run_free(run);
}

static void a_model_of_thousands_of_goroutines_is_read_back_the_same(void **state)
{
    (void)state;
    Run *run = RUN("func w\n sleep 1us..9ms\n cpu 1us\nend\nfunc main\n go w x3000\n wait\nend\n");
    Model *model = model_after(run, run->count / 2);
    assert_true(model->g_capacity > 2000);
    assert_survives_writing(model);
    model_free(model);
    run_free(run);
}

/* --- Other builds, as edited copies of our schemas --- */

typedef struct {
    void *blocks[256];
    size_t count;
    Schema *root;
} Build;

static Schema *copy_schema(Build *build, const Schema *schema)
{
    Schema *copy = memory_copy(schema, sizeof *schema);
    Member *members = memory_copy(schema->members, schema->member_count * sizeof(Member));
    assert_true(build->count + 2 <= COUNT_OF(build->blocks));
    build->blocks[build->count++] = copy;
    build->blocks[build->count++] = members;
    copy->members = members;
    for (size_t m = 0; m < schema->member_count; m++)
        if (members[m].of && members[m].of->members[0].name[0] != '\0')
            members[m].of = copy_schema(build, members[m].of);
    return copy;
}

static Build another_build(void)
{
    Build build = {0};
    build.root = copy_schema(&build, &SCHEMA_Model);
    return build;
}

static void build_free(Build *build)
{
    while (build->count > 0)
        free(build->blocks[--build->count]);
}

/* The row at a path such as "settings.dc". */
static Member *row(const Schema *schema, const char *path)
{
    const size_t length = strcspn(path, ".");
    Member *member = (Member *)schema->members;
    while (strlen(member->name) != length || strncmp(member->name, path, length) != 0)
        assert_true(++member < schema->members + schema->member_count);
    return path[length] ? row(member->of, path + length + 1) : member;
}

static ByteWriter written_by(const Build *build, const Model *model)
{
    ByteWriter out = {0};
    bytes_add_sized(&out, NULL, 0); /* no cues */
    columns_write(&out, build->root, model);
    return out;
}

static void what_an_older_build_lacked_has_its_initial_value(void **state)
{
    (void)state;
    Run *run = RUN(BUSY, .seed = 3);
    Model *model = model_after(run, run->count / 2);
    Build older = another_build();
    static const char *const lacked[] = {"settings.dc", "gs.line",    "ps.look.victim",
                                         "ps.lane",     "funcs.name", "scenario"};
    for (size_t i = 0; i < COUNT_OF(lacked); i++)
        row(older.root, lacked[i])->kind = MEMBER_IGNORED;
    row(older.root, "fired")->count = EV_RUN;
    const ByteWriter out = written_by(&older, model);

    Keyframe read = keyframe_read(out.bytes, out.size);
    assert_int_equal(read.result, COLUMNS_OLDER);
    const Model *got = read.model;
    assert_true(model->settings.dc == 7 && got->settings.dc == 11);
    assert_true(model->gs[1].line > 0 && got->gs[1].line == 0 && got->gs[1].id == 1);
    for (int32_t p = 0; p < got->p_count; p++)
        assert_true(got->ps[p].look.victim == NO_ID && got->ps[p].lane.count == 0);
    assert_string_equal(model_func_name(got, 0), "");
    assert_string_equal(model_mutex_name(got, 0), "m");
    assert_string_equal(got->scenario, "");
    assert_true(got->fired[EV_SPAWN] == 10 && got->fired[EV_RUN] == 0);
    for (size_t i = model->events; i < run->count; i++)
        assert_true(model_apply(read.model, &run->events[i]));
    assert_int_equal(got->totals.finished, 10);
    keyframe_free(&read);
    free(out.bytes);
    build_free(&older);
    model_free(model);
    run_free(run);
}

static void the_lines_that_an_older_build_lacked_are_rebuilt(void **state)
{
    (void)state;
    Run *run = RUN("chan c\nfunc w\n recv c\nend\nfunc main\n go w x5\n sleep 2ms\n close c\nend");
    Model *model = model_after(run, (size_t)(run_first_of(run, EV_READY, 1) - run->events));
    Build older = another_build();
    static const char *const lacked[] = {"waiters", "funcs.blocked", "chans.items.receivers",
                                         "chans.items.blocked"};
    for (size_t i = 0; i < COUNT_OF(lacked); i++)
        row(older.root, lacked[i])->kind = MEMBER_IGNORED;
    const ByteWriter out = written_by(&older, model);
    Keyframe read = keyframe_read(out.bytes, out.size);
    assert_int_equal(read.model->chans.items[0].receivers.length, 5);
    for (size_t i = model->events; i < run->count; i++)
        assert_true(model_apply(read.model, &run->events[i]));
    assert_int_equal(read.model->chans.items[0].receivers.length, 0);
    assert_int_equal(read.model->funcs[0].blocked.total, run->model->funcs[0].blocked.total);
    keyframe_free(&read);
    free(out.bytes);
    build_free(&older);
    model_free(model);
    run_free(run);
}

static void a_renamed_member_is_found_and_a_removed_one_passed_over(void **state)
{
    (void)state;
    Run *run = RUN(BUSY, .seed = 3);
    Model *model = model_after(run, run->count);
    ByteWriter out = {0};
    columns_write(&out, &SCHEMA_Model, model);
    Build later = another_build();
    row(later.root, "totals.created")->former_name = "created";
    row(later.root, "totals.created")->name = "started";
    *row(later.root, "totals.syscalls") = (Member){.name = "syscalls"};

    ColumnsResult result = COLUMNS_UNSOUND;
    ByteReader in = {out.bytes, out.bytes + out.size, false};
    Model *got = columns_read(&in, later.root, &result);
    assert_true(result == COLUMNS_SAME && got->totals.created == 10);
    assert_true(model->totals.syscalls == 9 && got->totals.syscalls == 0);
    model_free(got);
    build_free(&later);
    free(out.bytes);
    model_free(model);
    run_free(run);
}

/* Records the run's events from `first` on, with that build's keyframe after every hundredth. */
static Tape *recorded_by(void **state, const Build *build, const Run *run, size_t first,
                         Problem *problem)
{
    char path[1024];
    snprintf(path, sizeof path, "%s/other.gmprec", (char *)*state);
    Recorder *recorder = recorder_open(path, (RecorderOptions){.replace = true}, problem);
    Model *model = model_after(run, first);
    Encoder encoder = {0};
    while (model->events < run->count) {
        const Spot at = {model->events, model->now};
        const ByteWriter out = written_by(build, model);
        if (at.position > 0)
            recorder_put(recorder, &(TapeChunk){CHUNK_KEYFRAME, at, out.bytes, out.size});
        free(out.bytes);
        encoder_reset(&encoder);
        for (size_t i = at.position; i < at.position + 100 && i < run->count; i++) {
            model_apply(model, &run->events[i]);
            encoder_add(&encoder, &run->events[i]);
        }
        recorder_put(recorder, &(TapeChunk){CHUNK_EVENTS, at, encoder.bytes, encoder.size});
    }
    assert_true(recorder_close(recorder, problem));
    free(encoder.bytes);
    model_free(model);
    return tape_open(path, problem);
}

/* The second seek starts from a keyframe that the first has rebuilt. */
static uint64_t runs_at_the_end(Tape *tape, const Run *run)
{
    Moment moments[2] = {0};
    for (size_t i = 0; i < COUNT_OF(moments); i++) {
        assert_true(tape && moment_seek(&moments[i], tape, run->count, (Spot){run->count, NEVER}));
        assert_non_null(tape->keys[tape->key_count - 1].rebuilt);
    }
    assert_int_equal(model_digest(moments[0].model), model_digest(moments[1].model));
    const uint64_t runs = moments[1].model->fired[EV_RUN];
    moment_free(&moments[0]);
    moment_free(&moments[1]);
    tape_free(tape);
    return runs;
}

static void a_seek_folds_the_events_rather_than_use_an_older_builds_keyframe(void **state)
{
    Run *run = RUN(BUSY, .seed = 3);
    Model *dropped = model_after(run, 150);
    Problem problem;
    Build older = another_build();
    row(older.root, "fired")->kind = MEMBER_IGNORED;
    assert_true(run->count > 400 && dropped->fired[EV_RUN] > 0);
    assert_int_equal(runs_at_the_end(recorded_by(state, &older, run, 0, &problem), run),
                     run_count(run, EV_RUN));
    assert_int_equal(runs_at_the_end(recorded_by(state, &older, run, 150, &problem), run),
                     run_count(run, EV_RUN) - dropped->fired[EV_RUN]);
    build_free(&older);
    model_free(dropped);
    run_free(run);
}

static void a_newer_builds_keyframe_is_passed_over_or_asks_for_an_upgrade(void **state)
{
    Run *run = RUN(BUSY, .seed = 3);
    Problem problem;
    Build newer = another_build();
    row(newer.root, "ps.tick")->name = "unheard_of";
    assert_int_equal(runs_at_the_end(recorded_by(state, &newer, run, 0, &problem), run),
                     run_count(run, EV_RUN));
    assert_null(recorded_by(state, &newer, run, 150, &problem));
    assert_non_null(strstr(problem.message, "upgrade to replay it"));
    build_free(&newer);
    run_free(run);
}

/* --- Forged keyframes --- */

static bool is_accepted(const Model *model)
{
    size_t size = 0;
    uint8_t *bytes = keyframe_write(model, &(ActiveCues){0}, &size);
    Keyframe read = keyframe_read(bytes, size);
    const bool accepted = read.model != NULL;
    keyframe_free(&read);
    free(bytes);
    return accepted;
}

#define ASSERT_REFUSED(change)                                                                     \
    do {                                                                                           \
        Model *forged = model_clone(model);                                                        \
        forged->change;                                                                            \
        assert_false(is_accepted(forged));                                                         \
        model_free(forged);                                                                        \
    } while (0)

static void a_value_that_no_fold_could_have_left_is_refused(void **state)
{
    (void)state;
    Run *run = RUN(BUSY, .seed = 3);
    Model *model = model_after(run, run->count / 2);
    assert_true(is_accepted(model));
    ASSERT_REFUSED(ps[0].lost_m = model->m_count);
    ASSERT_REFUSED(ps[0].lost_m = NO_ID - 1);
    ASSERT_REFUSED(gs[1].born = model->now + 1);
    ASSERT_REFUSED(gs[1].next = (Slot)model->g_capacity);
    ASSERT_REFUSED(gs[1].chain = 1);
    ASSERT_REFUSED(gs[1].func = (int32_t)model->func_count);
    ASSERT_REFUSED(ps[0].lane.spans[1].start = model->ps[0].lane.spans[0].start);
    ASSERT_REFUSED(ms[0].state = M_RETIRED + 100);
    ASSERT_REFUSED(settings.dc = 99);
    ASSERT_REFUSED(totals.dice.faces[0]++);
    ASSERT_REFUSED(funcs[0].wait.rows.place[0] = 200);
    ASSERT_REFUSED(last.event.p = MAX_PROCS);
    memset(&model->last.inherited, 2, 1);
    assert_false(is_accepted(model));
    model_free(model);
    run_free(run);
}

static void a_text_is_read_as_printable_whatever_it_held(void **state)
{
    (void)state;
    Model *model = model_new(MODEL_FULL);
    text_copy(model->title, sizeof model->title, "\033[2J\xff");
    size_t size = 0;
    uint8_t *bytes = keyframe_write(model, &(ActiveCues){0}, &size);
    Keyframe read = keyframe_read(bytes, size);
    assert_string_equal(read.model->title, "\uFFFD[2J\uFFFD");
    keyframe_free(&read);
    free(bytes);
    model_free(model);
}

static void a_count_cannot_claim_all_memory(void **state)
{
    (void)state;
    Model *model = model_new(MODEL_FULL);
    Build forger = another_build();
    row(forger.root, "funcs")->kind = MEMBER_IGNORED;
    model->func_count = (size_t)1 << 32;
    const ByteWriter out = written_by(&forger, model);
    assert_int_equal(keyframe_read(out.bytes, out.size).result, COLUMNS_UNSOUND);
    free(out.bytes);
    build_free(&forger);
    model_free(model);
}

/* The sanitisers report it if a forged index or link is followed. */
static void a_changed_byte_is_refused_or_is_safe_to_draw_and_fold(void **state)
{
    (void)state;
    Run *run = RUN(BUSY, .seed = 3);
    Model *model = model_after(run, run->count / 2);
    size_t size = 0;
    uint8_t *bytes = keyframe_write(model, &(ActiveCues){0}, &size);
    Random random = random_stream(9, 9);
    size_t tally[2] = {0};
    const char *rounds = getenv("GMPSCOPE_ROUNDS");
    for (long round = 0; round < (rounds ? strtol(rounds, NULL, 10) : 1000); round++) {
        const size_t at = random_below(&random, (uint32_t)size);
        const uint8_t kept = bytes[at];
        bytes[at] = (uint8_t)random_below(&random, 0x90);
        Keyframe read = keyframe_read(bytes, size);
        tally[read.model != NULL]++;
        if (read.model)
            model_digest(read.model);
        for (size_t i = model->events; read.model && i < run->count; i++)
            model_apply(read.model, &run->events[i]);
        keyframe_free(&read);
        bytes[at] = kept;
    }
    assert_true(tally[false] > 40 && tally[true] > 40);
    assert_null(keyframe_read(bytes, size - 1).model);
    free(bytes);
    model_free(model);
    run_free(run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_model_after_every_event_of_a_run_is_read_back_the_same),
        cmocka_unit_test(a_model_of_thousands_of_goroutines_is_read_back_the_same),
        cmocka_unit_test(what_an_older_build_lacked_has_its_initial_value),
        cmocka_unit_test(the_lines_that_an_older_build_lacked_are_rebuilt),
        cmocka_unit_test(a_renamed_member_is_found_and_a_removed_one_passed_over),
        cmocka_unit_test(a_seek_folds_the_events_rather_than_use_an_older_builds_keyframe),
        cmocka_unit_test(a_newer_builds_keyframe_is_passed_over_or_asks_for_an_upgrade),
        cmocka_unit_test(a_value_that_no_fold_could_have_left_is_refused),
        cmocka_unit_test(a_text_is_read_as_printable_whatever_it_held),
        cmocka_unit_test(a_count_cannot_claim_all_memory),
        cmocka_unit_test(a_changed_byte_is_refused_or_is_safe_to_draw_and_fold),
    };
    return cmocka_run_group_tests(tests, folder_setup, folder_teardown);
}
