/* The framing of a Go execution trace. After its header come generations of about a second, each
 * complete in itself: batches of events for each thread, the strings and stacks that they refer to,
 * and the clock's frequency. The tables come last, so a generation is read whole before its use. */
#pragma once

#include "engine/import/id_map.h"
#include "engine/import/reporter.h"

/* The format's event types, by their numbers. */
typedef enum {
    GO_BATCH = 1,
    GO_STACKS,
    GO_STACK,
    GO_STRINGS,
    GO_STRING,
    GO_CPU_SAMPLES,
    GO_CPU_SAMPLE,
    GO_FREQUENCY,
    GO_PROCS_CHANGE,
    GO_PROC_START,
    GO_PROC_STOP,
    GO_PROC_STEAL,
    GO_PROC_STATUS,
    GO_CREATE,
    GO_CREATE_SYSCALL,
    GO_START,
    GO_DESTROY,
    GO_DESTROY_SYSCALL,
    GO_STOP,
    GO_BLOCK,
    GO_UNBLOCK,
    GO_SYSCALL_BEGIN,
    GO_SYSCALL_END,
    GO_SYSCALL_END_BLOCKED,
    GO_STATUS,
    GO_PAUSE_BEGIN,
    GO_PAUSE_END,
    GO_GC_ACTIVE,
    GO_GC_BEGIN,
    GO_GC_END,
    GO_SWEEP_ACTIVE,
    GO_SWEEP_BEGIN,
    GO_SWEEP_END,
    GO_ASSIST_ACTIVE,
    GO_ASSIST_BEGIN,
    GO_ASSIST_END,
    GO_HEAP_ALLOC,
    GO_HEAP_GOAL,
    GO_LABEL,
    GO_TASK_BEGIN,
    GO_TASK_END,
    GO_REGION_BEGIN,
    GO_REGION_END,
    GO_LOG,
    GO_SWITCH, /* from Go 1.23 */
    GO_SWITCH_DESTROY,
    GO_CREATE_BLOCKED,
    GO_STATUS_STACK,
    GO_EXPERIMENTAL_BATCH,
    GO_SYNC, /* from Go 1.25 */
    GO_CLOCK_SNAPSHOT,
    GO_END_OF_GENERATION, /* from Go 1.26 */
    GO_ALLOCATIONS = 128, /* the first of nine that only GODEBUG=traceallocfree=1 writes */
} GoType;

/* Reads numbers from a stretch of bytes. Once it has run out, it gives zeros. */
typedef struct {
    const uint8_t *next, *end;
    bool overrun;
} Bytes;

static inline uint64_t bytes_number(Bytes *bytes)
{
    if (bytes->next < bytes->end && *bytes->next < 0x80) /* most are */
        return *bytes->next++;
    uint64_t number = 0;
    for (uint32_t shift = 0; shift < 64 && bytes->next < bytes->end; shift += 7) {
        const uint8_t byte = *bytes->next++;
        number |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80)
            return number;
    }
    bytes->overrun = true;
    return 0;
}

/* Some of one thread's events, in order. */
typedef struct {
    uint64_t thread, time;
    size_t start, size; /* in Generation.bytes */
} Batch;

/* Starts zeroed, but for the first two. */
typedef struct {
    Reporter *reporter;
    uint32_t version; /* 26 for Go 1.26 */
    uint8_t *bytes;
    size_t size, capacity;
    size_t framed;     /* of those bytes, how many are known to be this generation's */
    uint64_t position; /* of bytes[0] in the file */
    uint32_t count;    /* of the generations before this one */

    uint64_t number; /* 0 before its first batch */
    uint64_t frequency;
    bool has_strings; /* a table of them has come, if only an empty one */
    Batch *batches;
    size_t batch_count, batch_capacity;
    IdMap strings; /* number = where it starts; stamp = its length */
    IdMap stacks;  /* number = the string that names its outermost function */
    IdMap
        frames; /* of each stack: number = where its depth stands; stamp = its line, once `flag` */
} Generation;

void generation_feed(Generation *generation, const char *bytes, size_t size);

/* Whether the generation is now whole. If it never will be, the reporter has been told why. */
bool generation_gather(Generation *generation, bool at_end);

/* Makes room for the next. */
void generation_drop(Generation *generation);
void generation_free(Generation *generation);

/* A string of the table, with no NUL after it; empty if there is no such. */
const char *generation_string(const Generation *generation, uint64_t id, size_t *length);

/* The function that a stack's goroutine began in, as the reporter numbers it. */
int32_t generation_func(Generation *generation, uint64_t stack);

/* Has the reporter number the program's own functions now, so that tables list them ahead of the
 * runtime's, whose goroutines are the first to show in a trace. */
void generation_number_own_funcs(Generation *generation);

/* Has the reporter read the program's own files that the stacks name, if it wants them. */
void generation_find_files(Generation *generation);

/* The innermost line of a stack that is in one of those files, or 0. */
uint32_t generation_line(Generation *generation, uint64_t stack);

/* The wait reason that a string names, likewise. */
int32_t generation_reason(Generation *generation, uint64_t string);

/* Tells the reporter of damage at this place in `bytes`. Returns false. */
bool generation_refuse(const Generation *generation, size_t offset, const char *cause);
