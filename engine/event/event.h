/* Events: all that the rest of the program ever learns of a run.
 *
 * They come in one causal order, and `t` never goes back. An event is emitted before a G becomes
 * visible to other threads and after one is claimed, so on the live clock a queue in the model may
 * for a moment hold Gs that a thief has already taken. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "engine/base/nanos.h"
#include "engine/base/text.h"
#include "engine/event/settings.h"

typedef uint32_t GId; /* from 1 */
enum { NO_G = 0, NO_ID = -1 };

/* kinds.h says what each kind means. Recordings store the numbers of the enums in this file: only
 * ever add at the end of one. */
typedef enum {
#define EVENT_KIND(kind, ...) kind,
#include "engine/event/kinds.h"
    EV_KIND_COUNT
} EventKind;

typedef enum {
    NAME_SCENARIO,
    NAME_TITLE,
    NAME_FUNC,
    NAME_CHAN,
    NAME_MUTEX,
    NAME_REASON,
    NAME_GO,
    NAME_FILE
} NameKind;
typedef enum {
    END_DONE,
    END_TIME,
    END_DEADLOCK,
    END_QUIT,
    END_LIMIT,
    END_PANIC,
    END_CUT, /* what was watched broke off, or is damaged */
} Ending;
typedef enum { SET_OPENING, SET_CHANGE } SetReason;
typedef enum { QUEUE_RUNNEXT, QUEUE_LOCAL, QUEUE_GLOBAL } Queue;
/* A G run FROM_NET or later was in no queue: it was in its syscall, or else it waited. */
typedef enum {
    FROM_RUNNEXT,
    FROM_LOCAL,
    FROM_GLOBAL,
    FROM_STEAL,
    FROM_NET,
    FROM_SYSCALL,
    FROM_COLLECTOR, /* one of its workers */
    FROM_WAIT,      /* a coroutine, or a G whose wait was over before it began */
} From;
typedef enum { RUN_IN_TURN, RUN_FOR_FAIRNESS /* the global queue's turn: tick 61 */ } RunReason;
typedef enum { WORK_CPU, WORK_SPIN } WorkKind;
enum { WORK_WHOLE = 1000 }; /* a WORK's `extra` counts thousandths of its statement */
typedef enum {
    WAIT_SLEEP,
    WAIT_NET,
    WAIT_SEND,
    WAIT_RECV,
    WAIT_MUTEX,
    WAIT_CHILDREN,
    WAIT_NAMED, /* in a real program */
    WAIT_SELECT,
    WAIT_GC, /* for a collection to finish */
    WAIT_REASON_COUNT
} WaitReason;
typedef enum {
    WAKER_TIMER,
    WAKER_NET,
    WAKER_CHAN,
    WAKER_CLOSE,
    WAKER_UNLOCK,
    WAKER_STARVING, /* handed the mutex directly */
    WAKER_CHILDREN,
    WAKER_SYSCALL, /* returned, and found no P */
    WAKER_OTHER,   /* ends a WAIT_NAMED */
    WAKER_GC,
    WAKER_COUNT
} Waker;
typedef enum {
    CHAN_OP_MAKE, /* from here on, every change to its buffer is an event */
    CHAN_OP_SEEN, /* this is how it stands, and later changes may be no events */
    CHAN_OP_SEND, /* into the buffer */
    CHAN_OP_RECV, /* out of the buffer */
    CHAN_OP_CLOSE,
    CHAN_OP_SELECT_SEND, /* g, which has parked with WAIT_SELECT, joins the senders */
    CHAN_OP_SELECT_RECV,
} ChanOp;
typedef enum {
    MUTEX_OP_MAKE,
    MUTEX_OP_LOCK,
    MUTEX_OP_UNLOCK,
    MUTEX_OP_STARVE,
    MUTEX_OP_RLOCK,
    MUTEX_OP_RUNLOCK
} MutexOp;
typedef enum {
    BY_SIGURG,
    BY_SAFE_POINT,
    BY_PROCS,   /* its P is being removed */
    BY_RUNTIME, /* which needs the P for a moment */
    BY_PAUSE,   /* the world stops, and the G keeps its turn in runnext */
} Preemption;
typedef enum { SYSCALL_BY_STATEMENT, SYSCALL_BY_BLOCK, SYSCALL_BY_PROGRAM } SyscallCause;
typedef enum { SEARCH_NOT_SPINNING, SEARCH_SPINNING } SearchKind;
typedef enum { SPILL_FULL, SPILL_REMOVED, SPILL_FOR_WORKER } SpillReason;
typedef enum { SPILL_TO_BACK, SPILL_TO_FRONT } SpillEnd;
typedef enum { ROLL_FAILED, ROLL_STOLE, ROLL_EMPTY } Outcome;
typedef enum { LOOT_HALF, LOOT_RUNNEXT, LOOT_ALL, LOOT_MIDDLE, LOOT_ONE, LOOT_MARGIN } Loot;
/* The other runs of the same tasks that `score` measures a run against. */
typedef enum {
    RIVAL_GO,        /* with every rule as in Go */
    RIVAL_CARELESS,  /* the same rules, but any victim that has work, and no reroll: the mean */
    RIVAL_SAME_DICE, /* likewise, with the faces that this run's thieves threw */
    RIVAL_COUNT
} Rival;
typedef enum {
    ACQUIRE_FOR_WORK,      /* there is work for p */
    ACQUIRE_TO_SPIN,       /* woken to look for work */
    ACQUIRE_BY_HANDOFF,    /* takes over from a blocked M */
    ACQUIRE_ON_RECHECK,    /* saw work on its last look */
    ACQUIRE_AFTER_POLL,    /* a timer or the network ended its wait */
    ACQUIRE_AFTER_SYSCALL, /* back from a syscall */
    ACQUIRE_FOR_LOCKED,    /* to run the G that is locked to it */
} AcquireReason;
typedef enum {
    RELEASE_IDLE,
    RELEASE_RETIRED,
    RELEASE_REMOVED,
    RELEASE_STOPPED,
    RELEASE_LOCKED
} Release;
typedef enum {
    TAKEN_BY_SYSMON,
    TAKEN_AT_ONCE,    /* `handoff immediate` */
    TAKEN_BY_RETURN,  /* by its earlier M, back from a syscall of its own */
    TAKEN_BY_BLOCK,   /* m had no G, and gave p up itself when it was blocked */
    TAKEN_BY_RUNTIME, /* for the collector, or to stop the world */
} Handoff;
typedef enum {
    SLEEP_PARKED,
    SLEEP_POLLING,  /* waits for the network and the timers */
    SLEEP_RESTING,  /* keeps p; the dice have failed it many times in a row */
    SLEEP_RETIRING, /* keeps p; `idle retire` found nothing, and waits before it leaves */
    SLEEP_RETIRED,
    SLEEP_LOCKED, /* until the G that is locked to it can run */
    SLEEP_EXITED, /* for good: the G that was locked to it has exited */
} Sleep;
typedef enum { BURST_TASKS, BURST_HOG } BurstKind;
typedef enum { ORIGIN_CUE, ORIGIN_TYPED } Origin;
typedef enum { ANSWER_DONE, ANSWER_REFUSED } Answer;

