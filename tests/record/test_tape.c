#include <fcntl.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include <cmocka.h>

#include "engine/base/memory.h"
#include "engine/base/random.h"
#include "engine/record/moment.h"
#include "engine/record/tape_internal.h"
#include "tests/support/folder.h"
#include "tests/support/model_digest.h"
#include "tests/support/run.h"

static const char BUSY[] =
    "set dice on\nset roll-cost 5us\nchan jobs 2\nmutex m\n"
    "func worker\n range jobs\n cpu 5us..40us\n lock m\n yield\n unlock m\n end\n"
    " syscall 30us\n print Worker {n} is done\nend\n"
    "func main\n go worker x9\n repeat %d\n send jobs\n end\n close jobs\n"
    " wait\nend\n";

static Run *busy_run(int32_t jobs)
{
    char text[sizeof BUSY + 16];
    snprintf(text, sizeof text, BUSY, jobs);
    return RUN(text, .seed = 3);
}

/* Folds the run's events from `first` to `end` onto the tape. */
static void feed(Tape *tape, Model *model, const Run *run, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        assert_true(model_apply(model, &run->events[i]));
        tape_add_event(tape, &run->events[i], model);
    }
}

static const char *in_folder(void **state, const char *name)
{
    static char path[1024];
    snprintf(path, sizeof path, "%s/%s", (char *)*state, name);
    return path;
}

static void write_file(const char *path, const void *bytes, size_t size)
{
    const int fd = open(path, O_WRONLY | O_CREAT, 0600);
    assert_int_equal(write(fd, bytes, size), size);
    assert_int_equal(ftruncate(fd, (off_t)size), 0);
    close(fd);
}

static uint8_t *read_file(const char *path, size_t *size)
{
    enum { MOST = 1 << 20 };
    uint8_t *bytes = memory_alloc(MOST, 1);
    const int fd = open(path, O_RDONLY);
    *size = (size_t)read(fd, bytes, MOST);
    assert_in_range(*size, 1, MOST - 1);
    close(fd);
    return bytes;
}

static void any_event_survives_the_codec(void **state)
{
    (void)state;
    Random random = random_stream(1, 1);
    enum { COUNT = 5000 };
    static Event events[COUNT];
    static const GId gs[] = {7, UINT32_MAX, 1, 1};
    Encoder encoder = {0};
    for (size_t i = 0; i < COUNT; i++) {
        uint64_t r[9];
        for (size_t f = 0; f < 9; f++)
            r[f] = random_next(&random) >> random_below(&random, 64);
        Event *event = &events[i];
        *event = (Event){
            (Nanos)(r[0] >> 2), (int64_t)r[1],  (GId)r[2],
            (int32_t)r[3],      (uint32_t)r[4], (uint32_t)r[5],
            (int16_t)r[6],      (int16_t)r[7],  (uint8_t)random_below(&random, EV_KIND_COUNT),
            (uint8_t)r[8]};
        if (event_payload(event->kind) == PAYLOAD_GS) {
            event->gs = gs;
            event->count = 4;
        } else if (event_payload(event->kind) == PAYLOAD_TEXT) {
            event->text = "Zwölf \"Würfel\"";
            event->count = (uint32_t)strlen(event->text);
        }
        encoder_add(&encoder, event);
    }
    Decoder decoder = {0};
    decoder_start(&decoder, encoder.bytes, encoder.size);
    Event event;
    for (size_t i = 0; i < COUNT; i++) {
        assert_true(decoder_next(&decoder, &event));
        assert_true(events_equal(&event, &events[i]));
    }
    assert_false(decoder_next(&decoder, &event) || decoder.in.failed);

    encoder_reset(&encoder);
    encoder_add(&encoder, &(Event){.kind = EV_PRINT, .text = "\033[2J"});
    decoder_start(&decoder, encoder.bytes, encoder.size);
    assert_true(decoder_next(&decoder, &event));
    assert_string_equal(event.text, "\uFFFD[2J");
    decoder_free(&decoder);
    free(encoder.bytes);
}

