/* Reads a tape's entries in order, without folding them: a branch of its events track, or its
 * presentation. */
#pragma once

#include "engine/record/codec.h"
#include "engine/record/tape.h"

typedef struct {
    Tape *tape;
    uint64_t tip;
    uint64_t position; /* on the track, before the next entry */

    /* Private. */
    ChunkType track;
    uint64_t locator;
    uint64_t fork_at; /* the next position from which the branch jumps ahead */
    TapeChunk chunk;
    Decoder decoder;
    Event entry;
    bool peeked;
} Reader;

/* Each of these starts a Reader that is zeroed or in use. The first goes to a position of the
 * branch, and returns false if the tape does not hold it. */
bool reader_start(Reader *reader, Tape *tape, uint64_t tip, uint64_t position);
void reader_start_presentation(Reader *reader, Tape *tape);

/* The next entry, valid until the next peek after a pop; or NULL at the end. It is never an
 * ENTRY_FORK. */
const Event *reader_peek(Reader *reader);
void reader_pop(Reader *reader);

void reader_free(Reader *reader);

typedef bool EntryTest(const Event *entry, const void *context);

/* Finds the branch's latest entry that passes the test and lies wholly before the position, and
 * gives the place just after it. */
bool reader_find_before(Tape *tape, uint64_t tip, uint64_t position, EntryTest *test,
                        const void *context, Spot *found);
