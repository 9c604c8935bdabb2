#include "engine/event/settings.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "engine/base/fatal.h"
#include "engine/base/literal.h"
#include "engine/base/seed.h"

static const char *const SWITCH[] = {"off", "on"};
static const char *const CLOCKS[] = {"live", "lockstep"};
static const char *const STEALS[] = {"half", "middle", "none", "one", "all", "margin"};
static const char *const VICTIMS[] = {"random", "next", "last", "two", "richest", "manual"};
static const char *const IDLES[] = {"park", "retire"};
static const char *const SEARCHES[] = {"global-first", "steal-first"};
static const char *const PREEMPTS[] = {"async", "cooperative", "off"};
static const char *const HANDOFFS[] = {"sysmon", "immediate", "off"};
static const char *const DICE[] = {"off", "on", "manual"};
static const char *const ADVANTAGES[] = {"off", "on", "against"};
static const char *const WORKS[] = {"wait", "burn"};

#define CHOICE(words) .kind = VALUE_CHOICE, .choices = (words), .max = (int64_t)COUNT_OF(words) - 1
#define RANGE(of, from, to) .kind = (of), .min = (from), .max = (to)

// clang-format off
static const SettingInfo SETTINGS[SETTING_COUNT] = {
    [SETTING_CLOCK] = {.name = "clock", CHOICE(CLOCKS), .fixed = true,
        .help = "Real threads that race, or virtual time that repeats exactly"},
    [SETTING_SEED] = {.name = "seed", RANGE(VALUE_NUMBER, 0, MAX_SEED), .initial = SEED_UNSET,
        .fixed = true, .help = "Decides the dice, the order of victims and the tasks' lengths"},
    [SETTING_SPEED] = {.name = "speed", RANGE(VALUE_SPEED, MIN_SPEED, MAX_SPEED),
        .initial = SECOND / 50, .screen = true, .help = "Engine time for each unit of wall time"},
    [SETTING_PROCS] = {.name = "procs", RANGE(VALUE_NUMBER, 1, MAX_PROCS), .initial = 4,
        .help = "GOMAXPROCS: the number of Ps, and so of Gs that run at once"},
    [SETTING_STEAL] = {.name = "steal", CHOICE(STEALS),
        .help = "What a thief takes; margin goes by the roll",
        .in_go = "a thief takes the older half of a queue"},
    [SETTING_IDLE] = {.name = "idle", CHOICE(IDLES),
        .help = "A thread that finds no work parks, or leaves for good",
        .in_go = "a thread that finds no work parks until it is needed"},
    [SETTING_SEARCH] = {.name = "search", CHOICE(SEARCHES),
        .help = "Where a P with an empty queue looks first",
        .in_go = "a P looks at the global queue before it steals"},
    [SETTING_RUNNEXT] = {.name = "runnext", CHOICE(SWITCH), .initial = 1,
        .help = "The G started or woken last runs next, ahead of the queue",
        .in_go = "the G that was started or woken last runs next"},
    [SETTING_RING] = {.name = "ring", RANGE(VALUE_NUMBER, 4, MAX_RING), .initial = 256,
        .fixed = true, .help = "How many Gs a local queue holds before half of it spills",
        .in_go = "a local queue holds 256 Gs"},
    [SETTING_GLOBAL_CHECK] = {.name = "global-check", RANGE(VALUE_NUMBER, 0, 1000000),
        .initial = 61,
        .help = "Ticks between a busy P's looks at the global queue; 0 is never",
        .in_go = "a busy P looks at the global queue every 61 ticks"},
    [SETTING_PREEMPT] = {.name = "preempt", CHOICE(PREEMPTS),
        .help = "A G past its slice stops at SIGURG, at a safe point, or never",
        .in_go = "a signal stops a G that runs too long, since 1.14"},
    [SETTING_SLICE] = {.name = "slice", RANGE(VALUE_DURATION, MICROSECOND, MAX_DURATION),
        .initial = 10 * MILLISECOND,
        .help = "How long a G may run before sysmon asks it to give way",
        .in_go = "a time slice is 10ms"},
    [SETTING_HANDOFF] = {.name = "handoff", CHOICE(HANDOFFS),
        .help = "A blocked thread loses its P to sysmon, at once, or never",
        .in_go = "sysmon takes the P from a thread that stays blocked"},
    [SETTING_DICE] = {.name = "dice", CHOICE(DICE),
        .help = "A thief must roll a d20 to steal; with manual, you roll it",
        .in_go = "there is no die: a thief just steals"},
    [SETTING_DC] = {.name = "dc", RANGE(VALUE_NUMBER, 1, DIE_FACES + 1), .initial = 11,
        .help = "Difficulty class: a roll passes if it is at least this"},
    [SETTING_CRIT] = {.name = "crit", CHOICE(SWITCH),
        .help = "A natural 20 always passes, and takes the whole queue"},
    [SETTING_FUMBLE] = {.name = "fumble", CHOICE(SWITCH),
        .help = "A natural 1 always fails, ends the search and costs a turn"},
    [SETTING_ADVANTAGE] = {.name = "advantage", CHOICE(ADVANTAGES),
        .help = "Roll two dice and keep the higher (on) or the lower (against)"},
    [SETTING_ROLL_COST] = {.name = "roll-cost", RANGE(VALUE_DURATION, 0, MAX_DURATION),
        .initial = 100 * MICROSECOND, .help = "Engine time that one roll takes"},
    [SETTING_OP_COST] = {.name = "op-cost", RANGE(VALUE_DURATION, 0, SECOND), .initial = 250,
        .help = "Engine time of a dispatch or an untimed statement"},
    [SETTING_WORK] = {.name = "work", CHOICE(WORKS),
        .help = "A running G's thread waits out its time, or burns real CPU"},
    [SETTING_PACE] = {.name = "pace", CHOICE(SWITCH), .initial = 1, .screen = true,
        .help = "Dwell on each notable event for long enough to read it"},
    [SETTING_VICTIM] = {.name = "victim", CHOICE(VICTIMS),
        .help = "Whom a thief tries; with manual, you pick",
        .in_go = "a thief tries the other Ps in a random order"},
    [SETTING_LOOK_COST] = {.name = "look-cost", RANGE(VALUE_DURATION, 0, SECOND),
        .initial = 10 * MICROSECOND,
        .help = "Engine time to size up one queue, for two, richest and manual"},
    [SETTING_INSPIRATION] = {.name = "inspiration", RANGE(VALUE_NUMBER, 0, 20),
        .help = "How many failed rolls you may throw again, at no cost in time"},
    [SETTING_SCORE] = {.name = "score", CHOICE(SWITCH), .fixed = true,
        .help = "End by measuring the run against plain Go and careless play"},
    [SETTING_CORES] = {.name = "cores", RANGE(VALUE_NUMBER, 1, MAX_PROCS), .no_limit = "enough",
        .help = "How many threads can run at once; the rest take turns"},
    [SETTING_QUOTA] = {.name = "quota", RANGE(VALUE_CPUS, SECOND / 100, MAX_PROCS * SECOND),
        .no_limit = "off", .help = "A container's limit in CPUs: past it, all threads stand still"},
};

