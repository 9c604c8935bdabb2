#include "engine/record/recorder.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "engine/base/fatal.h"
#include "engine/base/memory.h"
#include "engine/base/thread.h"
#include "engine/record/codec.h"
#include "engine/record/keyframe.h"

enum { MOST_QUEUED_BYTES = 2 * MAX_CHUNK_BYTES, DISK_TOO_SLOW = -1, EXIT_WAIT_MILLISECONDS = 3000 };
enum { RESERVE_BYTES = 33 << 20 }; /* above 32 MiB, glibc gives a freed block back to the system */
static const Nanos FLUSH_PERIOD = 250 * MILLISECOND;

typedef struct QueuedChunk {
    struct QueuedChunk *next;
    TapeChunk chunk;
    bool optional;
    uint8_t bytes[];
} QueuedChunk;

struct Recorder {
    RecorderOptions options;
    char *path, *written_path; /* they differ while an old file waits to be replaced */
    bool regular;
    int fd;
    pthread_t thread;
    ZSTD_CCtx *compressor;
    atomic_int error; /* an errno, or DISK_TOO_SLOW */
    atomic_bool closing, finished;
    void *_Atomic reserve; /* never touched; freed when memory runs out, to finish the file with */

    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    Encoder events, presentation;
    uint64_t position, events_start;
    QueuedChunk *first, **last;
    size_t queued_bytes;
};

/* fatal()'s cleanups take no argument. `save` opens a second recorder for a moment, which this does
 * not follow. */
static Recorder *_Atomic first_open;

static void fail(Recorder *recorder, int error)
{
    int none = 0;
    atomic_compare_exchange_strong(&recorder->error, &none, error);
}

static void free_reserve(Recorder *recorder)
{
    free(atomic_exchange(&recorder->reserve, NULL));
}

/* With the lock held, where fatal() must not be called: it would wait for the writer in vain. */
static void enqueue(Recorder *recorder, const TapeChunk *chunk)
{
    /* Without a keyframe seeking is only slower, if the file has the events before it. */
    const bool optional = chunk->type == CHUNK_KEYFRAME && chunk->at.position <= recorder->position;
    QueuedChunk *queued = malloc(sizeof *queued + chunk->size);
    if (!queued && optional)
        return;
    if (!queued) {
        free_reserve(recorder);
        queued = malloc(sizeof *queued + chunk->size);
    }
    if (!queued) {
        fail(recorder, ENOMEM);
        return;
    }
    *queued = (QueuedChunk){.chunk = *chunk, .optional = optional};
    queued->chunk.bytes = memcpy(queued->bytes, chunk->bytes, chunk->size);
    *recorder->last = queued;
    recorder->last = &queued->next;
    recorder->queued_bytes += chunk->size;
    pthread_cond_broadcast(&recorder->changed);
}

/* The events go first, so that the presentation in a cut file names no position that it lacks. */
static void flush_tracks(Recorder *recorder)
{
    Encoder *events = &recorder->events;
    Encoder *presentation = &recorder->presentation;
    if (events->size > 0)
        enqueue(recorder,
                &(TapeChunk){
                    CHUNK_EVENTS, {recorder->events_start, 0}, events->bytes, events->size, NULL});
    if (presentation->size > 0)
        enqueue(recorder, &(TapeChunk){.type = CHUNK_PRESENTATION,
                                       .bytes = presentation->bytes,
                                       .size = presentation->size});
    encoder_reset(events);
    encoder_reset(presentation);
    recorder->events_start = recorder->position;
}

static void await_room(Recorder *recorder)
{
    while (recorder->queued_bytes > MOST_QUEUED_BYTES && recorder->error == 0) {
        if (recorder->options.patient)
            pthread_cond_wait(&recorder->changed, &recorder->lock);
        else
            fail(recorder, DISK_TOO_SLOW);
    }
}

void recorder_add(Recorder *recorder, const Event *entry)
{
    if (recorder->error != 0)
        return;
    if (!recorder->reserve) /* going on would use up what finishing the file needs */
        memory_exhausted();
    pthread_mutex_lock(&recorder->lock);
    Encoder *track = entry->kind == ENTRY_SCREEN ? &recorder->presentation : &recorder->events;
    if (track->size >= CHUNK_FULL_BYTES || entry->kind == ENTRY_FORK) {
        flush_tracks(recorder);
        await_room(recorder);
    }
    encoder_add(track, entry);
    recorder->position += entry->kind != ENTRY_SCREEN;
    pthread_mutex_unlock(&recorder->lock);
}

