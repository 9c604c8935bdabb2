#include "engine/base/decode.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"
#include "engine/base/nanos.h"
#include "engine/base/text.h"

enum { BYTE_ORDER_MARK = 0xfeff, DOS_END_OF_FILE = 0x1a, MEBIBYTE = 1 << 20 };

static void refuse_size(size_t limit, Problem *problem)
{
    if (limit % MEBIBYTE == 0)
        problem_set(problem, "the file is larger than the limit of %zu MiB", limit / MEBIBYTE);
    else
        problem_set(problem, "the file is larger than the limit of %s bytes",
                    count_label(limit).text);
}

static char *read_stream(FILE *stream, size_t limit, size_t *size, Problem *problem)
{
    char *bytes = NULL;
    size_t capacity = 0;
    *size = 0;
    do {
        bytes = memory_reserve(bytes, &capacity, *size + BUFSIZ + 1, 1);
        *size += fread(bytes + *size, 1, BUFSIZ, stream);
    } while (*size <= limit && !feof(stream) && !ferror(stream));

    if (ferror(stream))
        problem_set(problem, "cannot read it: %s", strerror(errno));
    else if (*size > limit)
        refuse_size(limit, problem);
    else
        return bytes;
    free(bytes);
    return NULL;
}

char *decode_read_file(const char *path, size_t limit, size_t *size, Problem *problem)
{
    char *bytes = NULL;
    FILE *stream = fopen(path, "rb");
    if (stream) {
        bytes = read_stream(stream, limit, size, problem);
        (void)fclose(stream);
    } else {
        problem_set(problem, "cannot open it: %s", strerror(errno));
    }
    if (!bytes)
        problem_at(problem, path, 0);
    return bytes;
}

typedef struct {
    const char *cursor, *end;
    size_t width; /* of a code unit, in bytes */
    bool big_endian;
} Decoder;

static bool starts_with(const char *bytes, size_t size, const char *mark, size_t length)
{
    return size >= length && memcmp(bytes, mark, length) == 0;
}

static Decoder decoder_for(const char *bytes, size_t size)
{
    Decoder decoder = {.cursor = bytes, .end = bytes + size, .width = 1};
    if (starts_with(bytes, size, "\xff\xfe\0\0", 4) || starts_with(bytes, size, "\0\0\xfe\xff", 4))
        decoder.width = 4;
    else if (starts_with(bytes, size, "\xff\xfe", 2) || starts_with(bytes, size, "\xfe\xff", 2))
        decoder.width = 2;
    if (decoder.width > 1) {
        decoder.big_endian = bytes[0] != '\xff';
        return decoder;
    }

    /* With no mark, UTF-16 gives itself away by the zero half of each ASCII character. */
    size_t zeros[2] = {0, 0};
    for (size_t i = 0; i < size; i++)
        zeros[i % 2] += bytes[i] == '\0';
    decoder.big_endian = zeros[0] > zeros[1];
    const size_t high = decoder.big_endian ? 0 : 1;
    if (zeros[high] > size / 16 && zeros[high] > 8 * zeros[1 - high])
        decoder.width = 2;
    return decoder;
}

static uint32_t next_unit(Decoder *decoder)
{
    if ((size_t)(decoder->end - decoder->cursor) < decoder->width) {
        decoder->cursor = decoder->end;
        return REPLACEMENT_CHARACTER;
    }
    uint32_t unit = 0;
    for (size_t i = 0; i < decoder->width; i++) {
        const size_t byte = decoder->big_endian ? i : decoder->width - 1 - i;
        unit = unit << 8 | (uint8_t)decoder->cursor[byte];
    }
    decoder->cursor += decoder->width;
    return unit;
}

static uint32_t next_wide(Decoder *decoder)
{
    const uint32_t unit = next_unit(decoder);
    if (unit < 0xd800 || (unit > 0xdfff && unit <= 0x10ffff))
        return unit;
    Decoder ahead = *decoder;
    const uint32_t low = next_unit(&ahead);
    if (unit > 0xdbff || low < 0xdc00 || low > 0xdfff)
        return REPLACEMENT_CHARACTER;
    *decoder = ahead;
    return 0x10000 + ((unit - 0xd800) << 10) + (low - 0xdc00);
}

