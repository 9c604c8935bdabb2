/* Targets for recordings. A changed file only ever fails its checksum, so there are three:
 *
 * - container: the file as it is.
 * - recording: chunks in the clear: a type, two bytes of length, and the bytes. They are packed
 *   into a sound file, so the fuzzer works on the entries and the show inside.
 * - keyframe: a list of changes to the keyframe of a real run, which is too big to be the input. */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "app/source/engine_source.h"
#include "app/source/history.h"
#include "engine/base/decode.h"
#include "engine/base/fatal.h"
#include "engine/base/memory.h"
#include "engine/record/keyframe.h"
#include "engine/record/moment.h"
#include "tests/fuzz/exercise.h"
#include "tests/fuzz/target.h"

enum { CLEAR_HEADER = 3, MAX_SEED_BYTES = 1 << 20 };

static const char SCENARIO[] =
    "title Seeds\nset procs 2\nset dice on\nset ring 4\nset slice 1ms\nchan c\nmutex m\n"
    "func a\nlock m\ncpu 2ms\nunlock m\nsend c\nend\n"
    "func b\nsyscall 1ms\nnet 1ms\nsleep 1ms\nprint b{n}\nend\n"
    "func main\ngo a x2\ngo b\nrecv c\nrecv c\nwait\nend\n"
    "when steal 1 say P{p} stole\nat 1ms mark early\n";

static Source *seed_source(void)
{
    const char *sets[] = {"clock=lockstep", "seed=1"};
    Playlist playlist = {0};
    Problem problem;
    REQUIRE(playlist_add(&playlist,
                         &(ScenarioSource){"seed", "seed.gmp", SCENARIO, strlen(SCENARIO)},
                         &(Options){.sets = {sets, COUNT_OF(sets)}}, &problem));
    return engine_source_start(playlist, 0, false);
}

/* Returns the path of a recording of a short session. */
static const char *record_session(bool forks)
{
    static const char *const commands[] = {"next",       "view dice",    "follow G2", "burst 3",
                                           "step steal", "block M0 1ms", "back",      "fork",
                                           "theme",      "resume",       "help",      "restart"};
    Problem problem;
    const char *path = fuzz_file("", 0);
    Recorder *recorder = recorder_open(path, (RecorderOptions){true, true}, &problem);
    ScreenOptions options = {.recorder = recorder};
    REQUIRE(recorder && theme_load(&options.theme, "dark", &problem));
    Screen *player = presentation_or_player(seed_source(), &options, 0);
    for (size_t i = 0; i < (forks ? COUNT_OF(commands) : 5); i++) {
        screen_update(player, (Nanos)i * SECOND);
        screen_do(player, commands[i], &problem);
        screen_key(player, "Down");
    }
    screen_free(player);
    REQUIRE(recorder_close(recorder, &problem));
    return path;
}

static void fold_whole(Tape *tape, uint64_t key)
{
    Moment moment = {0};
    if (moment_seek(&moment, tape, tape_tip(tape, NO_POSITION).position, (Spot){0, -1})) {
        for (const Event *entry;
             (entry = reader_peek(&moment.reader)) && moment_take(&moment, entry);)
            if (entry_is_event(entry))
                exercise_event(moment.model, entry);
        exercise_views(moment.model, key);
    }
    moment_free(&moment);
}

static bool replay(const char *path, uint64_t key)
{
    static const char *const commands[] = {"resume",   "next", "seek end", "back",
                                           "seek 1ms", "step", "fork"};
    Problem problem;
    Source *source = history_open(path, &problem);
    if (!source)
        return exercise_problem(&problem);
    const bool whole = !tape_warning(source->tape);
    fold_whole(source->tape, key);
    exercise_player(source, commands, COUNT_OF(commands));
    return whole;
}

static bool run_container(const uint8_t *bytes, size_t size)
{
    return replay(fuzz_file(bytes, size), size);
}

static void sow_containers(Sower *sower)
{
    Problem problem;
    size_t size = 0;
    char *bytes = decode_read_file(record_session(false), MAX_SEED_BYTES, &size, &problem);
    REQUIRE(bytes);
    sower->take(sower, bytes, size);
    free(bytes);
}

/* Moves `at` past the chunk's entries. */
static void pass_entries(const TapeChunk *chunk, Spot *at)
{
    Decoder decoder = {0};
    decoder_start(&decoder, chunk->bytes, chunk->size);
    for (Event entry; decoder_next(&decoder, &entry);)
        *at = (Spot){at->position + 1, entry.t};
    decoder_free(&decoder);
}

