/* The inside of a tape, for the files of this folder. */
#pragma once

#include "engine/record/codec.h"
#include "engine/record/tape.h"

/* Finds a chunk: its offset in the file, or its number in memory. Later chunks have higher ones. */
typedef uint64_t Locator;

/* Where reading can start: at a keyframe, or at position 0 with an empty model. */
typedef struct {
    Spot at;
    Locator locator;
    uint8_t *rebuilt; /* or NULL: our own keyframe, to use in place of another build's */
    size_t rebuilt_size;
} Key;

typedef struct {
    uint64_t from, to; /* `to` is the position after the ENTRY_FORK, which begins a chunk */
    Nanos dropped_end; /* the time of the last entry that it dropped */
    Locator locator;
} Fork;

enum { MAX_KEYS = 8192 };

struct Tape {
    Spot end;
    Key *keys; /* by position */
    size_t key_count, key_capacity;
    Fork *forks; /* by `to` */
    size_t fork_count, fork_capacity;
    Mark marks[MAX_MARKS];
    size_t mark_count;
    uint64_t marks_made;
    Outline outline;
    size_t bytes;         /* of the chunks in memory, or of a file's rebuilt keyframes */
    Locator first, limit; /* of the first chunk, and past the last */

    /* In a file. */
    int fd; /* -1 for a tape in memory */
    ZSTD_DCtx *decompressor;
    bool has_foreign_keyframes; /* of a build whose model has other members */
    Problem warning;            /* its message is empty if there is none */

    /* In memory. */
    TapeChunk *chunks; /* from `first` on */
    size_t chunk_capacity, budget;
    Encoder events, presentation; /* the chunks being filled */
    uint64_t events_start;
    ActiveCues cues;
    Recorder *recorder;
    uint64_t keyframe_count;
    uint64_t keyed_position, key_interval; /* of the latest keyframe, and until the next */
    uint64_t extra_key_position;           /* of the next that only the recorder gets */
    Locator keyed_locator;
    Nanos keyed_wall;
};

/* Gives the first chunk of a type from *locator on, and moves that past it. Call tape_release when
 * done with it. */
bool tape_fetch(Tape *tape, Locator *locator, ChunkType type, TapeChunk *chunk);
void tape_release(const Tape *tape, TapeChunk *chunk);

/* Closes the chunks being filled, so that they can be fetched. */
void tape_close_chunks(Tape *tape);

/* Whether no fork on the branch has dropped the position. */
bool tape_on_branch(const Tape *tape, uint64_t tip, uint64_t position);

/* These keep the index. The entry is the events track's next, in the chunk at `locator`. */
void tape_index_entry(Tape *tape, const Event *entry, Locator locator);
void tape_index_key(Tape *tape, Key key);
void tape_index_mark(Tape *tape, Spot at, const char *name);
