/* Allocation that does not return on failure: it ends the program through fatal(). */
#pragma once

#include <stddef.h>

/* Zeroed room for count items. Release it with free(). */
void *memory_alloc(size_t count, size_t size) __attribute__((returns_nonnull));

/* The same, starting on a cache line. */
void *memory_alloc_aligned(size_t size) __attribute__((returns_nonnull));

/* Like realloc; the added part is not zeroed. */
void *memory_resize(void *items, size_t count, size_t size) __attribute__((returns_nonnull));

/* Returns items with room for at least `needed`, doubling *capacity; the added part is zeroed. */
void *memory_reserve(void *items, size_t *capacity, size_t needed, size_t size);

/* Tells the system that this allocation is about to be filled, so that it may hand out huge pages:
 * faulting in small ones costs as much as the work done on them. Returns `memory`. */
void *memory_in_bulk(void *memory, size_t size) __attribute__((returns_nonnull));

/* A copy of `size` bytes with a NUL after them. */
void *memory_copy(const void *bytes, size_t size) __attribute__((returns_nonnull));

char *memory_copy_text(const char *text) __attribute__((returns_nonnull));

/* Frees a text that its owner keeps as const, to lend it. */
void memory_free_text(const char *text);

enum { CACHE_LINE = 64 };

/* Starts to fetch a cache line that this core is about to write. */
static inline void memory_prefetch_to_write(const void *address)
{
#ifdef __x86_64__ /* where the built-in would fetch it only for reading */
    __asm__("prefetchw (%0)" : : "r"(address));
#else
    __builtin_prefetch(address, 1);
#endif
}

/* Ends the program as a failed allocation does. */
_Noreturn void memory_exhausted(void);
