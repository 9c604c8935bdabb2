/* Tapes and files: opening a recording, fetching chunks from either kind of tape, and saving. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "engine/base/fatal.h"
#include "engine/base/input.h"
#include "engine/record/keyframe.h"
#include "engine/record/tape_internal.h"

bool tape_fetch(Tape *tape, Locator *locator, ChunkType type, TapeChunk *chunk)
{
    while (*locator >= tape->first && *locator < tape->limit) {
        Locator start = *locator;
        if (tape->fd < 0)
            *chunk = tape->chunks[(*locator)++ - tape->first];
        else if (chunk_read(tape->fd, locator, READ_HEADER, chunk, NULL) != READ_FINE)
            break;
        if (type != CHUNK_ANY && chunk->type != type)
            continue;
        if (tape->fd < 0 ||
            chunk_read(tape->fd, &start, READ_WHOLE, chunk, tape->decompressor) == READ_FINE)
            return true;
        break;
    }
    *chunk = (TapeChunk){0};
    return false;
}

void tape_release(const Tape *tape, TapeChunk *chunk)
{
    if (tape->fd >= 0)
        free(chunk->bytes);
    *chunk = (TapeChunk){0};
}

static void put_edited(Recorder *recorder, TapeChunk chunk, CueRewording rewording)
{
    if (chunk.type == CHUNK_EVENTS) {
        const Encoder entries =
            entries_reword((ByteReader){chunk.bytes, chunk.bytes + chunk.size, false}, rewording);
        chunk.bytes = entries.bytes;
        chunk.size = entries.size;
    } else if (chunk.type == CHUNK_KEYFRAME) {
        const ByteWriter keyframe = keyframe_reword(chunk.bytes, chunk.size, rewording);
        chunk.bytes = keyframe.bytes;
        chunk.size = keyframe.size;
    } else {
        return;
    }
    if (chunk.size > 0)
        recorder_put(recorder, &chunk);
    free(chunk.bytes);
}

static void put_chunks(Recorder *recorder, Tape *tape, const TapeEdit *edit)
{
    tape_close_chunks(tape);
    TapeChunk chunk;
    for (Locator next = tape->keys[0].locator; tape_fetch(tape, &next, CHUNK_ANY, &chunk);) {
        if (chunk.keyframe)
            recorder_put_keyframe(recorder, chunk.at, chunk.keyframe->model, &chunk.keyframe->cues);
        else if (edit)
            put_edited(recorder, chunk, edit->rewording);
        else if (chunk.type != CHUNK_END)
            recorder_put(recorder, &chunk);
        tape_release(tape, &chunk);
    }
    for (size_t i = 0; !edit && tape->fd >= 0 && i < tape->mark_count; i++) {
        Mark *mark = &tape->marks[i];
        recorder_put(recorder, &(TapeChunk){CHUNK_MARK, mark->at, (uint8_t *)mark->name,
                                            strlen(mark->name), NULL});
    }
}

bool tape_save(Tape *tape, const char *path, const TapeEdit *edit, Problem *problem)
{
    if (tape->key_count == 0)
        return problem_set(problem, "there are too many goroutines to keep any history; "
                                    "use --record from the start");
    const RecorderOptions options = {
        .replace = edit && edit->replace, .patient = true, .only_whole = edit != NULL};
    Recorder *recorder = recorder_open(path, options, problem);
    if (!recorder)
        return false;
    put_chunks(recorder, tape, edit);
    if (edit)
        put_chunks(recorder, edit->presentation, NULL);
    return recorder_close(recorder, problem);
}

/* One pass over a file, which checks it and builds its index. */
typedef struct {
    Tape *tape;
    Decoder decoder;
    bool newer;     /* it has an event, a setting or a member of the model that we do not know */
    bool bad_start; /* it starts at a keyframe that we cannot use */
} Scan;

static bool is_sound_fork(const Tape *tape, const Event *entry, const TapeChunk *chunk)
{
    return tape->end.position == chunk->at.position && tape->fork_count < MAX_FORKS &&
           entry->value >= 0 && tape_on_branch(tape, tape->end.position, (uint64_t)entry->value);
}

static bool scan_events(Scan *scan, const TapeChunk *chunk, Locator locator)
{
    Tape *tape = scan->tape;
    if (chunk->at.position != tape->end.position)
        return false;
    if (tape->key_count == 0)
        tape_index_key(tape, (Key){.locator = tape->first});
    decoder_start(&scan->decoder, chunk->bytes, chunk->size);
    for (Event entry; decoder_next(&scan->decoder, &entry);) {
        scan->newer = (entry.kind >= EV_KIND_COUNT && entry_is_event(&entry)) ||
                      (entry.kind == EV_SET && entry.other >= SETTING_COUNT);
        if (scan->newer || (entry.kind == ENTRY_FORK && !is_sound_fork(tape, &entry, chunk)))
            return false;
        tape_index_entry(tape, &entry, locator);
    }
    return !scan->decoder.in.failed;
}