/* What a real program's source shows. */
typedef enum {
    KNOWS_TIME = 1,
    KNOWS_OUTPUT = 2,  /* OUTPUT and TORN */
    KNOWS_SAMPLES = 4, /* SAMPLE: the lengths of the queues, now and then */
    KNOWS_STATES = 8,  /* THREAD, SEEN_G and SEEN_M: where each G and M is */
    /* Every move: SPAWN, RUN, EXIT, PARK, READY, YIELD, PREEMPT, SYSCALL, ACQUIRE, RELEASE, HANDOFF
     * and GC. */
    KNOWS_CHANGES = 16,
    KNOWS_ROLLS = 32, /* ROLL, with no m and a DC of 0, and none that found nothing */
} Knows;
enum { UNKNOWN_FUNC = 0 }; /* a real program's first function, "?" */
typedef enum { SEEN_RUNNABLE, SEEN_RUNNING, SEEN_SYSCALL, SEEN_WAITING, SEEN_GONE } Seen;
typedef enum { SEEN_M_THERE, SEEN_M_SPINNING, SEEN_M_GONE } SeenM;
typedef enum { OUTPUT_STDOUT, OUTPUT_STDERR } OutputStream;
typedef enum { TORN_SAMPLE, TORN_ROLL, TORN_DROPPED } Torn;
typedef enum {
    GC_MARK_BEGIN,
    GC_MARK_END,
    GC_PAUSE_BEGIN, /* the Ps are told to stop */
    GC_PAUSE_END,
    /* Only our own scheduler has these. Go's workers are goroutines. */
    GC_ALL_STOPPED,
    GC_WORKER_BEGIN,
    GC_WORKER_END,
} GcStep;
typedef enum { WORKER_NONE, WORKER_DEDICATED, WORKER_FRACTIONAL, WORKER_IDLE } GcWorker;
typedef enum { SIGNAL_BY_SYSMON, SIGNAL_FOR_GC } SignalCause;
typedef enum { THREAD_UNLOCK, THREAD_LOCK } ThreadLock;
typedef enum { CORE_GIVEN, CORE_AWAITED } CoreStep;
typedef enum { THROTTLE_END, THROTTLE_BEGIN } ThrottleStep;

