#include "engine/record/reader.h"

#include "engine/record/tape_internal.h"

static void go_to_chunk(Reader *reader, Locator locator)
{
    tape_release(reader->tape, &reader->chunk);
    decoder_start(&reader->decoder, NULL, 0);
    reader->locator = locator;
    reader->peeked = false;
}

/* Of the forks that leave from here or later, the one that leaves first; and of those, the last. */
static const Fork *next_fork(const Reader *reader)
{
    const Tape *tape = reader->tape;
    const Fork *next = NULL;
    for (size_t i = 0; i < tape->fork_count && tape->forks[i].to <= reader->tip; i++)
        if (tape->forks[i].from >= reader->position && (!next || tape->forks[i].from <= next->from))
            next = &tape->forks[i];
    return next;
}

static void begin(Reader *reader, Tape *tape, ChunkType track, Key key, uint64_t tip)
{
    reader_free(reader);
    tape_close_chunks(tape);
    *reader = (Reader){.tape = tape,
                       .track = track,
                       .tip = tip,
                       .position = key.at.position,
                       .locator = key.locator};
    const Fork *fork = track == CHUNK_EVENTS ? next_fork(reader) : NULL;
    reader->fork_at = fork ? fork->from : NO_POSITION;
}

static bool decode(Reader *reader)
{
    while (!decoder_next(&reader->decoder, &reader->entry)) {
        tape_release(reader->tape, &reader->chunk);
        if (reader->decoder.in.failed ||
            !tape_fetch(reader->tape, &reader->locator, reader->track, &reader->chunk))
            return false;
        decoder_start(&reader->decoder, reader->chunk.bytes, reader->chunk.size);
    }
    return true;
}

const Event *reader_peek(Reader *reader)
{
    if (reader->peeked)
        return &reader->entry;
    while (reader->position == reader->fork_at) {
        const Fork *fork = next_fork(reader);
        go_to_chunk(reader, fork->locator);
        decode(reader);
        reader->position = fork->to;
        fork = next_fork(reader);
        reader->fork_at = fork ? fork->from : NO_POSITION;
    }
    /* The presentation has one kind of entry; any other is skipped. */
    do
        reader->peeked = reader->position < reader->tip && decode(reader);
    while (reader->peeked && reader->track == CHUNK_PRESENTATION &&
           reader->entry.kind != ENTRY_SCREEN);
    return reader->peeked ? &reader->entry : NULL;
}

void reader_pop(Reader *reader)
{
    reader->peeked = false;
    reader->position++;
}

bool reader_start(Reader *reader, Tape *tape, uint64_t tip, uint64_t position)
{
    size_t count = tape->key_count;
    while (count > 0 && (tape->keys[count - 1].at.position > position ||
                         !tape_on_branch(tape, tip, tape->keys[count - 1].at.position)))
        count--;
    if (count == 0)
        return false;
    begin(reader, tape, CHUNK_EVENTS, tape->keys[count - 1], tip);
    while (reader->position < position && reader_peek(reader) && reader->position < position)
        reader_pop(reader);
    return reader->position == position;
}

void reader_start_presentation(Reader *reader, Tape *tape)
{
    begin(reader, tape, CHUNK_PRESENTATION, (Key){.locator = tape->first}, NO_POSITION);
}

void reader_free(Reader *reader)
{
    if (reader->tape)
        tape_release(reader->tape, &reader->chunk);
    decoder_free(&reader->decoder);
    reader->tape = NULL;
}

/* Entries can only be read forwards, so it reads from each key to the next, the latest first. */
bool reader_find_before(Tape *tape, uint64_t tip, uint64_t position, EntryTest *test,
                        const void *context, Spot *found)
{
    Reader reader = {0};
    bool any = false;
    for (size_t i = tape->key_count; i-- > 0 && !any;) {
        const Key *key = &tape->keys[i];
        if (key->at.position >= position || !tape_on_branch(tape, tip, key->at.position))
            continue;
        begin(&reader, tape, CHUNK_EVENTS, *key, tip);
        for (const Event *entry; (entry = reader_peek(&reader)) && reader.position < position;) {
            reader_pop(&reader);
            if (test(entry, context)) {
                *found = (Spot){reader.position, entry->t};
                any = true;
            }
        }
        position = key->at.position;
    }
    reader_free(&reader);
    return any;
}