/* A file saved after history was dropped starts here, and has no events to fall back on. */
static bool scan_first_keyframe(Scan *scan, const TapeChunk *chunk)
{
    Keyframe keyframe = keyframe_read(chunk->bytes, chunk->size);
    scan->newer = keyframe.result == COLUMNS_NEWER;
    scan->bad_start = !keyframe.model;
    scan->tape->end = chunk->at;
    keyframe_free(&keyframe);
    return !scan->bad_start;
}

static bool scan_chunk(Scan *scan, const TapeChunk *chunk, Locator locator)
{
    Tape *tape = scan->tape;
    if (chunk->type == CHUNK_EVENTS)
        return scan_events(scan, chunk, locator);
    if (chunk->type == CHUNK_MARK) {
        chunk->bytes[chunk->size] = '\0';
        tape_index_mark(tape, chunk->at, (const char *)chunk->bytes);
    } else if (chunk->type == CHUNK_KEYFRAME) {
        if (tape->key_count == 0 && !scan_first_keyframe(scan, chunk))
            return false;
        if (chunk->at.position != tape->end.position || chunk->at.position == 0)
            return false;
        tape_index_key(tape, (Key){.at = tape->end, .locator = locator});
    }
    return true;
}

/* Returns READ_FINE if the file is whole. */
static ReadResult scan_file(Scan *scan)
{
    Tape *tape = scan->tape;
    for (;;) {
        const Locator locator = tape->limit;
        Locator next = locator;
        TapeChunk chunk = {0};
        ReadResult result = chunk_read(tape->fd, &next, READ_HEADER, &chunk, NULL);
        const bool wanted = chunk.type == CHUNK_EVENTS || chunk.type == CHUNK_MARK ||
                            (chunk.type == CHUNK_KEYFRAME && tape->key_count == 0);
        next = locator;
        if (result == READ_FINE)
            result = chunk_read(tape->fd, &next, wanted ? READ_WHOLE : READ_CHECKED, &chunk,
                                tape->decompressor);
        if (result != READ_FINE)
            return result;
        const bool sound = scan_chunk(scan, &chunk, locator);
        free(chunk.bytes);
        tape->limit = next;
        if (!sound || chunk.type == CHUNK_END)
            return sound ? READ_FINE : READ_DAMAGED;
    }
}

static bool read_file(Tape *tape, Problem *problem)
{
    static const char *const faults[] = {[READ_NOTHING] = "was never finished",
                                         [READ_CUT] = "is cut off",
                                         [READ_DAMAGED] = "is damaged"};
    char writer[WRITER_NAME_BYTES];
    if (!chunk_read_file_header(tape->fd, writer, problem))
        return false;
    Scan scan = {.tape = tape};
    const ReadResult result = scan_file(&scan);
    decoder_free(&scan.decoder);
    if (scan.newer)
        return problem_set(problem,
                           "gmpscope %s made this recording, with events or state that this "
                           "version does not know; upgrade to replay it",
                           writer);
    if (scan.bad_start)
        return problem_set(problem, "the recording is damaged in the state that it starts from");
    if (tape->end.position == 0)
        return problem_set(problem, "the recording %s, and holds no events",
                           result == READ_FINE ? "is whole" : faults[result]);
    if (result == READ_NOTHING)
        problem_set(&tape->warning, "the recording %s; it replays up to %s", faults[result],
                    nanos_stamp(tape->end.t).text);
    else if (result != READ_FINE)
        problem_set(&tape->warning, "the recording %s after byte %" PRIu64 "; it replays up to %s",
                    faults[result], tape->limit, nanos_stamp(tape->end.t).text);
    return true;
}

Tape *tape_open(const char *path, Problem *problem)
{
    struct stat status;
    const int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0) {
        problem_set(problem, "cannot read it: %s", strerror(errno));
        problem_at(problem, path, 0);
        return NULL;
    }
    input_note(fd);
    Tape *tape = tape_new(0, NULL);
    tape->fd = fd;
    tape->key_count = 0;
    tape->first = tape->limit = FILE_HEADER_BYTES;
    tape->decompressor = ZSTD_createDCtx();
    if (!tape->decompressor)
        fatal("out of memory");
    if (fstat(fd, &status) != 0 || !S_ISREG(status.st_mode)) {
        problem_set(problem, "a recording must be an ordinary file");
    } else if (read_file(tape, problem)) {
        problem_at(&tape->warning, path, 0);
        return tape;
    }
    problem_at(problem, path, 0);
    tape_free(tape);
    return NULL;
}