/* Seeks to random places, out of order, and compares each with the run played from its start. */
static void assert_seeks_equal_play(Tape *tape, const Run *run)
{
    enum { SEEKS = 24 };
    Random random = random_stream(5, 5);
    const uint64_t tip = tape_tip(tape, NO_POSITION).position;
    const uint64_t oldest = tape_oldest(tape, tip).position;
    const uint64_t stride = (run->count - oldest) / SEEKS;
    uint64_t places[SEEKS];
    uint64_t digests[SEEKS];
    Model *played = model_new(MODEL_FULL);
    for (size_t i = 0; i < SEEKS; i++) {
        places[i] = oldest + i * stride + random_below(&random, (uint32_t)stride);
        while (played->events < places[i])
            model_apply(played, &run->events[played->events]);
        digests[i] = model_digest(played);
    }
    model_free(played);

    Moment moment = {0};
    for (size_t step = 0, i = 0; step < SEEKS; step++, i = (i + 17) % SEEKS) {
        assert_true(moment_seek(&moment, tape, tip, (Spot){places[i], NEVER}));
        assert_int_equal(model_digest(moment.model), digests[i]);
        const Nanos t = moment.model->now;
        assert_true(moment_seek(&moment, tape, tip, (Spot){NO_POSITION, t}));
        assert_int_equal(moment.model->now, t);
        assert_true(moment.at.position == run->count || run->events[moment.at.position].t > t);
    }
    moment_free(&moment);
}

static void seeking_equals_playing_in_memory_and_in_a_file(void **state)
{
    Run *run = busy_run(56000);
    Problem problem;
    Recorder *recorder = recorder_open(in_folder(state, "a"), (RecorderOptions){0}, &problem);
    Tape *tape = tape_new(HISTORY_BYTES, recorder);
    Model *model = model_new(MODEL_FULL);
    feed(tape, model, run, 0, run->count);
    assert_true(recorder_close(recorder, &problem));
    assert_true(tape_keyframe_count(tape) >= 2);
    assert_seeks_equal_play(tape, run);

    Tape *file = tape_open(in_folder(state, "a"), &problem);
    assert_null(tape_warning(file));
    assert_seeks_equal_play(file, run);
    tape_free(file);
    tape_free(tape);
    model_free(model);
    run_free(run);
}

static void history_keeps_to_its_budget_and_what_is_left_saves_and_seeks(void **state)
{
    Run *run = busy_run(56000);
    Problem problem;
    Tape *tape = tape_new(3 << 20, NULL);
    Model *model = model_new(MODEL_FULL);
    feed(tape, model, run, 0, run->count);
    const Spot oldest = tape_oldest(tape, run->count);
    assert_in_range(oldest.position, 1, run->count - 1000);
    assert_false(tape_holds(tape, run->count, oldest.position - 1));
    assert_true(tape_save(tape, in_folder(state, "b"), NULL, &problem));

    Tape *file = tape_open(in_folder(state, "b"), &problem);
    assert_non_null(file);
    assert_int_equal(tape_oldest(file, run->count).position, oldest.position);
    assert_seeks_equal_play(file, run);
    tape_free(file);
    tape_free(tape);
    model_free(model);
    run_free(run);
}

/* Many goroutines make the keyframes in memory few. */
static void a_file_gets_more_keyframes_of_a_large_model_and_seeks_the_same(void **state)
{
    Run *run = RUN("func w\n yield\n yield\nend\nfunc main\n go w x110000\n wait\nend\n");
    Problem problem;
    const char *path = in_folder(state, "large");
    Recorder *recorder = recorder_open(path, (RecorderOptions){.patient = true}, &problem);
    Tape *tape = tape_new(HISTORY_BYTES, recorder);
    Model *model = model_new(MODEL_FULL);
    feed(tape, model, run, 0, run->count);
    assert_true(recorder_close(recorder, &problem));
    Tape *file = tape_open(path, &problem);
    assert_true(file && !tape_warning(file) && file->key_count > tape->key_count);
    assert_seeks_equal_play(file, run);
    tape_free(file);
    tape_free(tape);
    model_free(model);
    run_free(run);
}

/* Returns how many events it gave, each of which must be the run's own. */
static size_t replay_prefix(const char *path, const Run *run, bool *warned)
{
    Problem problem = {0};
    Tape *tape = tape_open(path, &problem);
    *warned = tape ? tape_warning(tape) != NULL : problem.message[0] != '\0';
    if (!tape)
        return 0;
    Reader reader = {0};
    assert_true(reader_start(&reader, tape, tape_tip(tape, NO_POSITION).position, 0));
    for (const Event *entry; (entry = reader_peek(&reader)); reader_pop(&reader))
        assert_true(events_equal(entry, &run->events[reader.position]));
    const size_t count = reader.position;
    reader_free(&reader);
    tape_free(tape);
    return count;
}

