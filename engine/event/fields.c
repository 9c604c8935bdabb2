#include "engine/event/fields.h"

/* Where in the Event a field comes from. */
typedef enum { G, P, M, HOW, OTHER, VALUE, EXTRA, LINE, FACE, DROPPED, DC, CRIT, FUMBLE } Source;

/* How to read it. */
typedef enum {
    AS_NUMBER,
    AS_ID,
    AS_COUNT, /* counts from 1, so none if 0 */
    AS_TIME,  /* none if NEVER */
    AS_FLAG,
    AS_WORD,
    AS_FUNC,
    AS_KEY,
    AS_SETTING,
    AS_TEXT,
    AS_GS,
    /* Of a park; each is none unless that is what the G waits for. */
    AS_CHAN,
    AS_MUTEX,
    AS_DUE,
    AS_HOLDER,
    AS_CHILDREN,
    /* Of a real program. */
    AS_UNKNOWN,
    AS_THREAD, /* none if NO_ID, like the next two */
    AS_PROC,
    AS_REASON,
    AS_FIGURE, /* of a sample; the source is a SampleFigure */
    AS_LIST,   /* likewise a SampleList */
} Reading;

typedef struct {
    const char *name;
    Source source;
    Reading reading;
    const char *const *words; /* AS_WORD: in the enum's order, then NULL */
} FieldRule;

static const char *const name_kinds[] = {"scenario", "title",  "func", "chan",
                                         "mutex",    "reason", NULL};
static const char *const endings[] = {"done",  "time",  "deadlock", "quit",
                                      "limit", "panic", "cut",      NULL};
static const char *const queues[] = {"runnext", "local", "global", NULL};
static const char *const froms[] = {"runnext", "local", "global", "steal", "net", "syscall", NULL};
static const char *const works[] = {"cpu", "spin", NULL};
static const char *const waits[] = {"sleep", "net", "send", "recv", "lock", "wait", NULL};
static const char *const wakers[] = {"timer",    "net",      "chan",    "close", "unlock",
                                     "starving", "children", "syscall", NULL};
static const char *const preemptions[] = {"sigurg", "safe-point", "procs", NULL};
static const char *const outcomes[] = {"failed", "stole", "empty", NULL};
static const char *const loots[] = {"half", "runnext", "all", "middle", NULL};
static const char *const spills[] = {"full", "removed", NULL};
static const char *const acquire_reasons[] = {"work", "spin",    "handoff", "recheck",
                                              "poll", "syscall", NULL};
static const char *const releases[] = {"idle", "retired", "removed", NULL};
static const char *const handoffs[] = {"sysmon", "immediate", "return", "block", NULL};
static const char *const sleeps[] = {"parked", "polling", "resting", "retiring", "retired", NULL};
static const char *const seen_gs[] = {"runnable", "running", "syscall", "waiting", "gone", NULL};
static const char *const seen_ms[] = {"there", "spinning", "gone", NULL};
static const char *const streams[] = {"stdout", "stderr", NULL};
static const char *const torns[] = {"sample", "roll", "dropped", NULL};
static const char *const gc_steps[] = {"mark-begin", "mark-end", "pause-begin", "pause-end", NULL};
static const char *const origins[] = {"cue", "typed", NULL};

/* clang-format off */
#define FIELD(name, source, reading) {name, source, reading, NULL}
#define WORD(name, source, words) {name, source, AS_WORD, words}
#define THE_M FIELD("m", M, AS_ID)
#define P_M FIELD("p", P, AS_ID), THE_M
#define G_P_M FIELD("g", G, AS_COUNT), P_M
#define THE_LINE FIELD("line", LINE, AS_COUNT)
#define THE_TEXT FIELD("text", G, AS_TEXT)
#define THE_GS FIELD("gs", G, AS_GS)
#define THE_VICTIM FIELD("victim", OTHER, AS_ID)

