#include "engine/base/fatal.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

static void (*cleanups[8])(void);
static size_t cleanup_count;

void fatal_add_cleanup(void (*cleanup)(void))
{
    for (size_t i = 0; i < cleanup_count; i++)
        if (cleanups[i] == cleanup)
            return;
    REQUIRE(cleanup_count < COUNT_OF(cleanups));
    cleanups[cleanup_count++] = cleanup;
}

void fatal(const char *format, ...)
{
    static atomic_flag claimed = ATOMIC_FLAG_INIT;
    static _Thread_local bool leaving;

    /* The first thread to fail runs the cleanups and exits. If one of its cleanups fails too, it
     * comes back here and goes on with the next. */
    if (!leaving && atomic_flag_test_and_set(&claimed))
        for (;;)
            pause();
    leaving = true;
    while (cleanup_count > 0)
        cleanups[--cleanup_count]();

    va_list arguments;
    va_start(arguments, format);
    (void)fputs("gmpscope: ", stderr);
    (void)vfprintf(stderr, format, arguments);
    (void)fputc('\n', stderr);
    va_end(arguments);
    _exit(1);
}
