/* Numbers as a recording stores them. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { LONGEST_NUMBER = 10 };

/* Bytes that are being read, and need not be trusted. */
typedef struct {
    const uint8_t *next, *end;
    bool failed; /* it met bytes that no writer makes */
} ByteReader;

/* The next `size` bytes, or a failed ByteReader if there are fewer. */
static inline ByteReader bytes_take(ByteReader *in, uint64_t size)
{
    const uint8_t *start = in->next;
    in->failed |= size > (uint64_t)(in->end - start);
    in->next = in->failed ? in->end : start + size;
    return (ByteReader){in->failed ? in->end : start, in->next, in->failed};
}

/* LEB128. */
static inline uint8_t *bytes_put_number(uint8_t *out, uint64_t number)
{
    for (; number > 0x7f; number >>= 7)
        *out++ = (uint8_t)(number | 0x80);
    *out++ = (uint8_t)number;
    return out;
}

static inline uint64_t bytes_take_number(ByteReader *in)
{
    uint64_t number = 0;
    for (uint32_t shift = 0; shift < 64 && in->next < in->end; shift += 7) {
        const uint8_t byte = *in->next++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
    in->failed = true;
    return 0;
}

/* Differences wrap round, and those near 0 on either side become small numbers. */
static inline uint64_t zigzag(uint64_t difference)
{
    return difference << 1 ^ (0 - (difference >> 63));
}

static inline uint64_t unzigzag(uint64_t number)
{
    return number >> 1 ^ (0 - (number & 1));
}

static inline void bytes_put_little(uint8_t *out, uint64_t number, size_t size)
{
    for (size_t i = 0; i < size; i++)
        out[i] = (uint8_t)(number >> 8 * i);
}

static inline uint64_t bytes_get_little(const uint8_t *in, size_t size)
{
    uint64_t number = 0;
    for (size_t i = 0; i < size; i++)
        number |= (uint64_t)in[i] << 8 * i;
    return number;
}
