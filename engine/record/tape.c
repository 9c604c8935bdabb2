/* A tape in memory. Nothing here is compressed, so that adding an event costs a few nanoseconds and
 * a keyframe one copy of the model. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "engine/base/memory.h"
#include "engine/record/keyframe.h"
#include "engine/record/tape_internal.h"

/* A seek folds the entries since a keyframe, so they should be few. But a model of a million
 * goroutines is 68 MB, so a keyframe waits for entries in proportion to its size, or for some
 * seconds. In a file a large one is much smaller, so a file gets more of them in between. */
enum { LEAST_KEYFRAME_INTERVAL = 112 << 10, MODEL_BYTES_PER_ENTRY = 12 };
enum { MODEL_BYTES_PER_RECORDED_ENTRY = 64, WRITTEN_BYTES_PER_RECORDED_ENTRY = 4 };
enum { KEYFRAME_CHECK_PERIOD = 1 << 8, CHUNKS_FOR_A_KEYFRAME = 1024, MAX_MODEL_BYTES = 80 << 20 };
static const Nanos BUSY_KEYFRAME_PERIOD = 5 * SECOND;
static const Nanos SLOW_KEYFRAME_PERIOD = 300 * SECOND; /* a slow run makes many small chunks */

Tape *tape_new(size_t budget, Recorder *recorder)
{
    Tape *tape = memory_alloc(1, sizeof *tape);
    tape->fd = -1;
    tape->budget = budget;
    tape->recorder = recorder;
    tape->key_interval = LEAST_KEYFRAME_INTERVAL;
    tape->extra_key_position = NO_POSITION;
    tape->keyed_wall = nanos_wall();
    tape_index_key(tape, (Key){0});
    return tape;
}

static void drop_chunks_before(Tape *tape, Locator locator)
{
    const size_t count = locator - tape->first;
    for (size_t i = 0; i < count; i++) {
        TapeChunk *chunk = &tape->chunks[i];
        tape->bytes -= sizeof *chunk + chunk->size;
        if (chunk->keyframe)
            keyframe_free(chunk->keyframe);
        free(chunk->keyframe);
        free(chunk->bytes);
        chunk->keyframe = NULL;
        chunk->bytes = NULL;
    }
    tape->first = locator;
    if (count > 0)
        memmove(tape->chunks, tape->chunks + count, (tape->limit - locator) * sizeof(TapeChunk));
}

void tape_free(Tape *tape)
{
    if (!tape)
        return;
    if (tape->fd >= 0)
        close(tape->fd);
    else
        drop_chunks_before(tape, tape->limit);
    for (size_t i = 0; i < tape->key_count; i++)
        free(tape->keys[i].rebuilt);
    ZSTD_freeDCtx(tape->decompressor);
    active_cues_clear(&tape->cues);
    free(tape->events.bytes);
    free(tape->presentation.bytes);
    free(tape->chunks);
    free(tape->keys);
    free(tape->forks);
    free(tape);
}

/* Entries cannot be folded without the key before them, so they are dropped a key at a time. */
static void keep_to_budget(Tape *tape)
{
    drop_chunks_before(tape, tape->key_count > 0 ? tape->keys[0].locator : tape->limit);
    while (tape->bytes > tape->budget) {
        memmove(tape->keys, tape->keys + 1, --tape->key_count * sizeof(Key));
        drop_chunks_before(tape, tape->key_count > 0 ? tape->keys[0].locator : tape->limit);
    }
}

/* Takes over the chunk's bytes. */
static void keep(Tape *tape, TapeChunk chunk)
{
    const size_t count = tape->limit++ - tape->first;
    tape->chunks = memory_reserve(tape->chunks, &tape->chunk_capacity, count + 1, sizeof chunk);
    tape->chunks[count] = chunk;
    tape->bytes += sizeof chunk + chunk.size;
}

static void close_chunk(Tape *tape, Encoder *track, ChunkType type, uint64_t position)
{
    if (track->size == 0)
        return;
    keep(tape, (TapeChunk){(uint8_t)type,
                           {position, 0},
                           memory_copy(track->bytes, track->size),
                           track->size,
                           NULL});
    encoder_reset(track);
}

void tape_close_chunks(Tape *tape)
{
    close_chunk(tape, &tape->events, CHUNK_EVENTS, tape->events_start);
    close_chunk(tape, &tape->presentation, CHUNK_PRESENTATION, 0);
    tape->events_start = tape->end.position;
}

