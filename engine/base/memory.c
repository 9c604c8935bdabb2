#include "engine/base/memory.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "engine/base/fatal.h"

void memory_exhausted(void)
{
    fatal("out of memory; try fewer goroutines, or raise the limit (ulimit -v)");
}

static void *checked(void *memory)
{
    if (!memory)
        memory_exhausted();
    return memory;
}

void *memory_alloc(size_t count, size_t size)
{
    return checked(calloc(count ? count : 1, size ? size : 1));
}

void *memory_alloc_aligned(size_t size)
{
    const size_t whole = (size / CACHE_LINE + 1) * CACHE_LINE;
    return memset(checked(aligned_alloc(CACHE_LINE, whole)), 0, whole);
}

void *memory_resize(void *items, size_t count, size_t size)
{
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes))
        return checked(NULL);
    return checked(realloc(items, bytes ? bytes : 1));
}

void *memory_reserve(void *items, size_t *capacity, size_t needed, size_t size)
{
    if (needed <= *capacity)
        return items;
    const size_t grown = needed > 2 * *capacity ? needed : 2 * *capacity;
    uint8_t *bytes = memory_resize(items, grown, size);
    memset(bytes + *capacity * size, 0, (grown - *capacity) * size);
    *capacity = grown;
    return bytes;
}

void *memory_in_bulk(void *memory, size_t size)
{
#ifdef MADV_HUGEPAGE
    enum { SMALLEST = 4 << 20 };
    /* From the start of its first page, or the mapping would split and realloc have to copy it. */
    const size_t lead = (uintptr_t)memory % (size_t)sysconf(_SC_PAGESIZE);
    if (size >= SMALLEST)
        (void)madvise((uint8_t *)memory - lead, lead + size, MADV_HUGEPAGE);
#else
    (void)size;
#endif
    return memory;
}

void *memory_copy(const void *bytes, size_t size)
{
    char *copy = checked(malloc(size + 1));
    if (size > 0)
        memcpy(copy, bytes, size);
    copy[size] = '\0';
    return copy;
}

char *memory_copy_text(const char *text)
{
    return memory_copy(text, strlen(text));
}

void memory_free_text(const char *text)
{
    const union {
        const char *lent;
        char *owned;
    } pointer = {text};
    free(pointer.owned);
}
