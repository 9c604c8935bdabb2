/* The model: what the scheduler looks like after some events. It is a pure fold, so the same
 * events give the same model, whether they come from an engine, a recording or a test. Anyone may
 * read the fields; only model_apply writes them. Each has a row in model_schema.c. */
#pragma once

#include "engine/base/limits.h"
#include "engine/event/sheet.h"
#include "engine/model/histogram.h"
#include "engine/model/lane.h"
#include "engine/model/output.h"
#include "engine/model/program.h"
#include "engine/model/sync.h"
#include "engine/model/watched.h"

typedef enum {
    G_FREE,
    G_RUNNEXT,
    G_LOCAL,
    G_GLOBAL,
    G_RUNNING,
    G_SYSCALL,
    G_WAITING,
} GPlace;

typedef struct {
    Nanos born;
    Nanos since;        /* when it came to this state; when queued, since when it could have run */
    int64_t wait_value; /* G_WAITING and G_SYSCALL: the event's value */
    GId id;
    uint32_t n; /* its {n}: with its function, "worker#3" */
    int32_t func;
    uint32_t line;
    int32_t object;  /* G_WAITING: the channel or mutex */
    Slot prev, next; /* in the GList of its place */
    Slot chain;      /* the next in its bucket of the index */
    int16_t p;       /* whose queue it is in, or where it runs or last ran */
    uint8_t home;    /* the P on which it was started, or 0 */
    uint8_t place;   /* a GPlace */
    uint8_t reason;  /* G_WAITING: a WaitReason */
    bool locked;     /* to a thread: see ModelM.locked_g */
} ModelG;

/* Oldest first. Walk it with: for (Slot s = list.head; s; s = model->gs[s].next). */
typedef struct {
    Slot head, tail;
    uint32_t length;
} GList;

typedef enum {
    P_REMOVED,
    P_IDLE,
    P_LOOKING,
    P_SEARCHING,
    P_RUNNING,
    P_SYSCALL,
    P_RETIRED,
    P_MARKING
} PState;

/* Where a P's latest search has got to, or where it ended. */
typedef struct {
    enum { LOOK_NONE, LOOK_UNDER_WAY, LOOK_FOUND, LOOK_GAVE_UP } state;
    From from;      /* LOOK_FOUND */
    bool fairness;  /* it was the look at the global queue on every 61st tick */
    bool stealing;  /* it got as far as other Ps' queues */
    int32_t pass;   /* of its latest roll or look, from 1; 0 before the first */
    int32_t victim; /* likewise, or NO_ID */
} Look;

typedef struct {
    uint64_t rolls, failed, stole, empty, crits, fumbles, rerolls;
    uint64_t faces[DIE_FACES];
    uint64_t rolls_under[ADVANTAGE_AGAINST + 1]; /* each AdvantageRule */
    double expected_passes; /* the sum of each roll's exact odds under the rules of its moment */
    uint64_t searches, searches_passed; /* see odds.h */
    double expected_searches_passed;    /* likewise the sum of each search's exact odds */
} DiceTally;

typedef struct {
    PState state;
    Nanos since;
    int32_t m;      /* or NO_ID */
    int32_t lost_m; /* the blocked M that it was last handed off from, while that one is blocked */
    Nanos handed_at;
    GId g; /* running or in a syscall, or NO_G */
    Nanos running_since;
    Nanos work_start, work_end; /* of g's timed statement, as if never preempted; equal if none */
    WorkKind work;
    bool signalled;  /* sysmon has asked g to give way */
    GcWorker worker; /* P_MARKING */
    Slot runnext;
    GList local;
    uint32_t tick;
    Look look;

    Nanos busy;                          /* running Gs, up to `since`: see model_busy */
    uint64_t runs, steals, loot, robbed; /* loot and robbed count Gs: taken by it, and from it */
    Sheet sheet;
    DiceTally dice;
    int32_t streak, best_streak, worst_streak; /* passed rolls in a row; failed ones below 0 */
    uint32_t *loot_from; /* goroutines taken from each of MAX_PROCS victims; NULL while none */
    Lane lane;
    Series queue; /* ring + runnext */

    /* The fold's own. */
    Nanos absent;         /* its time as P_REMOVED, up to when it was last added */
    uint32_t tries;       /* failed rolls of the search being tallied: see odds.h */
    uint32_t passed_roll; /* the `extra` of a roll whose STEAL is still to come, or 0 */
} ModelP;

/* The Gs in its ring and its runnext. */
static inline uint32_t model_queued_on(const ModelP *p)
{
    return p->local.length + (p->runnext != 0);
}

typedef enum {
    M_PARKED,
    M_LOOKING, /* holds a P, between goroutines */
    M_SEARCHING,
    M_RUNNING,
    M_SYSCALL,
    M_POLLING,
    M_RESTING,
    M_RETIRING,
    M_RETIRED, /* or ended */
    M_MARKING,
} MState;

