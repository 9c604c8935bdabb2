/* Chunks: the pieces that a tape is made of, in memory and in a file. docs/recordings.md gives the
 * layout of a file. */
#pragma once

#include <zstd.h>

#include "engine/base/problem.h"
#include "engine/record/entry.h"

enum {
    FORMAT_VERSION = 2,
    FILE_HEADER_BYTES = 32,
    CHUNK_FULL_BYTES = 64 << 10, /* entries are added to a chunk until it has this many */
    MAX_CHUNK_BYTES = 96 << 20,
    WRITER_NAME_BYTES = 16,
};

#define RECORDING_ENDING ".gmprec"

typedef enum {
    CHUNK_ANY = 0,
    CHUNK_EVENTS = 'E',       /* entries, which follow `at.position` */
    CHUNK_PRESENTATION = 'S', /* entries */
    CHUNK_KEYFRAME = 'K',     /* the model and the active cues at `at` */
    CHUNK_MARK = 'M',         /* a name for `at` */
    CHUNK_END = 'Z',          /* the file was finished */
} ChunkType;

typedef struct {
    uint8_t type; /* a ChunkType */
    Spot at;
    uint8_t *bytes;
    size_t size;
    struct Keyframe *keyframe; /* in memory, a CHUNK_KEYFRAME has this and a size, but no bytes */
} TapeChunk;

/* These two return 0, or the errno of the failure. */
int chunk_write_file_header(int fd);
int chunk_write(int fd, const TapeChunk *chunk, ZSTD_CCtx *compressor);

/* Whether the file starts as a recording of any version does. It takes nothing from a pipe. */
bool chunk_file_is_recording(const char *path);

/* Checks that this is a recording which we can read, and gives the version of its writer. */
bool chunk_read_file_header(int fd, char writer[WRITER_NAME_BYTES], Problem *problem);

typedef enum { READ_FINE, READ_NOTHING, READ_CUT, READ_DAMAGED } ReadResult;
typedef enum { READ_HEADER, READ_CHECKED, READ_WHOLE } ReadDepth;

/* Reads the chunk at *offset and, if it is fine, moves that past it. Only READ_WHOLE gives its
 * bytes, which the caller frees. */
ReadResult chunk_read(int fd, uint64_t *offset, ReadDepth depth, TapeChunk *chunk,
                      ZSTD_DCtx *decompressor);
