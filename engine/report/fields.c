#include "engine/report/fields.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "engine/report/sentence.h"

/* Where in the Event a field comes from. */
typedef enum {
    G,
    P,
    M,
    HOW,
    OTHER,
    VALUE,
    EXTRA,
    LINE,
    FACE,
    DROPPED,
    DC,
    CRIT,
    FUMBLE,
    BLOCKED,
    BONUS
} Source;

/* How to read it. */
typedef enum {
    AS_NUMBER,
    AS_ID,
    AS_COUNT, /* counts from 1, so none if 0 */
    AS_TIME,  /* none if NEVER */
    AS_FLAG,
    AS_WORD,
    AS_ENDING,
    AS_FUNC,
    AS_CHAN,
    AS_MUTEX,
    AS_KEY,
    AS_SETTING,
    AS_TEXT,
    AS_GS,
    AS_LINE,
    AS_FILE,
    /* Of a watched program; each is none where its source does not show it. */
    AS_UNKNOWN,
    AS_REAL_P,
    AS_REAL_M,
    AS_REAL_FUNC,
    AS_REASON,
    AS_FIGURE,
    AS_LIST,
} Reading;

typedef struct {
    const char *name;
    Source source;
    Reading reading;
    uint32_t only_if; /* a bit for each `how` that has the field; 0 for all */
    bool in_go;       /* only a program with the probe in it, or whose files are known, has it */
    uint32_t part;    /* of a sample: a SampleFigure or a SampleList */
    const char *const *words; /* AS_WORD: in the enum's order; none where one is NULL */
    size_t word_count;
} FieldRule;

// clang-format off
#define FIELD_IF(hows, key, from, as) {.name = (key), .source = (from), .reading = (as), .only_if = (hows)}
#define IN_GO_IF(hows, key, from, as) {.name = (key), .source = (from), .reading = (as), .only_if = (hows), .in_go = true}
#define FIELD(key, from, as) FIELD_IF(0, key, from, as)
#define WORD(key, from, ...) {.name = (key), .source = (from), .reading = AS_WORD, \
    .words = (const char *const[]){__VA_ARGS__}, .word_count = COUNT_OF(((const char *[]){__VA_ARGS__}))}
#define TEXT(key) {.name = (key), .reading = AS_TEXT}
#define FIGURE(key, figure) {.name = (key), .reading = AS_FIGURE, .part = (figure)}
#define LIST(key, list) {.name = (key), .reading = AS_LIST, .part = (list)}

/* Fields that several kinds have. */
#define THE_M FIELD("m", M, AS_ID)
#define P_M FIELD("p", P, AS_ID), THE_M
#define G_P_M FIELD("g", G, AS_COUNT), P_M
#define REAL_P_M FIELD("p", P, AS_REAL_P), FIELD("m", M, AS_REAL_M)
#define REAL_G_P_M FIELD("g", G, AS_COUNT), REAL_P_M
#define THE_LINE FIELD("line", LINE, AS_LINE), IN_GO_IF(0, "file", LINE, AS_FILE)
#define REAL_LINE IN_GO_IF(0, "line", LINE, AS_LINE), IN_GO_IF(0, "file", LINE, AS_FILE)
#define THE_GS {.name = "gs", .reading = AS_GS}
#define THE_VICTIM FIELD("victim", OTHER, AS_ID)
#define THE_UNTIL FIELD("until", VALUE, AS_TIME)
#define TO_QUEUE WORD("to", HOW, "runnext", "local", "global")
#define BY_PREEMPTION WORD("by", HOW, "sigurg", "safe-point", "procs", "runtime", "pause")
#define FACE_AND_OUTCOME FIELD("face", FACE, AS_NUMBER), WORD("outcome", HOW, "failed", "stole", "empty")
#define SAME_FIELDS {0} /* as the engine's */

/* Each list ends with a rule that has no name. */
static const FieldRule *const RULES[EV_KIND_COUNT][PRODUCER_COUNT] = {
#define EVENT_KIND(kind, name, payload, weight, ...) {__VA_ARGS__},
#define ENGINE(checks, last_how, ...) [PRODUCER_ENGINE] = (const FieldRule[MAX_FIELDS + 1]){__VA_ARGS__}
#define WATCHED(checks, last_how, ...) [PRODUCER_WATCHED] = (const FieldRule[MAX_FIELDS + 1]){__VA_ARGS__}
#include "engine/event/kinds.h"
};
// clang-format on

static const Field NO_FIELD = {.type = FIELD_NONE};

static Field field_word(const char *word)
{
    return (Field){.type = FIELD_WORD, .word = word};
}

static Field field_number(FieldType type, int64_t number)
{
    return (Field){.type = type, .number = number};
}