static const FieldRule rules[EV_KIND_COUNT][MAX_FIELDS] = {
    [EV_START] = {FIELD("index", OTHER, AS_NUMBER), FIELD("part", G, AS_TEXT)},
    [EV_NAME] = {WORD("of", HOW, name_kinds), FIELD("index", OTHER, AS_ID), THE_TEXT},
    [EV_SET] = {FIELD("key", OTHER, AS_KEY), FIELD("value", VALUE, AS_SETTING),
                FIELD("change", HOW, AS_FLAG)},
    [EV_END] = {WORD("ended", HOW, endings), THE_TEXT, THE_LINE},
    [EV_SPAWN] = {G_P_M, FIELD("func", OTHER, AS_FUNC), FIELD("n", EXTRA, AS_NUMBER),
                  FIELD("parent", VALUE, AS_COUNT), WORD("to", HOW, queues), THE_LINE},
    [EV_RUN] = {G_P_M, WORD("from", HOW, froms), FIELD("tick", VALUE, AS_NUMBER),
                FIELD("fairness", EXTRA, AS_FLAG)},
    [EV_WORK] = {G_P_M, WORD("kind", HOW, works), FIELD("left", VALUE, AS_TIME),
                 FIELD("done", EXTRA, AS_NUMBER), THE_LINE},
    [EV_EXIT] = {G_P_M},
    [EV_PARK] = {G_P_M, WORD("reason", HOW, waits), FIELD("chan", OTHER, AS_CHAN),
                 FIELD("mutex", OTHER, AS_MUTEX), FIELD("until", VALUE, AS_DUE),
                 FIELD("holder", VALUE, AS_HOLDER), FIELD("children", VALUE, AS_CHILDREN), THE_LINE},
    [EV_READY] = {G_P_M, WORD("to", HOW, queues), WORD("by", OTHER, wakers),
                  FIELD("waker", VALUE, AS_COUNT)},
    [EV_YIELD] = {G_P_M, WORD("to", HOW, queues), THE_LINE},
    [EV_SIGNAL] = {P_M, WORD("by", HOW, preemptions), FIELD("after", VALUE, AS_TIME)},
    [EV_PREEMPT] = {G_P_M, WORD("by", HOW, preemptions), THE_LINE},
    [EV_SYSCALL] = {G_P_M, FIELD("until", VALUE, AS_TIME), FIELD("blocked", HOW, AS_FLAG), THE_LINE},
    [EV_PRINT] = {G_P_M, THE_TEXT, THE_LINE},
    [EV_SEARCH] = {P_M, FIELD("spinning", HOW, AS_FLAG)},
    [EV_ROLL] = {P_M, THE_VICTIM, FIELD("face", FACE, AS_NUMBER), WORD("outcome", HOW, outcomes),
                 FIELD("dc", DC, AS_NUMBER), FIELD("dropped", DROPPED, AS_COUNT),
                 FIELD("crit", CRIT, AS_FLAG), FIELD("fumble", FUMBLE, AS_FLAG),
                 FIELD("pass", VALUE, AS_NUMBER)},
    [EV_STEAL] = {P_M, THE_VICTIM, THE_GS, FIELD("had", EXTRA, AS_NUMBER), WORD("loot", HOW, loots),
                  FIELD("pass", VALUE, AS_NUMBER)},
    [EV_SPILL] = {P_M, THE_GS, WORD("why", HOW, spills)},
    [EV_REFILL] = {P_M, THE_GS},
    [EV_CONTEND] = {P_M, FIELD("owner", OTHER, AS_ID), FIELD("waited", VALUE, AS_TIME)},
    [EV_ASK_ROLL] = {P_M, THE_VICTIM, FIELD("faces", VALUE, AS_NUMBER)},
    [EV_THREAD] = {THE_M},
    [EV_ACQUIRE] = {P_M, WORD("why", HOW, acquire_reasons)},
    [EV_RELEASE] = {P_M, WORD("why", HOW, releases)},
    [EV_HANDOFF] = {P_M, FIELD("to", OTHER, AS_ID), WORD("by", HOW, handoffs)},
    [EV_SLEEP] = {P_M, WORD("why", HOW, sleeps), FIELD("until", VALUE, AS_TIME)},
    [EV_SYSMON] = {FIELD("sleep", VALUE, AS_TIME)},
    [EV_BURST] = {FIELD("g", G, AS_COUNT), FIELD("p", P, AS_ID), FIELD("count", VALUE, AS_NUMBER),
                  FIELD("func", OTHER, AS_FUNC), FIELD("hog", HOW, AS_FLAG)},
    [EV_BLOCK] = {THE_M, FIELD("until", VALUE, AS_TIME)},
    [EV_UNBLOCK] = {THE_M},
    [EV_COMMAND] = {THE_TEXT, FIELD("refused", EXTRA, AS_FLAG), WORD("origin", HOW, origins),
                    FIELD("turn", VALUE, AS_NUMBER), THE_LINE},
};

#define UNKNOWN(name) FIELD(name, G, AS_UNKNOWN)
#define FIGURE(name, figure) FIELD(name, (Source)(figure), AS_FIGURE)
#define LIST(name, list) FIELD(name, (Source)(list), AS_LIST)
#define REAL_P_M FIELD("p", P, AS_PROC), FIELD("m", M, AS_THREAD)
#define REAL_G_P_M FIELD("g", G, AS_COUNT), REAL_P_M

