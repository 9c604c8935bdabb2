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

typedef uint32_t GId; /* from 1 */
enum { NO_G = 0, NO_ID = -1 };

/* Beside each kind: its name in JSON and in cues, and the fields that it uses. Of the others, p, m
 * and other are NO_ID and the rest 0. Recordings store the numbers of all the enums in this file:
 * only ever add at the end. */
typedef enum {
    /* start: a run begins, with no G and no M, and every P idle. other = the part's index, 0 for a
     * first part or a scenario with none; text = the part's name or "". NAME and SET follow. */
    EV_START,
    /* name: how = NameKind, other = its index, text. */
    EV_NAME,
    /* set: other = SettingId, value; how = SetReason. */
    EV_SET,
    /* end: how = Ending; text = what went wrong, or ""; line where a statement is to blame. Only a
     * command can follow an end, and a burst or a hog starts the run again. */
    EV_END,

    /* spawn: g is queued at how = Queue of p (no p for the global queue); m, unless a command did
     * it; other = its function; value = its parent or NO_G; extra = its {n}; line = its function's
     * first. A G that was in runnext moves to the ring's tail, here and in READY. */
    EV_SPAWN,
    /* run: g, p, m; how = From; value = p's schedtick afterwards; extra = RunReason.
     * Ends m's search. */
    EV_RUN,
    /* work: g, p, m begins or resumes a timed statement; how = WorkKind; value = the time left;
     * extra = thousandths already done; line. */
    EV_WORK,
    /* exit: g, p, m. */
    EV_EXIT,
    /* park: g, p, m; how = WaitReason; other = the channel or mutex; line; value = when a sleep or
     * network wait falls due, the G that holds the mutex, or how many children are awaited. */
    EV_PARK,
    /* ready: g, which waited or was in a syscall, is queued at how = Queue of p; m unless sysmon
     * did it; other = the Waker; value = the waking G or NO_G. */
    EV_READY,
    /* yield: g, p, m; how = Queue: global, or local after handing over a starving mutex; line. */
    EV_YIELD,
    /* signal: sysmon asks p's G to give way; m; how = Preemption; value = how long p's schedtick
     * has stood still. Once for each request. It may race with that G's leaving. */
    EV_SIGNAL,
    /* preempt: g, p, m; g goes to the global queue; how = Preemption; line. */
    EV_PREEMPT,
    /* syscall: g, p, m; m keeps p until a HANDOFF; value = when it will return, or NEVER; line;
     * how = SyscallCause. It ends with a RUN from FROM_SYSCALL, or a READY. */
    EV_SYSCALL,
    /* print: g, p, m; text; line. */
    EV_PRINT,

    /* search: m, on p, starts to look at other Ps' queues; how = SearchKind. */
    EV_SEARCH,
    /* roll: p, m; other = the victim; how = Outcome; value = the pass, from 1; extra = see
     * roll_face(). After a roll that passes comes that thief's STEAL. */
    EV_ROLL,
    /* steal: one look into a queue; p, m; other = the victim; gs, oldest first, go to the tail of
     * p's ring; how = Loot; value = the pass, from 1; extra = how many the victim had. Where gs is
     * not empty, a RUN from FROM_STEAL takes the last of them. */
    EV_STEAL,
    /* spill: gs go from p to the global queue; m; how = SpillReason. */
    EV_SPILL,
    /* refill: gs go from the global queue to p's ring; m. The batch's first G is not among them:
     * its RUN follows. */
    EV_REFILL,
    /* contend: m, on p, waited `value` for the lock on the queue of P `other`. */
    EV_CONTEND,
    /* ask-roll: `dice manual` has stopped the clock; p, m; other = the victim; value = how many
     * faces are wanted. */
    EV_ASK_ROLL,

    /* thread: m is created. */
    EV_THREAD,
    /* acquire: m takes p, which no M holds; how = AcquireReason. */
    EV_ACQUIRE,
    /* release: p has no M any more and how = Release; m is the one that had it, or NO_ID. */
    EV_RELEASE,
    /* handoff: m, which is blocked, loses p; how = Handoff; other = the M that is about to ACQUIRE
     * it, or NO_ID if p goes idle. */
    EV_HANDOFF,
    /* sleep: m has nothing to do; how = Sleep; value = until when, or NEVER; p if it keeps one. */
    EV_SLEEP,
    /* sysmon: value = its sleep from now on, or NEVER while all Ps are idle. Told when the sleep
     * changes, and on every look once it is a millisecond or more. */
    EV_SYSMON,

    /* burst: a command has spawned `value` Gs of function `other` on p (none for the global
     * queue), the first of them g; how = BurstKind. It follows their SPAWNs. */
    EV_BURST,
    /* block: a command holds m in the kernel; value = until when, or NEVER. */
    EV_BLOCK,
    /* unblock: m is let go, by a command or because its time is up. */
    EV_UNBLOCK,
    /* command: the engine is done with a command, whose effects came first; text = the command, or
     * the reason if extra = ANSWER_REFUSED; how = Origin; line = its cue's;
     * value = the lockstep turn at which a typed command arrived. */
    EV_COMMAND,

    /* Only a real Go program has the kinds from here on. Of those above it has the first four, and
     * what its Knows bits say. No source tells which queue a G is in, so all its runnable Gs count
     * as in the global queue; nor why a P changes hands, so `how` is 0 there. A READY's Waker is
     * 0 unless a syscall ended. A wait is WAIT_NAMED,
     * with other = its reason or NO_ID. `m` is a slot, and THREAD's value is the real id of the
     * thread that has the slot from then on. */

    /* source: follows the START, and comes again when more is learnt; extra = Knows bits; text. */
    EV_SOURCE,
    /* sample: other = procs; value = its own time; extra = the sum of the local queues; gs is not
     * goroutines but numbers: see SampleFigure. It follows the SEENs that belong to it. */
    EV_SAMPLE,
    /* seen-g: g is in the state how = Seen, however it got there; p, m; other = its reason or
     * NO_ID; value = its function. */
    EV_SEEN_G,
    /* seen-m: m holds p, or none; how = SeenM. */
    EV_SEEN_M,
    /* output: text is a line that the program wrote; how = OutputStream. */
    EV_OUTPUT,
    /* torn: a line is left out; how = Torn; value = the bytes dropped; line, of the input. */
    EV_TORN,
    /* gc: how = GcStep; text = what a pause is for. */
    EV_GC,

    EV_KIND_COUNT
} EventKind;