static Field field_number_unless(int64_t none, FieldType type, int64_t number)
{
    return field_number(number == none ? FIELD_NONE : type, number);
}

static Field name_of(const Model *model, const char *(*name)(const Model *, int32_t), int64_t index)
{
    return model ? field_word(name(model, (int32_t)index)) : field_number(FIELD_NUMBER, index);
}

static const char *reason_name(const Model *model, int32_t reason)
{
    return watched_reason(&model->watched, reason);
}

Field setting_field(SettingId id, int64_t value)
{
    const SettingInfo *info = setting_info(id);
    if (info->kind == VALUE_CHOICE)
        return field_word(setting_allows(id, value) ? info->choices[value] : "?");
    if (info->no_limit && value == 0)
        return field_word(info->no_limit);
    if (info->kind == VALUE_CPUS)
        return setting_allows(id, value) ? field_number(FIELD_DECIMAL, value) : field_word("?");
    return field_number(info->kind == VALUE_DURATION ? FIELD_TIME : FIELD_NUMBER, value);
}

static Field read_sample(const FieldRule *rule, const Event *sample)
{
    if (!sample_is_whole(sample))
        return NO_FIELD;
    if (rule->reading == AS_FIGURE)
        return field_number_unless(NOT_SAMPLED, FIELD_NUMBER, sample->gs[rule->part]);
    const uint32_t *list = sample_list(sample, (SampleList)rule->part);
    return list ? (Field){.type = FIELD_LIST, .number = sample->other, .list = list} : NO_FIELD;
}

static Field read_place(const FieldRule *rule, uint32_t line, const Model *model)
{
    const Place place = model ? program_place(&model->program, line) : (Place){NULL, line};
    if (rule->reading == AS_LINE)
        return field_number_unless(0, FIELD_NUMBER, place.line);
    return place.file ? field_word(place.file) : NO_FIELD;
}

static Field read_word(const FieldRule *rule, int64_t value)
{
    const char *word = (uint64_t)value < rule->word_count ? rule->words[value] : "?";
    return word ? field_word(word) : NO_FIELD;
}

static ALWAYS_INLINE Field read_value(const FieldRule *rule, int64_t value, const Event *event,
                                      const Model *model)
{
    if (rule->only_if != 0 && (event->how >= 32 || !(rule->only_if >> event->how & 1)))
        return NO_FIELD;
    const bool is_setting = event->other >= 0 && event->other < SETTING_COUNT;
    switch (rule->reading) {
    case AS_NUMBER:
        return field_number(FIELD_NUMBER, value);
    case AS_ID:
        return field_number(FIELD_ID, value);
    case AS_COUNT:
        return field_number_unless(0, FIELD_NUMBER, value);
    case AS_TIME:
        return field_number_unless(NEVER, FIELD_TIME, value);
    case AS_FLAG:
        return field_number(FIELD_FLAG, value != 0);
    case AS_WORD:
        return read_word(rule, value);
    case AS_ENDING:
        return field_word(ending_name((Ending)value));
    case AS_FUNC:
        return name_of(model, model_func_name, value);
    case AS_CHAN:
        return name_of(model, model_chan_name, value);
    case AS_MUTEX:
        return name_of(model, model_mutex_name, value);
    case AS_KEY:
        return field_word(is_setting ? setting_info((SettingId)value)->name : "?");
    case AS_SETTING:
        return is_setting ? setting_field((SettingId)event->other, value) : field_word("?");
    case AS_TEXT:
        return field_word(event->text ? event->text : "");
    case AS_GS:
        return (Field){.type = FIELD_GS, .number = event->gs ? event->count : 0, .list = event->gs};
    case AS_LINE:
    case AS_FILE:
        return read_place(rule, event->line, model);
    case AS_UNKNOWN:
        break;
    case AS_REAL_P:
        return field_number_unless(NO_ID, FIELD_NUMBER, value);
    case AS_REAL_M:
        return field_number_unless(NO_ID, FIELD_NUMBER,
                                   model ? model_m_id(model, event->m) : value);
    case AS_REAL_FUNC:
        return value == UNKNOWN_FUNC ? NO_FIELD : name_of(model, model_func_name, value);
    case AS_REASON:
        return value == NO_ID ? NO_FIELD : name_of(model, reason_name, value);
    case AS_FIGURE:
    case AS_LIST:
        return read_sample(rule, event);
    }
    return NO_FIELD;
}

static const FieldRule *rules_for(const Event *event, const Model *model)
{
    static const FieldRule none = {0};
    if (event->kind >= EV_KIND_COUNT)
        return &none;
    const FieldRule *engine = RULES[event->kind][PRODUCER_ENGINE];
    const FieldRule *watched = RULES[event->kind][PRODUCER_WATCHED];
    return !engine || (model && model->watched.on && watched && watched->name) ? watched : engine;
}