typedef struct {
    MState state;
    Nanos since, until;
    int32_t p; /* or NO_ID */
    GId g;
    bool blocked; /* by the `block` command, whatever its state */
    Nanos blocked_since, blocked_until;
    GId locked_g;  /* the only G that it may run, or NO_G */
    bool off_core; /* it waits for a core, whatever its state */
    Nanos off_core_since;
    Nanos acquired_at; /* when it last took a P */
    int64_t id;        /* a real program's own number for it: see model_m_id */
    int32_t lost_p;    /* the P whose lost_m it may be, or NO_ID */
    Lane lane;
} ModelM;

typedef struct {
    char *name;
    uint64_t created, finished, runs;
    uint64_t found;  /* of `created`: in a real program, those whose creation was not seen */
    bool of_runtime; /* in a program with the probe: Go's own, such as the collector's workers */
    uint8_t homes;   /* a bit for each ModelG.home that it has had, modulo 8 */
    Histogram wait, life;
    Nanos starved; /* at the latest end: see model_starved */
    Blocked blocked;
} ModelFunc;

/* Whether a table or a legend of functions has it. */
static inline bool func_is_listed(const ModelFunc *func)
{
    return func->created > 0 && !func->of_runtime;
}

typedef struct {
    uint64_t created, finished;
    uint64_t attempts, steals, stolen;
    uint64_t preemptions, syscalls, handoffs, spills;
    uint64_t lock_waits;
    Nanos lock_wait_time;
    Nanos throttled;       /* in the throttlings that have ended */
    uint32_t peak_threads; /* that held a P or a G at once */
    uint32_t peak_global, peak_alive;
    Nanos wasted; /* P-time without a G while some G was queued: see model_wasted */
    DiceTally dice;
} Totals;

/* The time that each Rival takes; all 0 until a run has been scored. So the run's time is Go's,
 * plus the toll of the rules (careless - go), luck (same_dice - careless) and the choices (the
 * rest). */
typedef struct {
    Nanos go, careless, same_dice;
} Score;

/* Go's time as a share of the run's, out of 100. */
static inline int64_t score_points(Nanos go, Nanos elapsed)
{
    const double points = 100 * (double)go / (double)nanos_max(elapsed, 1) + 0.5;
    return points < INT32_MAX ? (int64_t)points : INT32_MAX;
}

/* The machine under the engine: see the settings `cores` and `quota`. */
typedef struct {
    uint32_t off_core; /* threads */
    bool throttled;
    Nanos throttled_since, throttled_until;
} ModelMachine;

/* Signs that the live clock does not keep up: see lag.c. */
typedef struct {
    Nanos overdue;
    uint64_t dispatches, slow_dispatches;
} Lag;

enum { NOTE_GS = 8, NOTE_TEXT = 160, NOTES_KEPT = 64, ROLLS_KEPT = 64 };

/* An event with all that its sentence and its animation need, after the model has moved on. */
typedef struct {
    Event event;      /* its count is the true one, but read the payload from below */
    uint64_t number;  /* the event's place in the stream, from 1 */
    uint32_t repeats; /* how many like it, this one included, the note stands for */
    GId displaced;    /* SPAWN and READY: the G that it pushed out of runnext */
    GId last_g;       /* the last of gs */
    int32_t func;     /* of event.g, or NO_ID */
    int32_t object;   /* the channel or mutex that event.g waits or waited for */
    Nanos duration;   /* how long event.g had been running, queued, waiting or in its syscall */
    GId held;         /* SIGNAL, HANDOFF, BLOCK and UNBLOCK: the G on that thread, or NO_G */
    GId about;        /* from model_life: the G whose story this is; otherwise NO_G */
    uint32_t roll;    /* a STEAL in `story`: the `extra` of the roll that allowed it, or 0 */
    bool inherited;   /* PREEMPT: event.g came from runnext or a syscall, into a slice under way */
    GId gs[NOTE_GS];  /* the first few */
    char text[NOTE_TEXT]; /* cut to fit; only if the event's kind has a text */
} Note;

/* The latest notes; note i, counted from 0 over the whole run, is items[i % NOTES_KEPT]. */
typedef struct {
    Note items[NOTES_KEPT];
    uint64_t count;
} Notes;

typedef struct Summary Summary;
typedef struct Happening Happening;

typedef enum {
    MODEL_FIGURES, /* state, invariants and totals: enough for a summary, and fast */
    MODEL_NOTES,   /* and `last`, for a sentence */
    MODEL_FULL,    /* and what the views need: notes, lanes, series, lives, lines and output */
} ModelDetail;