static void a_file_cut_or_damaged_at_any_byte_gives_its_whole_part_and_says_so(void **state)
{
    Run *run = busy_run(4);
    Problem problem;
    Tape *tape = tape_new(HISTORY_BYTES, NULL);
    Model *model = model_new(MODEL_FULL);
    for (size_t part = 0; part < 4; part++) {
        feed(tape, model, run, run->count * part / 4, run->count * (part + 1) / 4);
        tape_mark(tape, tape_tip(tape, NO_POSITION), "here"); /* which ends a chunk */
    }
    assert_true(tape_save(tape, in_folder(state, "whole"), NULL, &problem));
    size_t size = 0;
    uint8_t *bytes = read_file(in_folder(state, "whole"), &size);
    const char *path = in_folder(state, "broken");
    size_t most = 0;
    for (size_t at = 0; at < size; at++) {
        bool warned = false;
        write_file(path, bytes, at);
        const size_t kept = replay_prefix(path, run, &warned);
        assert_true(warned && kept >= most);
        most = kept;

        bytes[at] ^= (uint8_t)(1 << at % 8);
        write_file(path, bytes, size);
        bytes[at] ^= (uint8_t)(1 << at % 8);
        assert_int_equal(replay_prefix(path, run, &warned), kept);
        assert_true(warned);
    }
    assert_int_equal(most, run->count);
    free(bytes);
    tape_free(tape);
    model_free(model);
    run_free(run);
}

static void a_newer_format_is_refused_by_name(void **state)
{
    uint8_t header[FILE_HEADER_BYTES] = "\x89GMPREC\n\143\0\0\0003.1.4";
    const uint32_t check = (uint32_t)crc32(0, header, 28);
    for (size_t i = 0; i < 4; i++)
        header[28 + i] = (uint8_t)(check >> 8 * i);
    write_file(in_folder(state, "new"), header, sizeof header);
    Problem problem;
    assert_null(tape_open(in_folder(state, "new"), &problem));
    assert_non_null(strstr(problem.message, "gmpscope 3.1.4 made this recording in format 99"));
}

static void an_event_or_a_setting_of_a_newer_release_asks_for_an_upgrade(void **state)
{
    const Event unknown[] = {{.kind = EV_KIND_COUNT}, {.kind = EV_SET, .other = SETTING_COUNT}};
    for (size_t i = 0; i < COUNT_OF(unknown); i++) {
        Problem problem;
        const char *path = in_folder(state, "newer");
        Recorder *recorder = recorder_open(path, (RecorderOptions){.replace = true}, &problem);
        recorder_add(recorder, &unknown[i]);
        assert_true(recorder_close(recorder, &problem));
        assert_null(tape_open(path, &problem));
        assert_non_null(strstr(problem.message, "upgrade to replay it"));
    }
}

static void a_keyframe_that_cannot_be_read_is_passed_over(void **state)
{
    Run *run = busy_run(40);
    Problem problem;
    Recorder *recorder = recorder_open(in_folder(state, "old"), (RecorderOptions){0}, &problem);
    for (size_t i = 0; i < run->count; i++) {
        recorder_add(recorder, &run->events[i]);
        uint8_t unknown[64] = {40};
        if (i % 100 == 99)
            recorder_put(recorder,
                         &(TapeChunk){CHUNK_KEYFRAME, {i + 1, run->events[i].t}, unknown, 64});
    }
    assert_true(recorder_close(recorder, &problem));
    Tape *tape = tape_open(in_folder(state, "old"), &problem);
    assert_null(tape_warning(tape));
    assert_seeks_equal_play(tape, run);
    tape_free(tape);
    run_free(run);
}

static void an_old_file_is_refused_or_stays_until_its_replacement_is_whole(void **state)
{
    Problem problem;
    struct stat status;
    const char *path = in_folder(state, "precious");
    write_file(path, "old", 3);
    assert_null(recorder_open(path, (RecorderOptions){0}, &problem));
    assert_non_null(strstr(problem.message, "exists already"));

    recorder_abandon(recorder_open(path, (RecorderOptions){.replace = true}, &problem));
    Recorder *recorder = recorder_open(path, (RecorderOptions){.replace = true}, &problem);
    assert_true(recorder && stat(path, &status) == 0 && status.st_size == 3);
    assert_true(recorder_close(recorder, &problem));
    assert_true(stat(path, &status) == 0 && status.st_size > FILE_HEADER_BYTES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_event_survives_the_codec),
        cmocka_unit_test(seeking_equals_playing_in_memory_and_in_a_file),
        cmocka_unit_test(history_keeps_to_its_budget_and_what_is_left_saves_and_seeks),
        cmocka_unit_test(a_file_gets_more_keyframes_of_a_large_model_and_seeks_the_same),
        cmocka_unit_test(a_file_cut_or_damaged_at_any_byte_gives_its_whole_part_and_says_so),
        cmocka_unit_test(a_newer_format_is_refused_by_name),
        cmocka_unit_test(an_event_or_a_setting_of_a_newer_release_asks_for_an_upgrade),
        cmocka_unit_test(a_keyframe_that_cannot_be_read_is_passed_over),
        cmocka_unit_test(an_old_file_is_refused_or_stays_until_its_replacement_is_whole),
    };
    return cmocka_run_group_tests(tests, folder_setup, folder_teardown);
}
