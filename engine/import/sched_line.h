/* One line of what GODEBUG=schedtrace prints. Its keys come and go between Go's versions, so they
 * are read by name, and unknown ones are skipped. The runtime writes a line in many pieces, and
 * anything may land between two of them: a line counts only if every piece is in its place. */
#pragma once

#include <stddef.h>

#include "engine/base/limits.h"
#include "engine/event/event.h"

typedef enum {
    LINE_OTHER, /* none of the runtime's */
    LINE_HEAD,  /* starts a sample, and without detail is all of it */
    LINE_P,
    LINE_M,
    LINE_G,
    LINE_UNFINISHED, /* a head that is sound as far as it goes: an editor may have wrapped it */
    LINE_TORN,       /* starts as one of the above */
    LINE_REST,       /* a later piece of one */
} LineKind;

/* A line's numbers. One that is missing, nil or -1 is NO_NUMBER. */
typedef enum {
    KEY_THREADS = SAMPLE_THREADS,
    KEY_GLOBAL = SAMPLE_GLOBAL,
    KEY_IDLE_PROCS = SAMPLE_IDLE_PROCS,
    KEY_SPINNING_THREADS = SAMPLE_SPINNING,
    KEY_NEED_SPINNING = SAMPLE_NEED_SPINNING,
    KEY_IDLE_THREADS = SAMPLE_IDLE_THREADS,
    KEY_PROCS,
    KEY_STATUS,
    KEY_TICK,
    KEY_QUEUE,
    KEY_P,
    KEY_M,
    KEY_SPINNING,
    KEY_STOPPING,
    KEY_QUEUES, /* these two are lists */
    KEY_TICKS,
    KEY_WORDS, /* any words, or none */
    KEY_LAST,  /* the key that closes a line of detail */
    KEY_UNUSED,
    KEY_COUNT
} Key;
#define NO_NUMBER UINT64_MAX

typedef struct {
    LineKind kind;
    size_t prefix; /* how many bytes come before the runtime's */
    uint64_t id;   /* of the P, M or G; a head's milliseconds */
    uint64_t numbers[KEY_COUNT];
    const char *reason; /* a G's, in the line, whatever its status */
    size_t reason_length;
    const char *next;  /* where a log has lost its line ends: the rest of the text; or NULL */
    const char *stray; /* in a torn line or a rest: what someone else wrote, perhaps "" */

    /* A head's. The lists are filled in as far as MAX_PROCS. */
    bool detailed, has_ticks;
    uint32_t local[MAX_PROCS], ticks[MAX_PROCS];
} SchedLine;

void sched_line_parse(SchedLine *line, const char *text);

/* Whether the text is no more than what may be left of a line that other output tore in two. */
bool sched_line_is_leftover(const char *text);

/* Steps over the digits at *cursor. False if there are none, or too many. */
bool read_digits(const char **cursor, uint64_t *number);

/* Steps over the word, if it is at *cursor. */
bool read_word(const char **cursor, const char *word);