void recorder_put(Recorder *recorder, const TapeChunk *chunk)
{
    pthread_mutex_lock(&recorder->lock);
    await_room(recorder);
    if (recorder->error == 0) {
        flush_tracks(recorder);
        enqueue(recorder, chunk);
    }
    pthread_mutex_unlock(&recorder->lock);
}

size_t recorder_put_keyframe(Recorder *recorder, Spot at, const Model *model,
                             const ActiveCues *cues)
{
    TapeChunk chunk = {.type = CHUNK_KEYFRAME, .at = at};
    chunk.bytes = keyframe_write(model, cues, &chunk.size);
    if (chunk.size <= MAX_CHUNK_BYTES)
        recorder_put(recorder, &chunk);
    free(chunk.bytes);
    return chunk.size;
}

static void wait_a_period(Recorder *recorder)
{
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    const Nanos nanoseconds = until.tv_nsec + FLUSH_PERIOD;
    until = (struct timespec){until.tv_sec + nanoseconds / SECOND, nanoseconds % SECOND};
    pthread_cond_timedwait(&recorder->changed, &recorder->lock, &until);
}

static void write_chunk(Recorder *recorder, const TapeChunk *chunk, bool optional)
{
    int error = chunk_write(recorder->fd, chunk, recorder->compressor);
    if (error == ENOMEM && optional)
        return;
    if (error == ENOMEM) {
        free_reserve(recorder);
        error = chunk_write(recorder->fd, chunk, recorder->compressor);
    }
    fail(recorder, error);
}

static void finish_file(Recorder *recorder)
{
    if (recorder->error == 0)
        write_chunk(recorder, &(TapeChunk){.type = CHUNK_END}, false);
    if (recorder->regular && fsync(recorder->fd) != 0 && errno != EINVAL)
        fail(recorder, errno);
    if (close(recorder->fd) != 0)
        fail(recorder, errno);
    if (recorder->error == 0 && strcmp(recorder->path, recorder->written_path) != 0 &&
        rename(recorder->written_path, recorder->path) != 0)
        fail(recorder, errno);
}

static void *write_queue(void *argument)
{
    Recorder *recorder = argument;
    fail(recorder, chunk_write_file_header(recorder->fd));
    Nanos flushed_at = nanos_wall();
    pthread_mutex_lock(&recorder->lock);
    for (bool last = false; !last || recorder->first;) {
        if (!recorder->first && !recorder->closing)
            wait_a_period(recorder);
        if (!last && (recorder->closing || nanos_wall() - flushed_at >= FLUSH_PERIOD * 3 / 4)) {
            last = recorder->closing;
            flush_tracks(recorder);
            flushed_at = nanos_wall();
        }
        QueuedChunk *queued = recorder->first;
        if (!queued)
            continue;
        recorder->first = queued->next;
        recorder->last = recorder->first ? recorder->last : &recorder->first;
        pthread_mutex_unlock(&recorder->lock);
        if (recorder->error == 0)
            write_chunk(recorder, &queued->chunk, queued->optional);
        pthread_mutex_lock(&recorder->lock);
        recorder->queued_bytes -= queued->chunk.size;
        pthread_cond_broadcast(&recorder->changed);
        free(queued);
    }
    pthread_mutex_unlock(&recorder->lock);
    finish_file(recorder);
    recorder->finished = true;
    return NULL;
}

/* It takes no lock, since the thread that failed may hold it. */
static void finish_before_exit(void)
{
    Recorder *recorder = first_open;
    if (!recorder)
        return;
    recorder->closing = true;
    for (int32_t waited = 0; waited < EXIT_WAIT_MILLISECONDS && !recorder->finished; waited++)
        nanosleep(&(struct timespec){.tv_nsec = MILLISECOND}, NULL);
}

