/* Ending the program when it cannot go on. */
#pragma once

#include "engine/base/limits.h"

/* Registers work to do before fatal() prints: restoring the terminal, finishing a recording.
 * The latest runs first, on whichever thread failed. Registering one twice does nothing. */
void fatal_add_cleanup(void (*cleanup)(void));

/* Runs the cleanups, prints "gmpscope: MESSAGE" and exits with status 1. Any thread may call it. */
_Noreturn void fatal(const char *format, ...) PRINTF_LIKE(1, 2);

/* An assertion that stays on in every build. */
#define REQUIRE(condition)                                                                         \
    ((condition) ? (void)0 : fatal("bug at %s:%d: expected %s", __FILE__, __LINE__, #condition))
