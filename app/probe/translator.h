/* What the files of the translator share. Private to them. */
#pragma once

#include "app/probe/translate.h"
#include "engine/import/id_map.h"
#include "engine/import/lines.h"
#include "engine/import/outbox.h"
#include "engine/model/model.h"

#define BLOCKER_NAME "block"

enum { PROBE_REASONS = 256, PROBE_PAUSES = 64, NOT_TAKEN = -1 };

/* A name that the probe has given, which becomes an event when it is first needed. */
typedef struct {
    char *text;
    uint32_t line;
    int32_t index;    /* in the model, if `announced` */
    uint32_t started; /* goroutines of the function so far */
    bool announced;
} Name;

typedef struct {
    uint64_t id;      /* the probe's */
    uint32_t waiters; /* Joins */
    bool used;        /* since the last search for one to forget */
} SyncEntry;

/* The channels, or the mutexes, that have an index in the model. */
typedef struct {
    IdMap indexes; /* by the probe's id */
    IdMap made_at; /* how many each `where` has named */
    SyncEntry *entries;
    size_t count, capacity, hand;
} SyncIndex;

/* One goroutine's wait for one channel or mutex. */
typedef struct {
    uint32_t next; /* of the same goroutine, or of the free ones; 0 is none */
    int32_t index;
    bool is_mutex;
} Join;

typedef struct {
    char *bytes;
    size_t start, end, capacity;
    Lines lines;
} Written;

struct Translator {
    TranslatorOptions options;
    Model *model;
    Outbox outbox;
    bool begun;
    Nanos origin; /* the program's clock at the epoch */
    Nanos now;
    char fault[MAX_TEXT];
    Record last; /* its RECORD_END, once that has come */

    Name funcs[PROBE_FUNCS], main, reasons[PROBE_REASONS], pauses[PROBE_PAUSES];

    /* Goroutines. */
    Event moving; /* a SPILL or a REFILL that is being gathered, if it has a count */
    GId moved[MOST_STOLEN];
    GId stolen[MAX_PROCS]; /* the G that each P has stolen to run */

    /* Threads. */
    IdMap threads; /* each one's index, by Go's id */
    int32_t thread_ids[MAX_THREADS];
    int32_t retired[MAX_THREADS], retired_count;
    int16_t taken[MAX_PROCS]; /* the Handoff of a P whose next M is not yet known, or NOT_TAKEN */

    /* Channels and mutexes. */
    SyncIndex chans, mutexes;
    Join *joins;
    size_t join_count, join_capacity;
    uint32_t free_join, *first_joins; /* of each Slot */
    size_t first_join_capacity;

    Written written[OUTPUT_STDERR + 1];
};

typedef void Translate(Translator *translator, const Record *record);

/* translate_goroutines.c */
Translate translate_spawn, translate_ready, translate_yield, translate_move, translate_run,
    translate_park, translate_exit, translate_signal, translate_syscall, translate_search,
    translate_ask_roll, translate_lock_thread, translate_steal;
/* translate_threads.c */
Translate translate_acquire, translate_release, translate_take, translate_leave_idle,
    translate_sleep, translate_procs, translate_collector, translate_block;
/* translate_sync.c */
Translate translate_chan, translate_mutex;
/* translate_output.c */
Translate translate_write;
/* translate_begin.c */
Translate translate_begin;

/* Gives out the START and what follows it, and the same into a fresh model. */
void translate_opening(Translator *translator, int32_t procs);

/* Keeps the first reason, and takes no more records. */
void translate_refuse(Translator *translator, const char *format, ...) PRINTF_LIKE(2, 3);

/* The index of the name in the model. */
int32_t translate_name(Translator *translator, NameKind kind, Name *name);

/* The thread's index, or NO_ID if it has never held a P; the second then creates it. */
int32_t translate_thread(const Translator *translator, int32_t id);
int32_t translate_new_thread(Translator *translator, int32_t id);

/* Gives out what must have happened for the thread to hold the P; or to hold none in its syscall.
 */
void translate_hold(Translator *translator, int32_t m, int16_t p, AcquireReason why);
void translate_lose_p(Translator *translator, int32_t m);

/* The index of the channel or mutex that a PARK names, which its G now waits for; or NO_ID. */
int32_t translate_begin_wait(Translator *translator, const Record *park);
void translate_end_wait(Translator *translator, const ModelG *g);
void translate_free_sync(Translator *translator);

void translate_flush_lines(Translator *translator);

/* An event of the record's G, P, thread and line. */
static inline Event translate_event(const Translator *translator, const Record *record,
                                    EventKind kind)
{
    return (Event){.kind = (uint8_t)kind,
                   .how = record->how,
                   .g = record->g,
                   .p = record->p,
                   .m = (int16_t)translate_thread(translator, record->m),
                   .other = NO_ID,
                   .line = go_files_line(translator->options.files, record->where)};
}
