#include "app/watch/spool.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "engine/base/fatal.h"
#include "engine/base/memory.h"
#include "engine/base/thread.h"

enum { READ_SIZE = 64 << 10, SILENCE_MS = 20 };

/* The runtime writes a few bytes at a time. After a short read, a pause lets them gather. */
static const struct timespec PAUSE = {0, MILLISECOND};

typedef struct QueuedChunk {
    struct QueuedChunk *next;
    Chunk chunk;
    char bytes[];
} QueuedChunk;

struct Spool {
    SpoolOptions options;
    Nanos started;
    pthread_t thread;
    QueuedChunk *taken; /* the caller's */
    uint64_t dropped;   /* the reader's: since the last chunk */

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    QueuedChunk *first, *last;
    size_t size;
    bool quitting, over;
    Nanos over_at;
    int error;
};

Nanos spool_now(const Spool *spool)
{
    return nanos_wall() - spool->started;
}

/* After a drop it lets half the room clear, so that there are few gaps and not many. */
static bool has_room(const Spool *spool)
{
    return spool->size <= spool->options.room / (spool->dropped > 0 ? 2 : 1);
}

/* The caller holds the lock. */
static void append(Spool *spool, const char *bytes, size_t size, bool on_stderr)
{
    QueuedChunk *queued = memory_alloc(1, sizeof *queued + size);
    memcpy(queued->bytes, bytes, size);
    queued->chunk = (Chunk){queued->bytes, size, on_stderr, spool_now(spool), spool->dropped};
    spool->dropped = 0;
    *(spool->last ? &spool->last->next : &spool->first) = queued;
    spool->last = queued;
    spool->size += sizeof *queued + size;
    pthread_cond_broadcast(&spool->changed);
}

static void store(Spool *spool, const char *bytes, size_t size, bool on_stderr)
{
    pthread_mutex_lock(&spool->lock);
    while (!has_room(spool) && !spool->options.drops && !spool->quitting)
        pthread_cond_wait(&spool->changed, &spool->lock);
    if (has_room(spool))
        append(spool, bytes, size, on_stderr);
    else
        spool->dropped += size;
    pthread_mutex_unlock(&spool->lock);
}

static bool is_quitting(Spool *spool)
{
    pthread_mutex_lock(&spool->lock);
    const bool quitting = spool->quitting;
    pthread_mutex_unlock(&spool->lock);
    return quitting;
}

/* Returns how much it read. A pipe that has ended leaves the poll. */
static size_t read_pipe(Spool *spool, struct pollfd *pipe, int *error)
{
    char bytes[READ_SIZE];
    if (pipe->revents == 0)
        return 0;
    const ssize_t size = read(pipe->fd, bytes, sizeof bytes);
    if (size > 0) {
        store(spool, bytes, (size_t)size, pipe->fd == spool->options.errors);
    } else if (size == 0 || (errno != EINTR && errno != EAGAIN)) {
        *error = size == 0 ? *error : errno;
        pipe->fd = -1;
    }
    return size > 0 ? (size_t)size : 0;
}

static void *read_pipes(void *argument)
{
    enum { SHORT_READ = 1024 };
    Spool *spool = argument;
    const SpoolOptions *options = &spool->options;
    struct pollfd pipes[] = {
        {options->output, POLLIN, 0}, {options->errors, POLLIN, 0}, {options->ended, POLLIN, 0}};
    int error = 0;
    bool had_data = false;
    while ((pipes[0].fd >= 0 || pipes[1].fd >= 0 || pipes[2].fd >= 0) && !is_quitting(spool)) {
        if (poll(pipes, COUNT_OF(pipes), SILENCE_MS) <= 0) {
            if (options->ended >= 0 && pipes[2].fd < 0)
                break;
            if (had_data)
                store(spool, "", 0, false);
            had_data = false;
            continue;
        }
        size_t size = read_pipe(spool, &pipes[0], &error);
        size += read_pipe(spool, &pipes[1], &error);
        pipes[2].fd = pipes[2].revents ? -1 : pipes[2].fd;
        had_data = true;
        if (size > 0 && size < SHORT_READ)
            nanosleep(&PAUSE, NULL);
    }
    pthread_mutex_lock(&spool->lock);
    if (spool->dropped > 0)
        append(spool, "", 0, false);
    spool->over = true;
    spool->over_at = spool_now(spool);
    spool->error = error;
    pthread_cond_broadcast(&spool->changed);
    pthread_mutex_unlock(&spool->lock);
    return NULL;
}

Spool *spool_start(const SpoolOptions *options)
{
    Spool *spool = memory_alloc(1, sizeof *spool);
    spool->options = *options;
    spool->started = nanos_wall();
    pthread_mutex_init(&spool->lock, NULL);
    pthread_cond_init(&spool->changed, NULL);
    if (!thread_launch(&spool->thread, read_pipes, spool))
        fatal("the system refused a thread; raise its limits (ulimit -u, ulimit -v)");
    return spool;
}

void spool_free(Spool *spool)
{
    pthread_mutex_lock(&spool->lock);
    spool->quitting = true;
    pthread_cond_broadcast(&spool->changed);
    pthread_mutex_unlock(&spool->lock);
    pthread_join(spool->thread, NULL);
    for (Chunk chunk; spool_take(spool, &chunk);) {
    }
    pthread_cond_destroy(&spool->changed);
    pthread_mutex_destroy(&spool->lock);
    free(spool);
}

bool spool_take(Spool *spool, Chunk *chunk)
{
    free(spool->taken);
    pthread_mutex_lock(&spool->lock);
    QueuedChunk *queued = spool->taken = spool->first;
    if (queued) {
        *chunk = queued->chunk;
        spool->first = queued->next;
        spool->last = spool->first ? spool->last : NULL;
        spool->size -= sizeof *queued + chunk->size;
        pthread_cond_broadcast(&spool->changed);
    }
    pthread_mutex_unlock(&spool->lock);
    return queued != NULL;
}

bool spool_is_over(Spool *spool, Nanos *at, int *error)
{
    pthread_mutex_lock(&spool->lock);
    const bool over = spool->over && !spool->first;
    *at = spool->over_at;
    *error = spool->error;
    pthread_mutex_unlock(&spool->lock);
    return over;
}

void spool_wait(Spool *spool)
{
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    const Nanos nanos = until.tv_nsec + SILENCE_MS * MILLISECOND;
    until = (struct timespec){until.tv_sec + nanos / SECOND, nanos % SECOND};
    pthread_mutex_lock(&spool->lock);
    if (!spool->first && !spool->over)
        pthread_cond_timedwait(&spool->changed, &spool->lock, &until);
    pthread_mutex_unlock(&spool->lock);
}
