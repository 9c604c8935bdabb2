/* Everything has a bound. Past one of these comes a refusal that names it. */
#pragma once

enum {
    MAX_PROCS = 256,
    MAX_THREADS = 10000,        /* as in Go */
    MAX_GOROUTINES = 10000000,  /* alive at once */
    MAX_SYNC_OBJECTS = 1 << 17, /* channels, and mutexes: more than a scenario can declare */
    MAX_CASES = 64,             /* of one select */
    MAX_SCENARIO_BYTES = 1 << 20,
    MAX_NESTING = 32,
    MAX_RING = 65536,
    MAX_TEXT = 1024, /* bytes of a command, a caption or a printed line, with the final NUL */
    MAX_NAME = 64,   /* bytes of a name in a scenario, with the final NUL */
    MAX_PARTS = 64,
    DIE_FACES = 20,
};

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define ALWAYS_INLINE inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline))
#define PRINTF_LIKE(text, first) __attribute__((format(printf, text, first)))