/* A real program's events, where they differ from the engine's. */
static const FieldRule watched_rules[EV_KIND_COUNT][MAX_FIELDS] = {
    [EV_SPAWN] = {REAL_G_P_M, FIELD("func", OTHER, AS_FUNC), FIELD("n", EXTRA, AS_NUMBER),
                  FIELD("parent", VALUE, AS_COUNT)},
    [EV_RUN] = {REAL_G_P_M, WORD("from", HOW, froms)},
    [EV_EXIT] = {REAL_G_P_M},
    [EV_PARK] = {REAL_G_P_M, FIELD("reason", OTHER, AS_REASON)},
    [EV_READY] = {REAL_G_P_M, FIELD("waker", VALUE, AS_COUNT)},
    [EV_YIELD] = {REAL_G_P_M},
    [EV_PREEMPT] = {REAL_G_P_M},
    [EV_SYSCALL] = {REAL_G_P_M},
    [EV_ROLL] = {REAL_P_M, THE_VICTIM, FIELD("face", FACE, AS_NUMBER), WORD("outcome", HOW, outcomes),
                 UNKNOWN("dc")},
    [EV_THREAD] = {FIELD("m", VALUE, AS_NUMBER)},
    [EV_ACQUIRE] = {REAL_P_M},
    [EV_RELEASE] = {REAL_P_M},
    [EV_HANDOFF] = {REAL_P_M},
    [EV_SOURCE] = {THE_TEXT, FIELD("knows", EXTRA, AS_NUMBER)},
    [EV_SAMPLE] = {FIELD("procs", OTHER, AS_NUMBER), FIGURE("threads", SAMPLE_THREADS),
                   FIGURE("global", SAMPLE_GLOBAL), LIST("local", LIST_LOCAL),
                   FIELD("uptime", VALUE, AS_TIME), FIGURE("idle_procs", SAMPLE_IDLE_PROCS),
                   FIGURE("spinning", SAMPLE_SPINNING), FIGURE("need_spinning", SAMPLE_NEED_SPINNING),
                   FIGURE("idle_threads", SAMPLE_IDLE_THREADS), LIST("ticks", LIST_TICKS),
                   LIST("statuses", LIST_STATUSES)},
    [EV_SEEN_G] = {REAL_G_P_M, WORD("state", HOW, seen_gs), FIELD("reason", OTHER, AS_REASON),
                   FIELD("func", VALUE, AS_FUNC)},
    [EV_SEEN_M] = {REAL_P_M, WORD("state", HOW, seen_ms)},
    [EV_OUTPUT] = {THE_TEXT, WORD("stream", HOW, streams)},
    [EV_TORN] = {WORD("what", HOW, torns), THE_LINE, FIELD("bytes", VALUE, AS_COUNT)},
    [EV_GC] = {WORD("step", HOW, gc_steps), THE_TEXT},
};
/* clang-format on */

static int64_t fetch(const Event *event, Source source)
{
    switch (source) {
    case G:
        return event->g;
    case P:
        return event->p;
    case M:
        return event->m;
    case HOW:
        return event->how;
    case OTHER:
        return event->other;
    case VALUE:
        return event->value;
    case EXTRA:
        return event->extra;
    case LINE:
        return event->line;
    case FACE:
        return roll_face(event);
    case DROPPED:
        return roll_dropped(event);
    case DC:
        return roll_dc(event);
    case CRIT:
        return roll_special(event) & ROLL_CRIT;
    case FUMBLE:
        return roll_special(event) & ROLL_FUMBLE;
    }
    return 0;
}

static const char *word_at(const char *const *words, int64_t index)
{
    for (int64_t i = 0; words[i]; i++) {
        if (i == index) {
            return words[i];
        }
    }
    return "?";
}

const char *ending_name(Ending ending)
{
    return word_at(endings, ending);
}

static Field word(const char *text)
{
    return (Field){.type = FIELD_WORD, .word = text};
}

static Field number_if(bool present, FieldType type, int64_t number)
{
    return (Field){.type = present ? type : FIELD_NONE, .number = number};
}

static Field name_if(bool present, const Model *model, const char *(*name)(const Model *, int32_t),
                     int64_t index)
{
    return present && model ? word(name(model, (int32_t)index))
                            : number_if(present, FIELD_NUMBER, index);
}