/* A sample's numbers: these, then each P's queue length, then, as far as it has them, each
 * P's schedtick and each P's SampledStatus. */
typedef enum {
    SAMPLE_THREADS,
    SAMPLE_GLOBAL,
    SAMPLE_IDLE_PROCS,
    SAMPLE_SPINNING,
    SAMPLE_NEED_SPINNING,
    SAMPLE_IDLE_THREADS,
    SAMPLE_FIGURES
} SampleFigure;
#define NOT_SAMPLED UINT32_MAX
typedef enum { SAMPLED_IDLE, SAMPLED_RUNNING, SAMPLED_SYSCALL, SAMPLED_STOPPED } SampledStatus;
typedef enum { WORLD_RUNS, WORLD_STOPS /* or has stopped */ } SampledWorld;
typedef enum { LIST_LOCAL, LIST_TICKS, LIST_STATUSES, SAMPLE_LISTS } SampleList;

typedef struct {
    Nanos t;
    int64_t value;
    GId g;
    int32_t other;
    uint32_t extra;
    uint32_t line; /* of the scenario, from 1 */
    int16_t p, m;
    uint8_t kind;   /* an EventKind */
    uint8_t how;    /* an enum that depends on the kind */
    uint32_t count; /* of gs, or of the bytes of text */
    union {         /* borrowed: valid for as long as the event's giver says */
        const GId *gs;
        const char *text; /* NUL-terminated, printable UTF-8 */
    };
} Event;

/* A roll's `extra`: the face that counts, the other die's or 0, the DC with the victim's guard
 * in it, the special rules that it set off, and the thief's bonus. The DC and the bonus are signed.
 */
enum { ROLL_CRIT = 1, ROLL_FUMBLE = 2 };
static inline uint32_t roll_pack(uint32_t face, uint32_t dropped, uint32_t dc, uint32_t special)
{
    return face | dropped << 8 | (dc & 0xff) << 16 | special << 24;
}
static inline uint32_t roll_pack_bonus(int32_t bonus)
{
    return (uint32_t)bonus << 26;
}
static inline uint32_t roll_face(const Event *roll)
{
    return roll->extra & 0xff;
}
static inline uint32_t roll_dropped(const Event *roll)
{
    return roll->extra >> 8 & 0xff;
}
static inline int32_t roll_dc(const Event *roll)
{
    return (int32_t)((roll->extra >> 16 & 0xff) ^ 0x80) - 0x80;
}
static inline uint32_t roll_special(const Event *roll)
{
    return roll->extra >> 24 & (ROLL_CRIT | ROLL_FUMBLE);
}
static inline int32_t roll_bonus(const Event *roll)
{
    return (int32_t)(roll->extra >> 26 ^ 0x20) - 0x20;
}

/* The least face that makes the DC. */
static inline int32_t roll_needs(const Event *roll)
{
    return roll_dc(roll) - roll_bonus(roll) > 1 ? roll_dc(roll) - roll_bonus(roll) : 1;
}

/* Whether it stops the clock until the player has answered. */
static inline bool event_is_request(EventKind kind)
{
    return kind == EV_ASK_ROLL || kind == EV_ASK_VICTIM || kind == EV_ASK_REROLL;
}

