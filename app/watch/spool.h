/* Reads pipes on a thread of its own and keeps what comes, so that their writer does not wait for a
 * screen that is paused. One other thread makes all the calls. */
#pragma once

#include "engine/import/import.h"

typedef struct Spool Spool;

typedef struct {
    int output, errors; /* the descriptors stay the caller's; `errors` may be -1 */
    int ended;          /* once it is readable, the first silence is the end; or -1 */
    size_t room;        /* in bytes */
    bool drops;         /* when it is full; otherwise the writer must wait after all */
} SpoolOptions;

Spool *spool_start(const SpoolOptions *options);
void spool_free(Spool *spool);

/* Gives the oldest chunk, which is valid until the next call. False if there is none yet. */
bool spool_take(Spool *spool, Chunk *chunk);

/* Whether all has been taken and no more will come. *at is then when it ended, and *error the errno
 * of a read that failed, or 0. */
bool spool_is_over(Spool *spool, Nanos *at, int *error);

/* Sleeps until there is something to take, or for a moment. */
void spool_wait(Spool *spool);

/* The wall time since the start, by which chunks are stamped. */
Nanos spool_now(const Spool *spool);