static bool create_file(Recorder *recorder, Problem *problem)
{
    struct stat old;
    const bool exists = stat(recorder->path, &old) == 0;
    recorder->regular = !exists || !S_ISCHR(old.st_mode);
    if (exists && S_ISDIR(old.st_mode))
        return problem_set(problem, "this is a folder; name a file in it");
    if (exists && recorder->regular && !S_ISREG(old.st_mode))
        return problem_set(problem, "a recording must go to an ordinary file");
    const bool beside = exists && recorder->regular && recorder->options.replace;
    const size_t size = strlen(recorder->path) + sizeof ".part";
    recorder->written_path = memory_alloc(size, 1);
    (void)snprintf(recorder->written_path, size, "%s%s", recorder->path, beside ? ".part" : "");
    recorder->fd =
        open(recorder->written_path,
             O_WRONLY | O_CLOEXEC | O_NOCTTY | (recorder->regular ? O_CREAT | O_EXCL : 0), 0666);
    if (recorder->fd >= 0)
        return true;
    if (errno != EEXIST)
        return problem_set(problem, "cannot write it: %s", strerror(errno));
    if (beside)
        return problem_set(problem, "%s holds an unfinished recording; rename or remove it",
                           recorder->written_path);
    return problem_set(problem, "this file exists already; choose another name");
}

/* The thread blocks signals, so a file that grows past its limit gives EFBIG and not SIGXFSZ. */
static bool start_thread(Recorder *recorder)
{
    return thread_launch(&recorder->thread, write_queue, recorder);
}

static void destroy(Recorder *recorder)
{
    pthread_mutex_destroy(&recorder->lock);
    pthread_cond_destroy(&recorder->changed);
    ZSTD_freeCCtx(recorder->compressor);
    free_reserve(recorder);
    free(recorder->events.bytes);
    free(recorder->presentation.bytes);
    free(recorder->path);
    free(recorder->written_path);
    free(recorder);
}

Recorder *recorder_open(const char *path, RecorderOptions options, Problem *problem)
{
    Recorder *recorder = memory_alloc(1, sizeof *recorder);
    recorder->options = options;
    recorder->path = memory_copy_text(path);
    recorder->last = &recorder->first;
    recorder->events.bytes =
        memory_reserve(NULL, &recorder->events.capacity, 2 * CHUNK_FULL_BYTES, 1);
    recorder->presentation.bytes =
        memory_reserve(NULL, &recorder->presentation.capacity, 2 * CHUNK_FULL_BYTES, 1);
    recorder->reserve = memory_resize(NULL, RESERVE_BYTES, 1);
    recorder->compressor = ZSTD_createCCtx();
    pthread_mutex_init(&recorder->lock, NULL);
    pthread_cond_init(&recorder->changed, NULL);
    if (!create_file(recorder, problem)) {
        problem_at(problem, path, 0);
        destroy(recorder);
        return NULL;
    }
    if (!recorder->compressor || !start_thread(recorder))
        fatal("the system refused a thread for the recording; raise its limits (ulimit -u, -v)");
    Recorder *none = NULL;
    atomic_compare_exchange_strong(&first_open, &none, recorder);
    fatal_add_cleanup(finish_before_exit);
    return recorder;
}

bool recorder_check(Recorder *recorder, Problem *problem)
{
    const int error = recorder->error;
    if (error == 0)
        return true;
    problem_set(problem, "the recording stopped early: %s",
                error == DISK_TOO_SLOW ? "the disk could not keep up" : strerror(error));
    return problem_at(problem, recorder->written_path, 0);
}

static void stop_thread(Recorder *recorder)
{
    pthread_mutex_lock(&recorder->lock);
    recorder->closing = true;
    pthread_cond_broadcast(&recorder->changed);
    pthread_mutex_unlock(&recorder->lock);
    pthread_join(recorder->thread, NULL);
    Recorder *expected = recorder;
    atomic_compare_exchange_strong(&first_open, &expected, NULL);
}

bool recorder_close(Recorder *recorder, Problem *problem)
{
    stop_thread(recorder);
    const bool whole = recorder_check(recorder, problem);
    if (!whole && recorder->options.only_whole && recorder->regular) {
        unlink(recorder->written_path);
        problem_set(problem, "cannot write it: %s", strerror(recorder->error));
        problem_at(problem, recorder->path, 0);
    }
    destroy(recorder);
    return whole;
}

void recorder_abandon(Recorder *recorder)
{
    fail(recorder, ECANCELED);
    stop_thread(recorder);
    if (recorder->regular)
        unlink(recorder->written_path);
    destroy(recorder);
}
