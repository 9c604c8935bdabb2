#include "engine/record/chunk.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "engine/base/memory.h"
#include "engine/base/version.h"
#include "engine/record/bytes.h"

/* Where the fields of the two headers start. */
enum { VERSION_AT = 8, WRITER_AT = 12, FILE_CHECK_AT = 28 };
enum {
    STORED_AT = 1,
    SIZE_AT = 5,
    POSITION_AT = 9,
    TIME_AT = 17,
    CHECK_AT = 25,
    HEADER_BYTES = 29
};

enum { ZSTD_LEVEL = 6 };

static const uint8_t MAGIC[VERSION_AT] = {0x89, 'G', 'M', 'P', 'R', 'E', 'C', '\n'};

_Static_assert(sizeof GMPSCOPE_VERSION <= WRITER_NAME_BYTES, "the file's header holds the version");

static uint64_t checksum(const uint8_t *header, const uint8_t *stored, size_t size)
{
    return crc32_z(crc32_z(0, header, CHECK_AT), stored, size);
}

static int write_all(int fd, const uint8_t *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t written = write(fd, bytes + done, size - done);
        if (written < 0 && errno != EINTR)
            return errno;
        done += written > 0 ? (size_t)written : 0;
    }
    return 0;
}

/* Returns how many bytes there were. */
static size_t read_all(int fd, uint8_t *bytes, size_t size, uint64_t offset)
{
    size_t done = 0;
    while (done < size) {
        const ssize_t got = pread(fd, bytes + done, size - done, (off_t)(offset + done));
        if (got == 0 || (got < 0 && errno != EINTR))
            break;
        done += got > 0 ? (size_t)got : 0;
    }
    return done;
}

int chunk_write_file_header(int fd)
{
    uint8_t header[FILE_HEADER_BYTES] = {0};
    memcpy(header, MAGIC, sizeof MAGIC);
    bytes_put_little(header + VERSION_AT, FORMAT_VERSION, 4);
    memcpy(header + WRITER_AT, GMPSCOPE_VERSION, sizeof GMPSCOPE_VERSION);
    bytes_put_little(header + FILE_CHECK_AT, crc32_z(0, header, FILE_CHECK_AT), 4);
    return write_all(fd, header, sizeof header);
}

bool chunk_file_is_recording(const char *path)
{
    struct stat status;
    uint8_t start[sizeof MAGIC] = {0};
    const bool ordinary = stat(path, &status) == 0 && S_ISREG(status.st_mode);
    const int fd = ordinary ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0)
        return false;
    read_all(fd, start, sizeof start, 0);
    close(fd);
    return memcmp(start, MAGIC, sizeof MAGIC) == 0;
}

bool chunk_read_file_header(int fd, char writer[WRITER_NAME_BYTES], Problem *problem)
{
    uint8_t header[FILE_HEADER_BYTES] = {0};
    const size_t size = read_all(fd, header, sizeof header, 0);
    if (size == 0)
        return problem_set(problem, "the file is empty");
    if (memcmp(header, MAGIC, size < sizeof MAGIC ? size : sizeof MAGIC) != 0)
        return problem_set(problem, "this is not a recording; make one with --record or `save`, or "
                                    "open Go's traces and logs with `gmpscope watch`");
    if (size < sizeof header ||
        bytes_get_little(header + FILE_CHECK_AT, 4) != crc32_z(0, header, FILE_CHECK_AT))
        return problem_set(problem, "the recording is %s in its first bytes",
                           size < sizeof header ? "cut off" : "damaged");
    memcpy(writer, header + WRITER_AT, WRITER_NAME_BYTES - 1);
    writer[WRITER_NAME_BYTES - 1] = '\0';
    const uint32_t version = (uint32_t)bytes_get_little(header + VERSION_AT, 4);
    if (version < 1 || version > FORMAT_VERSION)
        return problem_set(problem,
                           "gmpscope %s made this recording in format %u, and this is gmpscope "
                           "%s, which reads formats 1 to %d; upgrade to replay it",
                           writer, version, GMPSCOPE_VERSION, FORMAT_VERSION);
    return true;
}

/* It allocates with malloc, because it must still work while fatal() reports that memory is out. */
int chunk_write(int fd, const TapeChunk *chunk, ZSTD_CCtx *compressor)
{
    const size_t room = ZSTD_compressBound(chunk->size);
    uint8_t *frame = malloc(HEADER_BYTES + room);
    if (!frame)
        return ENOMEM;
    const size_t stored = ZSTD_compressCCtx(compressor, frame + HEADER_BYTES, room, chunk->bytes,
                                            chunk->size, ZSTD_LEVEL);
    int error = ENOMEM;
    if (!ZSTD_isError(stored)) {
        frame[0] = chunk->type;
        bytes_put_little(frame + STORED_AT, stored, 4);
        bytes_put_little(frame + SIZE_AT, chunk->size, 4);
        bytes_put_little(frame + POSITION_AT, chunk->at.position, 8);
        bytes_put_little(frame + TIME_AT, (uint64_t)chunk->at.t, 8);
        bytes_put_little(frame + CHECK_AT, checksum(frame, frame + HEADER_BYTES, stored), 4);
        error = write_all(fd, frame, HEADER_BYTES + stored);
    }
    free(frame);
    return error;
}

static ReadResult unpack(const uint8_t *stored, size_t size, TapeChunk *chunk,
                         ZSTD_DCtx *decompressor)
{
    chunk->bytes = memory_resize(NULL, chunk->size + 1, 1);
    if (ZSTD_decompressDCtx(decompressor, chunk->bytes, chunk->size, stored, size) == chunk->size)
        return READ_FINE;
    free(chunk->bytes);
    chunk->bytes = NULL;
    return READ_DAMAGED;
}

ReadResult chunk_read(int fd, uint64_t *offset, ReadDepth depth, TapeChunk *chunk,
                      ZSTD_DCtx *decompressor)
{
    uint8_t header[HEADER_BYTES];
    const size_t got = read_all(fd, header, sizeof header, *offset);
    if (got < sizeof header)
        return got == 0 ? READ_NOTHING : READ_CUT;
    const size_t size = bytes_get_little(header + STORED_AT, 4);
    *chunk = (TapeChunk){.type = header[0],
                         .at = {bytes_get_little(header + POSITION_AT, 8),
                                (Nanos)bytes_get_little(header + TIME_AT, 8)},
                         .size = bytes_get_little(header + SIZE_AT, 4)};
    if (chunk->size > MAX_CHUNK_BYTES || size > ZSTD_compressBound(chunk->size) ||
        chunk->at.t < 0 || chunk->at.t > NEVER / 2 || chunk->at.position > NO_POSITION / 4)
        return READ_DAMAGED;

    ReadResult result = READ_FINE;
    if (depth != READ_HEADER) {
        uint8_t *stored = memory_resize(NULL, size + 1, 1);
        if (read_all(fd, stored, size, *offset + HEADER_BYTES) < size)
            result = READ_CUT;
        else if (checksum(header, stored, size) != bytes_get_little(header + CHECK_AT, 4))
            result = READ_DAMAGED;
        else if (depth == READ_WHOLE)
            result = unpack(stored, size, chunk, decompressor);
        free(stored);
    }
    *offset += result == READ_FINE ? HEADER_BYTES + size : 0;
    return result;
}
