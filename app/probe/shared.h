/* The memory that we share with a program that has the probe in it. go/runtime/shared.go has the
 * same layout. The program can write anything there, so nothing that is read from it is trusted. */
#pragma once

#include <stdatomic.h>
#include <stddef.h>

#include "engine/base/limits.h"
#include "engine/event/event.h"
#include "engine/import/go_files.h"

#define PROBE_MAGIC UINT64_C(0x65626f7270706d67)

enum {
    PROBE_DESCRIPTOR = 198,
    RING_RECORDS = 1 << 18,
    RING_SLACK = 1 << 14, /* more than the program writes before it next looks at `limit` */
    LONGEST_PAYLOAD = 4096,
    MOST_STOLEN = 257,
    PROBE_FUNCS = (1 << 13) + 1, /* the last stands for all that did not fit */
};

/* `m` is Go's id of the thread that wrote it, and `t` the program's clock. A queue is entered just
 * after its record, and left with none, so a G that is between two places counts as in the first.

 *
 * A thread's lock follows its coroutines: a RUN's value is nonzero if its thread is locked, and a
 PARK's
 * or an EXIT's b if its G does not keep the lock. */
typedef enum {
    RECORD_TEXT,     /* how = TextKind; a = its index; b = the bytes that follow; where */
    RECORD_HELLO,    /* value = the size of Shared */
    RECORD_BEGIN,    /* the first of the user's code is about to run */
    RECORD_END,      /* how = ProgramEnd; g, where */
    RECORD_SPAWN,    /* g enters how = Queue of p, or NO_QUEUE; a = its function; value = parent */
    RECORD_READY,    /* likewise; a = Waker; b = the waking G; value = the channel */
    RECORD_YIELD,    /* likewise; a = 0, or 1 + its Preemption; where */
    RECORD_MOVE,     /* likewise, from another queue; a = SpillReason; b = SpillEnd */
    RECORD_RUN,      /* g, p; how = From, if it waited; a = the tick; b = how many p has queued */
    RECORD_PARK,     /* how = WaitReason; a = Go's; value = the time, channel or mutex; where */
    RECORD_EXIT,     /* g, p */
    RECORD_SIGNAL,   /* p; how = Preemption; value = the age of the slice */
    RECORD_SYSCALL,  /* g, p, where */
    RECORD_WRITE,    /* g has written `value` bytes to how = OutputStream; where */
    RECORD_SEARCH,   /* p */
    RECORD_ASK_ROLL, /* p; a = the victim; b = the faces wanted. The program halts. */
    RECORD_FAILED_ROLL, /* p; a = the victim; value = the pass << 32 | roll_pack's number */
    RECORD_STEAL,   /* likewise, or with no roll; how = Loot; g = how many it had; b ids follow */
    RECORD_ACQUIRE, /* p; how = AcquireReason */
    RECORD_RELEASE, /* p; how = Release */
    RECORD_TAKE,    /* p is taken from a thread in a syscall; how = Handoff */
    RECORD_LEAVE_IDLE, /* p, which was handed off, goes idle */
    RECORD_SLEEP,      /* how = Sleep; value = until when */
    RECORD_SYSMON,     /* value = its sleep */
    RECORD_PROCS,      /* a = GOMAXPROCS */
    RECORD_COLLECTOR,  /* how = GcStep, or WORLD_HAS_STOPPED; a = what a pause is for */
    RECORD_CHAN,   /* how = ChanOp; value = where it was made << 32 | a serial; a of b are full */
    RECORD_MUTEX,  /* how = MutexOp; value = its address; a = whether it starves; where */
    RECORD_BLOCK,  /* thread a is blocked until `value`, or if `how` is 0 let go */
    RECORD_ANSWER, /* how = OrderAnswer; g = the first G of a burst */
    RECORD_LOCK_THREAD, /* g, p, where; how = ThreadLock */
    RECORD_KIND_COUNT
} RecordKind;

