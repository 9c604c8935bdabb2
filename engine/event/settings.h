/* The settings: one table feeds the parser, completion, the help and the settings panel. */
#pragma once

#include "engine/base/nanos.h"
#include "engine/base/problem.h"

/* Recordings store these numbers and those of the choices below: only ever add at the end. */
typedef enum {
    SETTING_CLOCK,
    SETTING_SEED,
    SETTING_SPEED,
    SETTING_PROCS,
    SETTING_STEAL,
    SETTING_IDLE,
    SETTING_SEARCH,
    SETTING_RUNNEXT,
    SETTING_RING,
    SETTING_GLOBAL_CHECK,
    SETTING_PREEMPT,
    SETTING_SLICE,
    SETTING_HANDOFF,
    SETTING_DICE,
    SETTING_DC,
    SETTING_CRIT,
    SETTING_FUMBLE,
    SETTING_ADVANTAGE,
    SETTING_ROLL_COST,
    SETTING_OP_COST,
    SETTING_WORK,
    SETTING_PACE,
    SETTING_VICTIM,
    SETTING_LOOK_COST,
    SETTING_INSPIRATION,
    SETTING_SCORE,
    SETTING_CORES,
    SETTING_QUOTA,
    SETTING_COUNT
} SettingId;

typedef enum { CLOCK_LIVE, CLOCK_LOCKSTEP } ClockKind;
typedef enum { STEAL_HALF, STEAL_MIDDLE, STEAL_NONE, STEAL_ONE, STEAL_ALL, STEAL_MARGIN } StealRule;
typedef enum {
    VICTIM_RANDOM,
    VICTIM_NEXT,
    VICTIM_LAST,
    VICTIM_TWO,
    VICTIM_RICHEST,
    VICTIM_MANUAL
} VictimRule;
typedef enum { IDLE_PARK, IDLE_RETIRE } IdleRule;
typedef enum { SEARCH_GLOBAL_FIRST, SEARCH_STEAL_FIRST } SearchRule;
typedef enum { PREEMPT_ASYNC, PREEMPT_COOPERATIVE, PREEMPT_OFF } PreemptRule;
typedef enum { HANDOFF_SYSMON, HANDOFF_IMMEDIATE, HANDOFF_OFF } HandoffRule;
typedef enum { DICE_OFF, DICE_ON, DICE_MANUAL } DiceRule;
typedef enum { ADVANTAGE_OFF, ADVANTAGE_ON, ADVANTAGE_AGAINST } AdvantageRule;
typedef enum { WORK_WAIT, WORK_BURN } WorkRule;

enum { SEED_UNSET = -1 }; /* no one chose a seed: whoever starts the run draws one */

typedef struct {
    ClockKind clock;
    int64_t seed;
    Speed speed;
    int32_t procs;
    StealRule steal;
    IdleRule idle;
    SearchRule search;
    bool runnext;
    uint32_t ring;
    uint32_t global_check;
    PreemptRule preempt;
    Nanos slice;
    HandoffRule handoff;
    DiceRule dice;
    int32_t dc;
    bool crit, fumble;
    AdvantageRule advantage;
    Nanos roll_cost, op_cost;
    WorkRule work;
    bool pace;
    VictimRule victim;
    Nanos look_cost;
    uint32_t inspiration;
    bool score;
    int32_t cores; /* 0: enough */
    Nanos quota;   /* CPU time for each second; 0: off */
} Settings;

// clang-format off
/* Which field of Settings holds each, and as what. */
#define SETTING_FIELDS(FIELD) \
    FIELD(SETTING_CLOCK, clock, ClockKind) \
    FIELD(SETTING_SEED, seed, int64_t) \
    FIELD(SETTING_SPEED, speed, Speed) \
    FIELD(SETTING_PROCS, procs, int32_t) \
    FIELD(SETTING_STEAL, steal, StealRule) \
    FIELD(SETTING_IDLE, idle, IdleRule) \
    FIELD(SETTING_SEARCH, search, SearchRule) \
    FIELD(SETTING_RUNNEXT, runnext, bool) \
    FIELD(SETTING_RING, ring, uint32_t) \
    FIELD(SETTING_GLOBAL_CHECK, global_check, uint32_t) \
    FIELD(SETTING_PREEMPT, preempt, PreemptRule) \
    FIELD(SETTING_SLICE, slice, Nanos) \
    FIELD(SETTING_HANDOFF, handoff, HandoffRule) \
    FIELD(SETTING_DICE, dice, DiceRule) \
    FIELD(SETTING_DC, dc, int32_t) \
    FIELD(SETTING_CRIT, crit, bool) \
    FIELD(SETTING_FUMBLE, fumble, bool) \
    FIELD(SETTING_ADVANTAGE, advantage, AdvantageRule) \
    FIELD(SETTING_ROLL_COST, roll_cost, Nanos) \
    FIELD(SETTING_OP_COST, op_cost, Nanos) \
    FIELD(SETTING_VICTIM, victim, VictimRule) \
    FIELD(SETTING_LOOK_COST, look_cost, Nanos) \
    FIELD(SETTING_INSPIRATION, inspiration, uint32_t) \
    FIELD(SETTING_SCORE, score, bool) \
    FIELD(SETTING_WORK, work, WorkRule) \
    FIELD(SETTING_PACE, pace, bool) \
    FIELD(SETTING_CORES, cores, int32_t) \
    FIELD(SETTING_QUOTA, quota, Nanos)
// clang-format on

typedef enum { VALUE_CHOICE, VALUE_NUMBER, VALUE_DURATION, VALUE_SPEED, VALUE_CPUS } ValueKind;

typedef struct {
    const char *name;
    const char *help;           /* one line, at most 62 columns */
    const char *const *choices; /* VALUE_CHOICE: the word for each value from 0 to max */
    /* What Go does, as a clause: "a time slice is 10ms". That is the initial value, and any other
     * departs from Go. NULL where Go has no such rule. */
    const char *in_go;
    const char *no_limit; /* the word for 0, which is then allowed besides min to max; or NULL */
    int64_t min, max;
    int64_t initial;
    ValueKind kind;
    bool fixed;  /* cannot change mid-run */
    bool screen; /* the player's business: the engine never sees it, and no event tells of it */
} SettingInfo;

const SettingInfo *setting_info(SettingId id);

/* Whether gmpscope 0.1.0 had it. A later setting's name may be a parameter's in a stored scenario,
 * and stored recordings do not mention it. */
static inline bool setting_is_original(SettingId id)
{
    return id <= SETTING_PACE;
}

Settings settings_default(void);

/* Any setting as a number: a choice's index, 0 or 1 for off or on, nanoseconds, a Speed. */
int64_t settings_get(const Settings *settings, SettingId id);
void settings_put(Settings *settings, SettingId id, int64_t value);

bool setting_find(const char *name, SettingId *id, Problem *problem);
bool setting_parse(SettingId id, const char *text, int64_t *value, Problem *problem);

/* Whether setting_parse could have given this value. */
bool setting_allows(SettingId id, int64_t value);

/* The value as it would be typed, exactly: setting_parse gives it back. */
Label setting_label(SettingId id, int64_t value);

/* Refuses settings that do not go together: `op-cost 0` in lockstep. */
bool settings_check(const Settings *settings, Problem *problem);
