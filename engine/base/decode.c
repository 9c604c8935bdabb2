#include "engine/base/decode.h"

#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "engine/base/fatal.h"
#include "engine/base/input.h"
#include "engine/base/memory.h"
#include "engine/base/text.h"

enum { BYTE_ORDER_MARK = 0xfeff, DOS_END_OF_FILE = 0x1a, KIBIBYTE = 1 << 10, MEBIBYTE = 1 << 20 };

char *decode_read_file(const char *path, size_t limit, size_t *size, Problem *problem)
{
    const int fd = input_open(path, problem);
    if (fd < 0)
        return NULL;
    char *bytes = memory_alloc(limit + 1, 1);
    ssize_t got = 0;
    for (*size = 0; *size <= limit && (got = read(fd, bytes + *size, limit + 1 - *size)) > 0;)
        *size += (size_t)got;
    if (got < 0)
        problem_set(problem, "cannot read it: %s", strerror(errno));
    else if (*size > limit)
        problem_set(problem, "the file is larger than the limit of %zu %s",
                    limit / (limit < MEBIBYTE ? KIBIBYTE : MEBIBYTE),
                    limit < MEBIBYTE ? "KiB" : "MiB");
    close(fd);
    if (got == 0)
        return memory_resize(bytes, *size + 1, 1);
    free(bytes);
    problem_at(problem, path, 0);
    return NULL;
}

typedef struct {
    const char *name;
    size_t unit; /* in bytes */
    const char *mark;
    size_t mark_at, mark_length;
} Encoding;

/* A file has the first of these whose mark it has. With no byte order mark, UTF-16 shows in the
 * zero half of its first character. Windows-1252 holds all of Latin-1's letters. */
static const Encoding ENCODINGS[] = {
    {"UTF-32LE", 4, "\xff\xfe\0\0", 0, 4},
    {"UTF-32BE", 4, "\0\0\xfe\xff", 0, 4},
    {"UTF-16LE", 2, "\xff\xfe", 0, 2},
    {"UTF-16BE", 2, "\xfe\xff", 0, 2},
    {"UTF-16LE", 2, "\0", 1, 1},
    {"UTF-16BE", 2, "\0", 0, 1},
    {"CP1252", 1, "", 0, 0},
};

/* Returns the bytes as UTF-8, with U+FFFD for each invalid unit. Where the unit is a byte, only
 * what is not UTF-8 already is converted, since a file that two editors have saved may hold both.
 */
static Text to_utf8(const char *bytes, size_t size)
{
    const Encoding *from = ENCODINGS;
    while (size < from->mark_at + from->mark_length ||
           memcmp(bytes + from->mark_at, from->mark, from->mark_length) != 0)
        from++;
    iconv_t converter = NULL; /* opened late: it loads a library, and most files need none */
    Text text = text_in(memory_alloc(size + 1, 3), 3 * (size + 1)); /* no byte grows past three */
    char *copy = memory_copy(bytes, size);                          /* iconv takes no const */
    for (char *in = copy, *end = copy + size; in < end;) {
        const char *next = in;
        if (from->unit == 1 && (utf8_next(&next, end) != REPLACEMENT_CHARACTER || next > in + 1)) {
            text_add_bytes(&text, in, (size_t)(next - in));
            in += next - in;
            continue;
        }
        converter = converter ? converter : iconv_open("UTF-8", from->name);
        if ((intptr_t)converter == -1)
            fatal("iconv cannot read %s; save the file as UTF-8", from->name);
        char *out = text.data + text.length;
        size_t room = text.size - 1 - text.length;
        size_t left = from->unit == 1 ? 1 : (size_t)(end - in);
        (void)iconv(converter, &in, &left, &out, &room);
        text.length = (size_t)(out - text.data);
        text_add(&text, left > 0 ? "\ufffd" : "");
        in += left < from->unit ? left : from->unit;
    }
    free(copy);
    if (converter)
        iconv_close(converter);
    return text;
}

/* Gives each line one "\n" and replaces control characters. Returns false if it cannot be text. */
static bool add_cleaned(Text *text, const char *at, const char *end)
{
    size_t controls = 0;
    while (at < end) {
        uint32_t character = utf8_next(&at, end);
        if (character == 0)
            return false;
        /* Converting a file's line ends twice leaves "\r\r\n". */
        const bool before_newline = character == '\r' && (*at == '\n' || !strncmp(at, "\r\n", 2));
        if (before_newline || character == BYTE_ORDER_MARK ||
            (character == DOS_END_OF_FILE && at == end))
            continue;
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
    const Text utf8 = to_utf8(size > 0 ? bytes : "", size);
    Text text = text_in(memory_alloc(utf8.size, 1), utf8.size);
    const bool is_text = add_cleaned(&text, utf8.data, utf8.data + utf8.length);
    const bool is_trace = strncmp(utf8.data, "go 1.", strlen("go 1.")) == 0;
    free(utf8.data);
    if (is_text)
        return memory_resize(text.data, text.length + 1, 1);
    free(text.data);
    problem_set(problem, is_trace ? "this is a Go execution trace; open it with `gmpscope watch`, "
                                    "whose --record makes a file to export"
                                  : "this is a binary file, with NUL or control bytes; save it as "
                                    "plain text");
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