typedef enum { NAME_SCENARIO, NAME_TITLE, NAME_FUNC, NAME_CHAN, NAME_MUTEX, NAME_REASON } NameKind;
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
/* A G run FROM_NET or FROM_SYSCALL was in no queue: it waited, or was in its syscall. */
typedef enum { FROM_RUNNEXT, FROM_LOCAL, FROM_GLOBAL, FROM_STEAL, FROM_NET, FROM_SYSCALL } From;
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
} Waker;
typedef enum { BY_SIGURG, BY_SAFE_POINT, BY_PROCS /* its P is being removed */ } Preemption;
typedef enum { SYSCALL_BY_STATEMENT, SYSCALL_BY_BLOCK } SyscallCause;
typedef enum { SEARCH_NOT_SPINNING, SEARCH_SPINNING } SearchKind;
typedef enum { SPILL_FULL, SPILL_REMOVED } SpillReason;
typedef enum { ROLL_FAILED, ROLL_STOLE, ROLL_EMPTY } Outcome;
typedef enum { LOOT_HALF, LOOT_RUNNEXT, LOOT_ALL, LOOT_MIDDLE } Loot;
typedef enum {
    ACQUIRE_FOR_WORK,      /* there is work for p */
    ACQUIRE_TO_SPIN,       /* woken to look for work */
    ACQUIRE_BY_HANDOFF,    /* takes over from a blocked M */
    ACQUIRE_ON_RECHECK,    /* saw work on its last look */
    ACQUIRE_AFTER_POLL,    /* a timer or the network ended its wait */
    ACQUIRE_AFTER_SYSCALL, /* back from a syscall */
} AcquireReason;
typedef enum { RELEASE_IDLE, RELEASE_RETIRED, RELEASE_REMOVED } Release;
typedef enum {
    TAKEN_BY_SYSMON,
    TAKEN_AT_ONCE,   /* `handoff immediate` */
    TAKEN_BY_RETURN, /* by its earlier M, back from a syscall of its own */
    TAKEN_BY_BLOCK,  /* m had no G, and gave p up itself when it was blocked */
} Handoff;
typedef enum {
    SLEEP_PARKED,
    SLEEP_POLLING,  /* waits for the network and the timers */
    SLEEP_RESTING,  /* keeps p; the dice have failed it many times in a row */
    SLEEP_RETIRING, /* keeps p; `idle retire` found nothing, and waits before it leaves */
    SLEEP_RETIRED,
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
typedef enum { GC_MARK_BEGIN, GC_MARK_END, GC_PAUSE_BEGIN, GC_PAUSE_END } GcStep;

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

/* A roll's `extra`: the face that counts, the other die's or 0, the DC, and the special rules that
 * it set off. */
enum { ROLL_CRIT = 1, ROLL_FUMBLE = 2 };
static inline uint32_t roll_pack(uint32_t face, uint32_t dropped, uint32_t dc, uint32_t special)
{
    return face | dropped << 8 | dc << 16 | special << 24;
}
static inline uint32_t roll_face(const Event *roll)
{
    return roll->extra & 0xff;
}
static inline uint32_t roll_dropped(const Event *roll)
{
    return roll->extra >> 8 & 0xff;
}
static inline uint32_t roll_dc(const Event *roll)
{
    return roll->extra >> 16 & 0xff;
}
static inline uint32_t roll_special(const Event *roll)
{
    return roll->extra >> 24;
}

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

static inline Payload event_payload(EventKind kind)
{
    switch (kind) {
    case EV_STEAL:
    case EV_SPILL:
    case EV_REFILL:
    case EV_SAMPLE:
        return PAYLOAD_GS;
    case EV_START:
    case EV_NAME:
    case EV_END:
    case EV_PRINT:
    case EV_COMMAND:
    case EV_SOURCE:
    case EV_OUTPUT:
    case EV_GC:
        return PAYLOAD_TEXT;
    default:
        return PAYLOAD_NONE;
    }
}

/* Whether `when`, `before` and `step EVENT` count it: all but a steal that found nothing, and the
 * opening settings. */
static inline bool event_fires_cues(const Event *event)
{
    return !(event->kind == EV_STEAL && event->count == 0) &&
           !(event->kind == EV_SET && event->how == SET_OPENING);
}

/* Whether it is a run's START, or one of the names and settings that follow that. */
static inline bool event_opens_run(const Event *event)
{
    return event->kind == EV_START || event->kind == EV_NAME || event->kind == EV_SOURCE ||
           (event->kind == EV_SET && event->how == SET_OPENING);
}

typedef enum {
    WEIGHT_QUIET,   /* bookkeeping: `step` passes over it, and it is left out of the narration */
    WEIGHT_ROUTINE, /* one step, and one line of narration */
    WEIGHT_NOTABLE, /* the player dwells on it */
} Weight;

Weight event_weight(const Event *event);

/* "steal". */
const char *event_name(EventKind kind);