Field setting_field(SettingId id, int64_t value)
{
    const SettingInfo *info = setting_info(id);
    Field field = number_if(true, info->kind == VALUE_DURATION ? FIELD_TIME : FIELD_NUMBER, value);
    if (info->kind == VALUE_CHOICE) {
        field = word(setting_allows(id, value) ? info->choices[value] : "?");
    }
    field.name = "value";
    return field;
}

static Field read_sample(const FieldRule *rule, const Event *sample)
{
    if (!sample_is_whole(sample)) {
        return (Field){.type = FIELD_NONE};
    }
    if (rule->reading == AS_FIGURE) {
        const uint32_t figure = sample->gs[rule->source];
        return number_if(figure != NOT_SAMPLED, FIELD_NUMBER, figure);
    }
    const uint32_t *list = sample_list(sample, (SampleList)rule->source);
    return (Field){.type = list ? FIELD_LIST : FIELD_NONE, .number = sample->other, .list = list};
}

static Field read_watched(const FieldRule *rule, const Event *event, const Model *model)
{
    if (rule->reading >= AS_FIGURE) {
        return read_sample(rule, event);
    }
    const int64_t value = fetch(event, rule->source);
    if (rule->reading == AS_UNKNOWN || value == NO_ID) {
        return (Field){.type = FIELD_NONE};
    }
    if (model && rule->reading == AS_REASON) {
        return word(watched_reason(&model->watched, (int32_t)value));
    }
    const bool thread = model && rule->reading == AS_THREAD;
    return number_if(true, FIELD_NUMBER, thread ? model_m_id(model, (int32_t)value) : value);
}

static Field read_field(const FieldRule *rule, const Event *event, const Model *model)
{
    const int64_t value = fetch(event, rule->source);
    const bool is_setting = event->other >= 0 && event->other < SETTING_COUNT;
    switch (rule->reading) {
    case AS_NUMBER:
        break;
    case AS_ID:
        return number_if(true, FIELD_ID, value);
    case AS_COUNT:
        return number_if(value != 0, FIELD_NUMBER, value);
    case AS_TIME:
        return number_if(value != NEVER, FIELD_TIME, value);
    case AS_FLAG:
        return number_if(true, FIELD_FLAG, value != 0);
    case AS_WORD:
        return word(word_at(rule->words, value));
    case AS_FUNC:
        return name_if(true, model, model_func_name, value);
    case AS_KEY:
        return word(is_setting ? setting_info((SettingId)value)->name : "?");
    case AS_SETTING:
        return is_setting ? setting_field((SettingId)event->other, value) : word("?");
    case AS_TEXT:
        return word(event->text ? event->text : "");
    case AS_GS:
        return (Field){.type = FIELD_GS};
    case AS_CHAN:
        return name_if(event->how == WAIT_SEND || event->how == WAIT_RECV, model, model_chan_name,
                       value);
    case AS_MUTEX:
        return name_if(event->how == WAIT_MUTEX, model, model_mutex_name, value);
    case AS_DUE:
        return number_if((event->how == WAIT_SLEEP || event->how == WAIT_NET) && value != NEVER,
                         FIELD_TIME, value);
    case AS_HOLDER:
        return number_if(event->how == WAIT_MUTEX && value != NO_G, FIELD_NUMBER, value);
    case AS_CHILDREN:
        return number_if(event->how == WAIT_CHILDREN, FIELD_NUMBER, value);
    default:
        return read_watched(rule, event, model);
    }
    return number_if(true, FIELD_NUMBER, value);
}

/* What stands in for the unknown in a real program's event must not pass for a fact. */
static bool is_stand_in(const FieldRule *rule, const Event *event)
{
    return (rule->words == froms && event->how != FROM_SYSCALL) ||
           (rule->reading == AS_FUNC && fetch(event, rule->source) == UNKNOWN_FUNC);
}

size_t event_fields(const Event *event, const Model *model, Field fields[MAX_FIELDS])
{
    if (event->kind >= EV_KIND_COUNT) {
        return 0;
    }
    const bool watched = event->kind >= EV_SOURCE ||
                         (model && model->watched.on && watched_rules[event->kind][0].name);
    const FieldRule *row = watched ? watched_rules[event->kind] : rules[event->kind];
    size_t count = 0;
    for (; count < MAX_FIELDS && row[count].name; count++) {
        fields[count] = watched && is_stand_in(&row[count], event)
                            ? (Field){.type = FIELD_NONE}
                            : read_field(&row[count], event, model);
        fields[count].name = row[count].name;
    }
    return count;
}