/* A byte that starts no UTF-8 character is Windows-1252, which holds all of Latin-1's letters.
 * Deciding byte by byte also reads a file that two editors have had a go at. */
static uint32_t next_narrow(Decoder *decoder)
{
    static const uint16_t windows[32] = {
        0x20ac, 0x81,   0x201a, 0x0192, 0x201e, 0x2026, 0x2020, 0x2021, 0x02c6, 0x2030, 0x0160,
        0x2039, 0x0152, 0x8d,   0x017d, 0x8f,   0x90,   0x2018, 0x2019, 0x201c, 0x201d, 0x2022,
        0x2013, 0x2014, 0x02dc, 0x2122, 0x0161, 0x203a, 0x0153, 0x9d,   0x017e, 0x0178};
    const char *start = decoder->cursor;
    const uint32_t character = utf8_next(&decoder->cursor, decoder->end);
    if (character != REPLACEMENT_CHARACTER || decoder->cursor - start > 1)
        return character;
    const uint8_t byte = (uint8_t)*start;
    return byte >= 0x80 && byte < 0xa0 ? windows[byte - 0x80] : byte;
}

static uint32_t next_character(Decoder *decoder)
{
    return decoder->width == 1 ? next_narrow(decoder) : next_wide(decoder);
}

/* After a CR: steps over the LF of "\r\n", or of the "\r\r\n" that converting twice leaves. */
static void finish_line_end(Decoder *decoder)
{
    Decoder ahead = *decoder;
    uint32_t character = '\r';
    for (size_t i = 0; i < 2 && character == '\r' && ahead.cursor < ahead.end; i++)
        character = next_character(&ahead);
    if (character == '\n')
        *decoder = ahead;
}

/* Returns false if what it meets cannot be text. */
static bool convert(Decoder decoder, Text *text)
{
    size_t controls = 0;
    while (decoder.cursor < decoder.end) {
        uint32_t character = next_character(&decoder);
        if (character == 0)
            return false;
        if (character == BYTE_ORDER_MARK ||
            (character == DOS_END_OF_FILE && decoder.cursor == decoder.end))
            continue;
        if (character == '\r')
            finish_line_end(&decoder);
        if (character == '\r' || character == 0x85 || character == 0x2028 || character == 0x2029) {
            character = '\n';
        } else if (character == '\f' || character == '\v') {
            character = ' ';
        } else if (character != '\n' && character != '\t' && character_is_control(character)) {
            controls += character != '\033' && character != '\a';
            character = REPLACEMENT_CHARACTER;
        }
        text_add_character(text, character);
    }
    return controls < 16 || controls < text->length / 32;
}

char *decode_text(const char *file, const char *bytes, size_t size, Problem *problem)
{
    /* No byte grows to more than three. */
    char *buffer = memory_alloc(size + 1, 3);
    Text text = text_in(buffer, 3 * (size + 1));
    if (size == 0 || convert(decoder_for(bytes, size), &text))
        return memory_resize(buffer, text.length + 1, 1);
    free(buffer);
    static const char go_trace[] = "go 1.";
    if (size > strlen(go_trace) && memcmp(bytes, go_trace, strlen(go_trace)) == 0)
        problem_set(problem, "this is a Go execution trace; open it with `gmpscope watch`, whose "
                             "--record makes a file to export");
    else
        problem_set(problem,
                    "this is a binary file, with NUL or control bytes; save it as plain text");
    problem_at(problem, file, 0);
    return NULL;
}

uint32_t decode_plain(uint32_t character)
{
    static const struct {
        uint16_t first, last;
        uint8_t plain;
    } ranges[] = {
        {'\t', '\t', ' '},     {0xa0, 0xa0, ' '},     {0xad, 0xad, 0},        {0x2000, 0x200a, ' '},
        {0x200b, 0x200f, 0},   {0x2010, 0x2015, '-'}, {0x2018, 0x201b, '\''}, {0x201c, 0x201f, '"'},
        {0x202f, 0x202f, ' '}, {0x205f, 0x205f, ' '}, {0x2060, 0x2060, 0},    {0x2212, 0x2212, '-'},
        {0x3000, 0x3000, ' '}, {0xfeff, 0xfeff, 0},
    };
    for (size_t i = 0; i < COUNT_OF(ranges) && character >= ranges[i].first; i++)
        if (character <= ranges[i].last)
            return ranges[i].plain;
    return character;
}
