/* Waiting on a descriptor that may be a terminal. On macOS poll() refuses devices, so this uses
 * select(). */
#pragma once

#include <sys/select.h>

#include "engine/base/nanos.h"

/* False only if a write would still block after `wall_timeout`. Safe in a signal handler. */
static inline bool descriptor_await_room(int fd, Nanos wall_timeout)
{
    fd_set writable;
    FD_ZERO(&writable);
    FD_SET(fd, &writable);
    const struct timespec timeout = {wall_timeout / SECOND, wall_timeout % SECOND};
    return pselect(fd + 1, NULL, &writable, NULL, &timeout, NULL) != 0;
}