static bool run_recording(const uint8_t *bytes, size_t size)
{
    static ZSTD_CCtx *compressor;
    compressor = compressor ? compressor : ZSTD_createCCtx();
    const char *path = fuzz_file("", 0);
    const int fd = open(path, O_WRONLY);
    REQUIRE(fd >= 0 && chunk_write_file_header(fd) == 0);
    Spot spot = {0};
    for (size_t at = 0; at + CLEAR_HEADER <= size;) {
        const size_t length = bytes[at + 1] | (size_t)bytes[at + 2] << 8;
        const size_t left = size - at - CLEAR_HEADER;
        TapeChunk chunk = {.type = bytes[at], .at = spot, .size = length < left ? length : left};
        chunk.bytes = memory_copy(bytes + at + CLEAR_HEADER, chunk.size);
        REQUIRE(chunk_write(fd, &chunk, compressor) == 0);
        if (chunk.type == CHUNK_EVENTS)
            pass_entries(&chunk, &spot);
        free(chunk.bytes);
        at += CLEAR_HEADER + chunk.size;
    }
    close(fd);
    return replay(path, size);
}

static void sow_in_the_clear(Sower *sower, const char *path)
{
    uint8_t *clear = memory_alloc(MAX_SEED_BYTES, 1);
    size_t size = 0;
    ZSTD_DCtx *decompressor = ZSTD_createDCtx();
    const int fd = open(path, O_RDONLY);
    uint64_t offset = FILE_HEADER_BYTES;
    for (TapeChunk chunk; chunk_read(fd, &offset, READ_WHOLE, &chunk, decompressor) == READ_FINE;
         free(chunk.bytes)) {
        if (chunk.type == CHUNK_KEYFRAME)
            continue;
        REQUIRE(chunk.size <= UINT16_MAX && size + CLEAR_HEADER + chunk.size <= MAX_SEED_BYTES);
        const uint8_t header[] = {chunk.type, (uint8_t)chunk.size, (uint8_t)(chunk.size >> 8)};
        memcpy(clear + size, header, CLEAR_HEADER);
        memcpy(clear + size + CLEAR_HEADER, chunk.bytes, chunk.size);
        size += CLEAR_HEADER + chunk.size;
    }
    close(fd);
    ZSTD_freeDCtx(decompressor);
    sower->take(sower, clear, size);
    free(clear);
}

static void sow_recordings(Sower *sower)
{
    sow_in_the_clear(sower, record_session(false));
    sow_in_the_clear(sower, record_session(true));
}

/* A keyframe from the middle of a run, and the events that follow it. */
typedef struct {
    uint8_t *bytes;
    size_t size;
    uint32_t *used; /* the offsets of the words that are not 0, where a change tells most */
    size_t used_count;
    Encoder rest;
} Original;

static const Original *original(void)
{
    enum { EVENTS_BEFORE = 70 };
    static Original made;
    if (made.bytes)
        return &made;
    Source *source = seed_source();
    Model *model = model_new(MODEL_FULL);
    for (const Event *event; (event = source->calls->peek(source, SECOND));) {
        if (model->events < EVENTS_BEFORE)
            REQUIRE(model_apply(model, event));
        else
            encoder_add(&made.rest, event);
        source->calls->pop(source);
    }
    REQUIRE(made.rest.size > 0);
    made.bytes = keyframe_write(model, &(ActiveCues){0}, &made.size);
    made.used = memory_alloc(made.size / 4, sizeof *made.used);
    for (uint32_t at = 0; at + 4 <= made.size; at += 4)
        if (memcmp(made.bytes + at, &(uint32_t){0}, 4) != 0)
            made.used[made.used_count++] = at;
    model_free(model);
    source_free(source);
    return &made;
}

/* A change is two bytes to pick a word in use, one for how far past it, and the new byte. */
static bool run_keyframe(const uint8_t *bytes, size_t size)
{
    const Original *from = original();
    uint8_t *changed = memory_copy(from->bytes, from->size);
    for (size_t at = 0; at + 4 <= size; at += 4) {
        const size_t word = (bytes[at] | (size_t)bytes[at + 1] << 8) % from->used_count;
        changed[(from->used[word] + bytes[at + 2] % 32U) % from->size] = bytes[at + 3];
    }
    Keyframe keyframe = keyframe_read(changed, from->size);
    Model *model = keyframe.model;
    free(changed);
    if (!model)
        return false;
    exercise_views(model, size);
    Decoder decoder = {0};
    decoder_start(&decoder, from->rest.bytes, from->rest.size);
    for (Event event; decoder_next(&decoder, &event) && model_apply(model, &event);)
        exercise_event(model, &event);
    decoder_free(&decoder);
    exercise_views(model, size + 1);
    keyframe_free(&keyframe);
    return true;
}

static void sow_keyframes(Sower *sower)
{
    sow_text(sower, "-");
    sow_text(sower, "abcdefghijklmnop");
}

const FuzzTarget FUZZ_CONTAINER = {"container", run_container, sow_containers};
const FuzzTarget FUZZ_RECORDING = {"recording", run_recording, sow_recordings};
const FuzzTarget FUZZ_KEYFRAME = {"keyframe", run_keyframe, sow_keyframes};