#define GET(id, field, type) case id: return (int64_t)settings->field;
#define PUT(id, field, type) case id: settings->field = (type)value; return;
// clang-format on

const SettingInfo *setting_info(SettingId id)
{
    REQUIRE(id < SETTING_COUNT);
    return &SETTINGS[id];
}

int64_t settings_get(const Settings *settings, SettingId id)
{
    switch (id) {
        SETTING_FIELDS(GET)
    case SETTING_COUNT:
        break;
    }
    fatal("bug: there is no setting %u", id);
}

void settings_put(Settings *settings, SettingId id, int64_t value)
{
    switch (id) {
        SETTING_FIELDS(PUT)
    case SETTING_COUNT:
        break;
    }
    fatal("bug: there is no setting %u", id);
}

Settings settings_default(void)
{
    Settings settings = {0};
    for (SettingId id = 0; id < SETTING_COUNT; id++)
        settings_put(&settings, id, SETTINGS[id].initial);
    return settings;
}

bool setting_find(const char *name, SettingId *id, Problem *problem)
{
    const char *names[SETTING_COUNT];
    for (size_t i = 0; i < SETTING_COUNT; i++)
        names[i] = SETTINGS[i].name;
    size_t index = 0;
    if (!literal_choice(name, "setting", names, SETTING_COUNT, &index, problem))
        return false;
    *id = (SettingId)index;
    return true;
}