static void add_to_events(Tape *tape, const Event *entry)
{
    if (tape->events.size >= CHUNK_FULL_BYTES) {
        tape_close_chunks(tape);
        keep_to_budget(tape);
    }
    if (tape->budget > 0)
        encoder_add(&tape->events, entry);
    tape_index_entry(tape, entry, tape->limit);
    if (tape->recorder)
        recorder_add(tape->recorder, entry);
}

static size_t larger(size_t one, size_t other)
{
    return one > other ? one : other;
}

/* 0 if the model cannot be a keyframe. */
static size_t keyframe_bytes(const Model *model)
{
    const size_t size = sizeof *model + schema_owned_bytes(&SCHEMA_Model, model);
    return size <= MAX_MODEL_BYTES && model->violation[0] == '\0' ? size : 0;
}

static void record_keyframe(Tape *tape, const Model *model)
{
    const size_t size = tape->recorder ? keyframe_bytes(model) : 0;
    tape->extra_key_position = NO_POSITION;
    if (size == 0)
        return;
    const size_t written = recorder_put_keyframe(tape->recorder, tape->end, model, &tape->cues);
    const size_t interval =
        larger(LEAST_KEYFRAME_INTERVAL, larger(size / MODEL_BYTES_PER_RECORDED_ENTRY,
                                               written / WRITTEN_BYTES_PER_RECORDED_ENTRY));
    if (tape->end.position + interval * 3 / 2 <= tape->keyed_position + tape->key_interval)
        tape->extra_key_position = tape->end.position + interval;
}

static void add_keyframe(Tape *tape, const Model *model)
{
    const size_t size = keyframe_bytes(model);
    tape->key_interval = larger(size / MODEL_BYTES_PER_ENTRY, LEAST_KEYFRAME_INTERVAL);
    tape->keyed_position = tape->end.position;
    tape->keyed_locator = tape->limit;
    record_keyframe(tape, model);
    if (size > 0) {
        const Keyframe copy = keyframe_copy(model, &tape->cues);
        tape_close_chunks(tape);
        tape_index_key(tape, (Key){.at = tape->end, .locator = tape->limit});
        keep(tape,
             (TapeChunk){CHUNK_KEYFRAME, tape->end, NULL, size, memory_copy(&copy, sizeof copy)});
        keep_to_budget(tape);
        tape->keyframe_count++;
    }
    tape->keyed_wall = nanos_wall();
}

static bool keyframe_is_due(const Tape *tape)
{
    const uint64_t since = tape->end.position - tape->keyed_position;
    if (since % KEYFRAME_CHECK_PERIOD != 0)
        return false;
    const Nanos waited = nanos_wall() - tape->keyed_wall;
    return since >= tape->key_interval || waited >= SLOW_KEYFRAME_PERIOD ||
           (since >= LEAST_KEYFRAME_INTERVAL && waited >= BUSY_KEYFRAME_PERIOD) ||
           tape->limit - tape->keyed_locator >= CHUNKS_FOR_A_KEYFRAME;
}

void tape_add_event(Tape *tape, const Event *event, const Model *model)
{
    add_to_events(tape, event);
    if (keyframe_is_due(tape))
        add_keyframe(tape, model);
    else if (tape->end.position >= tape->extra_key_position)
        record_keyframe(tape, model);
}

void tape_add(Tape *tape, const Event *entry)
{
    if (entry->kind != ENTRY_SCREEN) {
        add_to_events(tape, entry);
        active_cues_add(&tape->cues, entry, tape->end.position);
        return;
    }
    if (tape->presentation.size >= CHUNK_FULL_BYTES)
        tape_close_chunks(tape);
    encoder_add(&tape->presentation, entry);
    if (tape->recorder)
        recorder_add(tape->recorder, entry);
}

bool tape_can_fork(const Tape *tape)
{
    return tape->fork_count < MAX_FORKS;
}

void tape_fork(Tape *tape, Spot from, const Model *model, const ActiveCues *cues)
{
    tape_close_chunks(tape);
    add_to_events(tape, &(Event){.kind = ENTRY_FORK, .t = from.t, .value = (int64_t)from.position});
    active_cues_copy(&tape->cues, cues);
    add_keyframe(tape, model);
}

void tape_mark(Tape *tape, Spot at, const char *name)
{
    tape_index_mark(tape, at, name);
    if (tape->fd >= 0)
        return;
    const TapeChunk chunk = {CHUNK_MARK, at, (uint8_t *)memory_copy_text(name), strlen(name), NULL};
    if (tape->recorder)
        recorder_put(tape->recorder, &chunk);
    tape_close_chunks(tape);
    keep(tape, chunk);
}

const ActiveCues *tape_active_cues(const Tape *tape)
{
    return &tape->cues;
}

uint64_t tape_keyframe_count(const Tape *tape)
{
    return tape->keyframe_count;
}