/* Whether a thief can be waiting with that request, once so many Inspirations have been spent. */
bool settings_allow_request(const Settings *settings, EventKind request, int32_t victim,
                            uint64_t rerolls);

static inline bool sample_is_whole(const Event *sample)
{
    const int64_t listed = (int64_t)sample->count - SAMPLE_FIGURES;
    return sample->gs && sample->other > 0 && listed > 0 && listed % sample->other == 0 &&
           listed / sample->other <= SAMPLE_LISTS;
}

/* One of a whole sample's lists, or NULL. */
static inline const uint32_t *sample_list(const Event *sample, SampleList list)
{
    const uint32_t before = SAMPLE_FIGURES + (uint32_t)list * (uint32_t)sample->other;
    return sample->count > before ? sample->gs + before : NULL;
}

typedef enum { PAYLOAD_NONE, PAYLOAD_GS, PAYLOAD_TEXT } Payload;

typedef enum {
    WEIGHT_QUIET,   /* bookkeeping: `step` passes over it, and it is left out of the narration */
    WEIGHT_ROUTINE, /* one step, and one line of narration */
    WEIGHT_NOTABLE, /* the player dwells on it */
} Weight;

/* Who made a run's events: see kinds.h. */
typedef enum { PRODUCER_ENGINE, PRODUCER_WATCHED, PRODUCER_COUNT } Producer;

/* What must hold of an event's ids. Each includes those that it is built from. */
typedef enum {
    HAS_P = 1,
    HAS_M = 2,
    HAS_OTHER = 4, /* the engine emits `other` only with this; without it, that is NO_ID */
    OTHER_IS_P = HAS_OTHER | 8,
    M_MAY_BE_NEW = HAS_M | 16,
    M_HOLDS_P = HAS_P | HAS_M | 32,
    M_RUNS_G = M_HOLDS_P | 64,
    M_HAS_NO_G = M_HOLDS_P | 128,
} EventChecks;

/* The numbers in a row of kinds.h. They stand in this header so that the compiler can build them
 * into `emit` and the fold. */
static const struct {
    uint8_t payload, weight;
    struct {
        uint8_t checks;
        uint8_t variants; /* how many values `how` may have; 0 if this producer lacks the kind */
    } from[PRODUCER_COUNT];
} EVENT_TRAITS[EV_KIND_COUNT] = {
#define EVENT_KIND(kind, name, payload, weight, ...) {payload, weight, {__VA_ARGS__}},
#define ENGINE(checks, last_how, ...) [PRODUCER_ENGINE] = {checks, (last_how) + 1}
#define WATCHED(checks, last_how, ...) [PRODUCER_WATCHED] = {checks, (last_how) + 1}
#include "engine/event/kinds.h" // NOLINT(readability-duplicate-include): for other columns
};

static inline Payload event_payload(EventKind kind)
{
    return kind < EV_KIND_COUNT ? (Payload)EVENT_TRAITS[kind].payload : PAYLOAD_NONE;
}

/* Whether the kind's row asks for that check. */
static inline bool event_needs(EventKind kind, Producer producer, EventChecks check)
{
    return (EVENT_TRAITS[kind].from[producer].checks & check) == check;
}

/* Whether `when`, `before` and `step EVENT` count it: all but a steal that found nothing, and the
 * opening settings. */
static inline bool event_fires_cues(const Event *event)
{
    return !(event->kind == EV_STEAL && event->count == 0) &&
           !(event->kind == EV_SET && event->how == SET_OPENING);
}

/* Whether it is a run's START, or one of the names, channels, mutexes and settings that follow
 * that. */
static inline bool event_opens_run(const Event *event)
{
    return event->kind == EV_START || event->kind == EV_NAME || event->kind == EV_SOURCE ||
           (event->kind == EV_CHAN && event->how == CHAN_OP_MAKE && event->g == NO_G) ||
           (event->kind == EV_MUTEX && event->how == MUTEX_OP_MAKE && event->g == NO_G) ||
           (event->kind == EV_SET && event->how == SET_OPENING);
}

/* Its row's weight, but for a few variants. */
Weight event_weight(const Event *event);

/* "steal"; and "done", "deadlock", ... */
const char *event_name(EventKind kind);
const char *ending_name(Ending ending);