typedef struct Model {
    ModelDetail detail;
    uint64_t events;     /* folded so far, over all parts */
    Nanos now;           /* the latest event's t */
    char violation[256]; /* the first broken invariant, or "" */

    /* The run. Everything from here on starts afresh at EV_START, except `earlier`. */
    char scenario[MAX_TEXT], title[MAX_TEXT], part[MAX_NAME];
    int32_t part_index;
    Nanos started, last_exit, ended_at;
    bool ended;
    Ending ending;
    bool end_is_fatal; /* END_PANIC: see EV_END */
    char end_message[MAX_TEXT];
    uint32_t end_line;
    bool awaiting_roll; /* a thief has stopped the clock: see event_is_request */
    Event asked_roll;   /* its request */
    Score score;
    Settings settings;
    Summary *earlier; /* of this lesson's earlier parts */
    size_t earlier_count;
    uint64_t fired[EV_KIND_COUNT]; /* events of each kind that event_fires_cues counts */

    ModelFunc *funcs;
    size_t func_count;
    SyncTable chans, mutexes;
    Waiters waiters;
    Output output;

    ModelG *gs;
    size_t g_capacity; /* every slot below it may be read; those not in use are G_FREE */
    ModelP *ps;
    int32_t p_count; /* the most that `procs` has been; those beyond it may be P_REMOVED */
    ModelM *ms;
    int32_t m_count;
    GList global;
    GList waiting[WAIT_REASON_COUNT];
    uint32_t queued; /* in runnext, a ring or the global queue */
    int32_t running;
    Nanos sysmon_looked, sysmon_sleep;
    Totals totals;
    Watched watched;
    ModelMachine machine;
    Program program;

    Note last;               /* the latest event, whatever its weight */
    Notes story;             /* notable events and prints; repeats of an event are one note */
    Notes steps;             /* every event that is not quiet */
    Event rolls[ROLLS_KEPT]; /* roll i is rolls[i % ROLLS_KEPT], of totals.dice.rolls */
    Series global_queue, threads_in_use, alive;

    /* The fold's own. */
    size_t g_room, func_room;
    Slot *buckets; /* the index: the Gs whose id & bucket_mask is the same, chained */
    uint32_t bucket_mask;
    Slot free_slots;       /* chained */
    int32_t vacant;        /* Ps that exist and have no G */
    uint32_t threads_held; /* Ms that hold a P or a G */
    size_t lane_limit;     /* pieces in each Lane and in each P's Series */
    double roll_odds, search_odds;
    Lag lag;
    Happening *lives; /* a ring: see life.h */
    size_t life_room;
    uint64_t life_count;
} Model;

Model *model_new(ModelDetail detail);
Model *model_clone(const Model *model);
void model_free(Model *model);

/* Folds one event. If it breaks an invariant or names what does not exist, returns false and says
 * why in `violation`; the model stays safe to read and to fold on, whatever the event holds. */
bool model_apply(Model *model, const Event *event);

/* Whether the run is that of a real Go program with the probe in it. */
static inline bool model_is_probed(const Model *model)
{
    return model->program.go[0] != '\0';
}

/* A goroutine that is alive, or NULL. Valid until the next model_apply. */
const ModelG *model_g(const Model *model, GId id);

/* These give "?" for an index that has no name. */
const char *model_func_name(const Model *model, int32_t func);
const char *model_chan_name(const Model *model, int32_t chan);
const char *model_mutex_name(const Model *model, int32_t mutex);

/* The number to show for the thread in ms[m], and one as wide as any such. In a real program they
 * are its own. */
int64_t model_m_id(const Model *model, int32_t m);
uint64_t model_widest_m(const Model *model);

/* The rules of a roll by one P against another, as sheet_rules has them. */
static inline Settings model_roll_rules(const Model *model, int32_t thief, int32_t victim)
{
    return sheet_rules(&model->settings, &model->ps[thief].sheet, &model->ps[victim].sheet);
}

/* The `extra` of that roll before it has a face. */
static inline uint32_t model_pack_target(const Model *model, int32_t thief, int32_t victim)
{
    return roll_pack(0, 0, (uint32_t)(model->settings.dc + model->ps[victim].sheet.guard), 0) |
           roll_pack_bonus(model->ps[thief].sheet.bonus);
}

/* What a roll adds to a DiceTally's expectations, under the rules of the moment. */
typedef struct {
    AdvantageRule advantage;
    double passes, searches;
} RollDue;
RollDue roll_due(const Model *model, const Event *roll, bool ends_search);

static inline bool model_awaits(const Model *model, EventKind request)
{
    return model->awaiting_roll && model->asked_roll.kind == request;
}

/* The note that is `age` before the latest, or NULL. */
const Note *notes_recent(const Notes *notes, uint32_t age);

/* Figures that grow between events, as they stand at `now`. */
Nanos model_busy(const Model *model, int32_t p, Nanos now);
Nanos model_wasted(const Model *model, Nanos now);

/* Whether the world is being stopped, and waits for that P. */
bool model_world_awaits(const Model *model, int32_t p);

/* For each function, the longest wait for a P that is still open, or 0. The caller frees the list.
 */
Nanos *model_starved(const Model *model, Nanos now);

/* Whether the live clock runs too fast for this machine, so that the run's times and all figures
 * made of them are wrong; and the share of its time in which the next event was overdue. */
bool model_is_distorted(const Model *model);
double model_overdue_share(const Model *model);

/* Since this part started. It stops at the end, and in a run that is done at the last exit. */
Nanos model_elapsed(const Model *model, Nanos now);