typedef enum { TEXT_FILE, TEXT_FUNC, TEXT_REASON, TEXT_PAUSE } TextKind;
typedef enum { PROGRAM_RETURNS, PROGRAM_EXITS, PROGRAM_PANICS, PROGRAM_DEADLOCKS } ProgramEnd;
typedef enum {
    ORDER_NONE,
    ORDER_TASKS,
    ORDER_HOGS,
    ORDER_PROCS,
    ORDER_COLLECT,
    ORDER_BLOCK,
    ORDER_UNBLOCK
} OrderKind;
typedef enum { ORDER_DONE, ORDER_NO_SAFE_POINT, ORDER_IS_LOCKED, ORDER_TOO_MANY } OrderAnswer;
enum { NO_QUEUE = 3, WORLD_HAS_STOPPED = 4 };

typedef struct {
    Nanos t;
    uint64_t value;
    uint32_t g, where, a, b;
    int32_t m;
    int16_t p;
    uint8_t kind, how;
} Record;

/* How many slots a record fills, with what follows it; 0 if it is no record. */
static inline size_t record_slots(const Record *record)
{
    const uint64_t bytes = record->kind == RECORD_TEXT    ? record->b
                           : record->kind == RECORD_STEAL ? (uint64_t)record->b * sizeof(GId)
                                                          : 0;
    if (record->kind >= RECORD_KIND_COUNT || bytes > LONGEST_PAYLOAD)
        return 0;
    return 1 + ((size_t)bytes + sizeof(Record) - 1) / sizeof(Record);
}

typedef struct {
    Nanos shortest, longest; /* of each task; a block lasts for the second */
    int32_t target;          /* a P, or -1 for the global queue; or Go's id of a thread */
    uint32_t count;
    _Atomic uint32_t kind; /* an OrderKind; the program clears it */
    uint32_t unused;
} Order;

typedef struct {
    int8_t bonus, guard;
    uint8_t advantage; /* the AdvantageRule that its own and the setting add up to */
    uint8_t unused;
} SharedSheet;

/* We write it only while the program is halted. */
typedef struct {
    Nanos cost;
    uint64_t random;
    uint32_t thrown_count;
    uint8_t mode, crit, fumble, dc;
    SharedSheet sheets[MAX_PROCS];
    uint8_t thrown[1024];
} SharedDice;

typedef struct {
    uint64_t magic;
    uint8_t after_magic[56];

    /* The program's. */
    _Atomic uint64_t head;   /* records written */
    _Atomic int64_t clock;   /* how far it is behind the system's; or, halted, minus its time */
    _Atomic uint32_t halts;  /* it is halted while this differs from `resumes` */
    _Atomic int32_t writing; /* writes whose bytes may have come, but not yet their record */
    uint8_t after_head[40];

    /* Ours. It halts once it has come to any of the first three. */
    _Atomic uint64_t limit;
    _Atomic int64_t until;
    _Atomic uint32_t halt_after; /* a bit for each RecordKind */
    _Atomic uint32_t resumes;
    _Atomic uint32_t calls;    /* a change makes it look at `until` and `order` */
    _Atomic uint32_t detached; /* it is to run on with the probe off */
    Order order;

    SharedDice dice;
    Record ring[RING_RECORDS];
} Shared;

_Static_assert(FROM_COLLECTOR == 6 && FROM_WAIT == 7 && WAKER_OTHER == 8 && BY_RUNTIME == 3 &&
                   SPILL_FOR_WORKER == 2 && ACQUIRE_FOR_LOCKED == 6 && RELEASE_STOPPED == 3 &&
                   RELEASE_LOCKED == 4 && TAKEN_BY_RUNTIME == 4 && SLEEP_LOCKED == 5 &&
                   SLEEP_EXITED == 6 && MUTEX_OP_RLOCK == 4 && MUTEX_OP_RUNLOCK == 5,
               "the probe's Go files have these numbers");