size_t event_fields(const Event *event, const Model *model, Field fields[MAX_FIELDS])
{
    const int64_t sources[] = {
        [G] = event->g,
        [P] = event->p,
        [M] = event->m,
        [HOW] = event->how,
        [OTHER] = event->other,
        [VALUE] = event->value,
        [EXTRA] = event->extra,
        [LINE] = event->line,
        [FACE] = roll_face(event),
        [DROPPED] = roll_dropped(event),
        [BONUS] = roll_bonus(event),
        [DC] = roll_dc(event),
        [CRIT] = roll_special(event) & ROLL_CRIT,
        [FUMBLE] = roll_special(event) & ROLL_FUMBLE,
        [BLOCKED] = event->how == SYSCALL_BY_BLOCK,
    };
    size_t count = 0;
    for (const FieldRule *rule = rules_for(event, model); rule->name; rule++) {
        if (rule->in_go && !(model && program_is_go(&model->program)))
            continue;
        fields[count] = read_value(rule, sources[rule->source], event, model);
        fields[count++].name = rule->name;
    }
    return count;
}

FieldShape field_shape(EventKind kind, size_t index)
{
    const FieldRule *rule = rules_for(&(Event){.kind = (uint8_t)kind}, NULL) + index;
    switch (rule->reading) {
    case AS_TIME:
        return (FieldShape){.kind = SHAPE_TIME};
    case AS_FLAG:
        return (FieldShape){.kind = SHAPE_FLAG};
    case AS_WORD:
        for (size_t i = 0; i < rule->word_count; i++)
            if (!rule->words[i])
                return (FieldShape){.kind = SHAPE_WORD};
        return (FieldShape){SHAPE_CHOICE, rule->words, rule->word_count};
    case AS_FUNC:
    case AS_REAL_FUNC:
        return (FieldShape){.kind = SHAPE_FUNC};
    case AS_CHAN:
        return (FieldShape){.kind = SHAPE_CHAN};
    case AS_MUTEX:
        return (FieldShape){.kind = SHAPE_MUTEX};
    case AS_ENDING:
    case AS_KEY:
    case AS_SETTING:
    case AS_TEXT:
    case AS_REASON:
        return (FieldShape){.kind = SHAPE_WORD};
    case AS_GS:
    case AS_LIST:
        return (FieldShape){.kind = SHAPE_LIST};
    default:
        return (FieldShape){.kind = SHAPE_NUMBER};
    }
}

const Field *field_find(const Field *fields, size_t count, const char *name)
{
    const int32_t first = tolower((uint8_t)name[0]); /* most differ there, which saves a call */
    for (size_t i = 0; i < count; i++)
        if (fields[i].name[0] == first && strcasecmp(name, fields[i].name) == 0)
            return &fields[i];
    return NULL;
}

bool name_answers_to(const char *name, const char *typed)
{
    const char *dot = strchr(name, '@') ? NULL : strrchr(name, '.');
    const char *plain = dot ? dot + 1 : name;
    const size_t length = strcspn(plain, "#@");
    return strcasecmp(name, typed) == 0 ||
           (strlen(typed) == length && strncasecmp(plain, typed, length) == 0);
}

bool field_is_set(const Field *field)
{
    return field->type != FIELD_NONE && !(field->type == FIELD_ID && field->number == NO_ID) &&
           !(field->type == FIELD_FLAG && field->number == 0) &&
           !(field->type == FIELD_WORD && field->word[0] == '\0');
}

void field_write(Text *out, const Field *field)
{
    switch (field->type == FIELD_ID && field->number == NO_ID ? FIELD_NONE : field->type) {
    case FIELD_NONE:
        text_add(out, "none");
        break;
    case FIELD_NUMBER:
    case FIELD_ID:
        text_add(out, number_label(field->number).text);
        break;
    case FIELD_TIME:
        text_add(out, nanos_label(field->number).text);
        break;
    case FIELD_DECIMAL:
        text_add(out, speed_decimal_label(field->number).text);
        break;
    case FIELD_FLAG:
        text_add(out, field->number ? "yes" : "no");
        break;
    case FIELD_WORD:
        text_add(out, field->word);
        break;
    case FIELD_LIST:
        for (int64_t i = 0; i < field->number; i++)
            text_addf(out, "%s%u", i > 0 ? " " : "", field->list[i]);
        break;
    case FIELD_GS:
        sentence_gs(out, field->list, (uint32_t)field->number, NOTE_GS);
        break;
    }
}
