/* Targets for recordings. A changed file only ever fails its checksum, so there are three:
 *
 * - container: the file as it is.
 * - recording: uncompressed chunks: a type, two bytes of length, and the bytes. They are packed
 *   into a sound file, so the fuzzer works on the entries of the two tracks.
 * - keyframe: a list of changes to the keyframe of a stored file, which is too big to be the input.
 *   In format 1 a change hits one value, which the migration then hands to today's reader. */
#include <fcntl.h>
#include <stdio.h>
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

enum { PLAIN_HEADER = 3, MAX_SEED_BYTES = 1 << 20 };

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
    for (size_t at = 0; at + PLAIN_HEADER <= size;) {
        const size_t length = bytes[at + 1] | (size_t)bytes[at + 2] << 8;
        const size_t left = size - at - PLAIN_HEADER;
        TapeChunk chunk = {.type = bytes[at], .at = spot, .size = length < left ? length : left};
        chunk.bytes = memory_copy(bytes + at + PLAIN_HEADER, chunk.size);
        REQUIRE(chunk_write(fd, &chunk, compressor) == 0);
        if (chunk.type == CHUNK_EVENTS)
            pass_entries(&chunk, &spot);
        free(chunk.bytes);
        at += PLAIN_HEADER + chunk.size;
    }
    close(fd);
    return replay(path, size);
}

static void sow_uncompressed(Sower *sower, const char *path)
{
    uint8_t *plain = memory_alloc(MAX_SEED_BYTES, 1);
    size_t size = 0;
    ZSTD_DCtx *decompressor = ZSTD_createDCtx();
    const int fd = open(path, O_RDONLY);
    uint64_t offset = FILE_HEADER_BYTES;
    for (TapeChunk chunk; chunk_read(fd, &offset, READ_WHOLE, &chunk, decompressor) == READ_FINE;
         free(chunk.bytes)) {
        if (chunk.type == CHUNK_KEYFRAME)
            continue;
        REQUIRE(chunk.size <= UINT16_MAX && size + PLAIN_HEADER + chunk.size <= MAX_SEED_BYTES);
        const uint8_t header[] = {chunk.type, (uint8_t)chunk.size, (uint8_t)(chunk.size >> 8)};
        memcpy(plain + size, header, PLAIN_HEADER);
        memcpy(plain + size + PLAIN_HEADER, chunk.bytes, chunk.size);
        size += PLAIN_HEADER + chunk.size;
    }
    close(fd);
    ZSTD_freeDCtx(decompressor);
    sower->take(sower, plain, size);
    free(plain);
}

static void sow_recordings(Sower *sower)
{
    sow_uncompressed(sower, record_session(false));
    sow_uncompressed(sower, record_session(true));
}

static const char *const STORED[] = {"parts-1",   "parts-2", "samples-1",
                                     "samples-2", "trace-1", "trace-2"};

/* The keyframe that a stored file starts with, and the entries that follow it. */
typedef struct {
    TapeChunk keyframe, entries;
    uint32_t *used; /* the offsets of the words that are not 0, where a change matters most */
    size_t used_count;
} Original;

static const Original *original(size_t index)
{
    static Original originals[COUNT_OF(STORED)];
    Original *read = &originals[index];
    if (read->used)
        return read;
    char path[256];
    snprintf(path, sizeof path, "tests/record/trimmed/%s.gmprec", STORED[index]);
    const int fd = open(path, O_RDONLY);
    ZSTD_DCtx *decompressor = ZSTD_createDCtx();
    uint64_t offset = FILE_HEADER_BYTES;
    REQUIRE(chunk_read(fd, &offset, READ_WHOLE, &read->keyframe, decompressor) == READ_FINE &&
            chunk_read(fd, &offset, READ_WHOLE, &read->entries, decompressor) == READ_FINE);
    ZSTD_freeDCtx(decompressor);
    close(fd);
    read->used = memory_alloc(read->keyframe.size / 4, sizeof *read->used);
    for (uint32_t at = 0; at + 4 <= read->keyframe.size; at += 4)
        if (bytes_get_little(read->keyframe.bytes + at, 4) != 0)
            read->used[read->used_count++] = at;
    return read;
}

/* The first byte picks the file. A change is then three bytes to pick a word in use, one for how
 * far past it, and the new byte. */
static bool run_keyframe(const uint8_t *bytes, size_t size)
{
    const Original *from = original(size > 0 ? bytes[0] % COUNT_OF(STORED) : 0);
    uint8_t *changed = memory_copy(from->keyframe.bytes, from->keyframe.size);
    for (size_t at = 1; at + 5 <= size; at += 5) {
        const size_t word = bytes_get_little(bytes + at, 3) % from->used_count;
        changed[(from->used[word] + bytes[at + 3] % 32U) % from->keyframe.size] = bytes[at + 4];
    }
    Keyframe keyframe = keyframe_read(changed, from->keyframe.size);
    Model *model = keyframe.model;
    free(changed);
    if (!model)
        return false;
    exercise_views(model, size);
    Decoder decoder = {0};
    decoder_start(&decoder, from->entries.bytes, from->entries.size);
    for (Event entry; decoder_next(&decoder, &entry);) {
        if (!entry_is_event(&entry))
            continue;
        if (!model_apply(model, &entry))
            break;
        exercise_event(model, &entry);
    }
    decoder_free(&decoder);
    exercise_views(model, size + 1);
    keyframe_free(&keyframe);
    return true;
}

static void sow_keyframes(Sower *sower)
{
    for (size_t i = 0; i < COUNT_OF(STORED); i++) {
        const uint8_t one_change[] = {(uint8_t)i, 'a', 'b', 'c', 'd', 'e'};
        sower->take(sower, one_change, 1);
        sower->take(sower, one_change, sizeof one_change);
    }
}

const FuzzTarget FUZZ_CONTAINER = {"container", run_container, sow_containers};
const FuzzTarget FUZZ_RECORDING = {"recording", run_recording, sow_recordings};
const FuzzTarget FUZZ_KEYFRAME = {"keyframe", run_keyframe, sow_keyframes};