static bool parse_choice(const SettingInfo *info, const char *text, int64_t *value,
                         Problem *problem)
{
    char what[MAX_NAME];
    (void)snprintf(what, sizeof what, "%s value", info->name);
    size_t index = 0;
    if (!literal_choice(text, what, info->choices, (size_t)info->max + 1, &index, problem))
        return false;
    *value = (int64_t)index;
    return true;
}

static bool parse_kind(const SettingInfo *info, const char *text, int64_t *value, Problem *problem)
{
    if (info->kind == VALUE_CHOICE)
        return parse_choice(info, text, value, problem);
    if (info->kind == VALUE_NUMBER)
        return literal_number(text, info->name, info->min, info->max, value, problem);
    if (info->kind == VALUE_SPEED)
        return literal_speed(text, value, problem);
    if (info->kind == VALUE_CPUS)
        return literal_cpus(text, value, problem);
    return literal_duration(text, value, problem);
}

bool setting_parse(SettingId id, const char *text, int64_t *value, Problem *problem)
{
    const SettingInfo *info = setting_info(id);
    int64_t parsed = 0;
    if (id == SETTING_SEED)
        return seed_parse(text, value, problem);
    if (info->no_limit && strcasecmp(text, info->no_limit) == 0) {
        *value = 0;
        return true;
    }
    const bool valid = parse_kind(info, text, &parsed, problem);
    if (info->no_limit && (!valid || parsed < info->min || parsed > info->max))
        return problem_set(
            problem, "%s must be '%s' or %s from %s to %s, not '%.64s'", info->name, info->no_limit,
            info->kind == VALUE_CPUS ? "a number of CPUs" : "a whole number",
            setting_label(id, info->min).text, setting_label(id, info->max).text, text);
    if (!valid)
        return false;
    if (!setting_allows(id, parsed))
        return problem_set(problem, "%s must be %sfrom %s to %s, not '%.64s'", info->name,
                           id == SETTING_RING ? "a power of two " : "",
                           setting_label(id, info->min).text, setting_label(id, info->max).text,
                           text);
    *value = parsed;
    return true;
}

bool setting_allows(SettingId id, int64_t value)
{
    if (id < SETTING_COUNT && SETTINGS[id].no_limit && value == 0)
        return true;
    if (id >= SETTING_COUNT || value < SETTINGS[id].min || value > SETTINGS[id].max)
        return false;
    return id != SETTING_RING || (value & (value - 1)) == 0;
}

Label setting_label(SettingId id, int64_t value)
{
    const SettingInfo *info = setting_info(id);
    Label label;
    if (id == SETTING_SEED && value == SEED_UNSET)
        (void)snprintf(label.text, sizeof label.text, "drawn");
    else if (info->no_limit && value == 0)
        (void)snprintf(label.text, sizeof label.text, "%s", info->no_limit);
    else if (info->kind == VALUE_CPUS && setting_allows(id, value))
        label = speed_decimal_label(value);
    else if (info->kind == VALUE_NUMBER || !setting_allows(id, value))
        (void)snprintf(label.text, sizeof label.text, "%" PRId64, value);
    else if (info->kind == VALUE_CHOICE)
        (void)snprintf(label.text, sizeof label.text, "%s", info->choices[value]);
    else if (info->kind == VALUE_SPEED)
        label = literal_speed_label(value);
    else
        label = nanos_exact_label(value);
    return label;
}

bool settings_check(const Settings *settings, Problem *problem)
{
    if (settings->clock == CLOCK_LOCKSTEP && settings->op_cost == 0)
        return problem_set(problem, "op-cost 0 needs the live clock: in lockstep, time would never "
                                    "pass; try op-cost 1ns");
    return true;
}
