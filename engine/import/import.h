/* Reads what real Go writes, and gives it as events: an execution trace, or text that holds
 * schedtrace's samples and a patched Go's dice rolls among a program's own output.
 *
 * It reads no clock, and no file but those of `files`. Feed it whenever importer_peek has nothing,
 * until importer_is_done. Whatever the bytes, the model accepts every event, and memory is bounded
 * by one sample or one generation of a trace. One thread makes all the calls. */
#pragma once

#include <stddef.h>

#include "engine/base/problem.h"
#include "engine/event/event.h"
#include "engine/import/go_files.h"

typedef struct Importer Importer;

/* Several processes may report into one stream. They are numbered from 1 as they appear. */
enum {
    FOLLOW_NEWEST = 0,
    FOLLOW_OLDEST = -1, /* until it stops reporting */
};

typedef struct {
    const char *name; /* for the title and for messages; it is copied */
    /* We started the program: the input is text, its events take their times from the chunks, and
     * it is no mistake if it holds nothing of Go's. */
    bool launched;
    int32_t follow; /* one of the above, or a process's number */
    /* If not NULL, it has the program's own files that a trace's first generation names, by the
     * time of the first event. The caller frees it. */
    GoFiles *files;
} ImportOptions;

/* One with no bytes means that the program has written nothing for a while. */
typedef struct {
    const char *bytes;
    size_t size;
    bool on_stderr;
    Nanos at;         /* when it came, since the launch */
    uint64_t dropped; /* bytes that were lost just before it */
} Chunk;

Importer *importer_new(const ImportOptions *options);
void importer_free(Importer *importer);

void importer_feed(Importer *importer, Chunk chunk);

/* No more will come. An END follows what is left, with this ending and text, at `at` or later.
 * If the program crashed, the runtime's reason goes before that text. */
void importer_finish(Importer *importer, Ending ending, const char *why, Nanos at);

/* The next event, valid until the next call, or NULL if more must be fed or none is left. */
const Event *importer_peek(Importer *importer);
void importer_pop(Importer *importer);

/* Whether the last event has been popped. */
bool importer_is_done(Importer *importer);

/* Why it stopped early, or NULL. If some events had come, the END says so too. */
const Problem *importer_problem(const Importer *importer);

/* What has been learnt of the input so far. */
typedef struct {
    bool is_text;
    bool saw_go;       /* a trace, a sample or a roll, whole or torn */
    int32_t processes; /* that gave samples */
    bool overlapped;   /* some of them ran at once */
    int32_t followed;  /* the latest whose samples became events, or 0 */
    int32_t lasting;   /* the newest with more than one sample, or 0 */
} ImportFindings;

ImportFindings importer_findings(const Importer *importer);
