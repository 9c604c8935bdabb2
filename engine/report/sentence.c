/* Fills in the wordings of wordings.c. A sentence reads only its note, and names from the model,
 * because the model may have moved on since. */
#include "engine/report/sentence.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "engine/base/fatal.h"
#include "engine/report/fields.h"
#include "engine/report/wordings.h"

/* What a sentence is about. */
typedef struct {
    const Note *note;
    const Model *model;
    Field fields[MAX_FIELDS];
    size_t field_count;
} Subject;

void sentence_gs(Text *out, const GId *gs, uint32_t count, uint32_t most)
{
    const uint32_t shown = count <= most ? count : most - 1;
    for (uint32_t i = 0; i < shown; i++)
        text_addf(out, "%sG%u", i == 0 ? "" : i + 1 == count ? " and " : ", ", gs[i]);
    if (shown < count)
        text_addf(out, " and %s more", count_label(count - shown).text);
    text_add(out, count == 0 ? "nothing" : "");
}

/* "P1 rolled 20 against P0": a roll, or the one that allowed a steal. */
static void add_roll(Text *out, const Note *note)
{
    const Event roll = {.extra = note->event.kind == EV_ROLL ? note->event.extra : note->roll};
    text_addf(out, "P%d rolled %s%u", note->event.p, roll_special(&roll) ? "a natural " : "",
              roll_face(&roll));
    if (roll_bonus(&roll) != 0)
        text_addf(out, " %c %d", roll_bonus(&roll) < 0 ? '-' : '+', abs(roll_bonus(&roll)));
    if (roll_dropped(&roll) != 0)
        text_addf(out, " (not %u)", roll_dropped(&roll));
    text_addf(out, " against P%d", note->event.other);
}

/* Adds one of the phrases that a wording may name. False if there is no such phrase. */
static bool add_phrase(Text *out, const char *name, const Note *note, const Model *model)
{
    const Event *event = &note->event;
    const bool queue = strcmp(name, "queue") == 0;
    const bool place = strcmp(name, "place") == 0;
    if ((queue && event->how == QUEUE_GLOBAL) || (place && event->p == NO_ID))
        text_add(out, "the global queue");
    else if (queue)
        text_addf(out, "P%d's %s", event->p, event->how == QUEUE_RUNNEXT ? "runnext" : "queue");
    else if (place)
        text_addf(out, "P%d", event->p);
    else if (strcmp(name, "moved") == 0 && event->count <= GS_NAMED)
        sentence_gs(out, note->gs, event->count, GS_NAMED);
    else if (strcmp(name, "moved") == 0)
        text_addf(out, "%s goroutines", count_label(event->count).text);
    else if (strcmp(name, "waits") == 0)
        sentence_wait(out, &(ModelG){.reason = event->how, .object = event->other}, model);
    else if (strcmp(name, "roll") == 0)
        add_roll(out, note);
    else if (strcmp(name, "thread") == 0 && event->m == NO_ID)
        text_add(out, "A thread");
    else if (strcmp(name, "thread") == 0)
        text_addf(out, "M%" PRId64, model_m_id(model, event->m));
    else if (strcmp(name, "setting") == 0)
        text_add(out, setting_label((SettingId)event->other, event->value).text);
    else if (strcmp(name, "modifiers") == 0)
        text_addf(out, "bonus %+" PRId64 ", guard %+d", event->value, event->other);
    else if (strcmp(name, "ending") == 0)
        sentence_ending(out, model);
    else
        return false;
    return true;
}

/* What the note knows beyond its event's own fields. */
static Field note_field(const char *name, const Note *note, const Model *model)
{
    const Event *event = &note->event;
    const char *func = model_func_name(model, note->func);
    const struct {
        const char *name;
        FieldType type;
        int64_t number;
        const char *word;
    } values[] = {
        {"duration", FIELD_TIME, note->duration, NULL},
        {"pushed_out", FIELD_FLAG, note->about != NO_G && note->about == note->displaced, NULL},
        {"displaced", note->displaced != NO_G ? FIELD_NUMBER : FIELD_NONE, note->displaced, NULL},
        {"about", note->about != NO_G ? FIELD_NUMBER : FIELD_NONE, note->about, NULL},
        {"held", note->held != NO_G ? FIELD_NUMBER : FIELD_NONE, note->held, NULL},
        {"writer", event->g != NO_G ? FIELD_NUMBER : FIELD_NONE, event->g, NULL},
        {"its_func", FIELD_WORD, 0, func},
        {"known_func", FIELD_WORD, 0, note->func > UNKNOWN_FUNC ? func : ""},
        {"its_chan", FIELD_WORD, 0,
         note->object == NO_ID ? "" : model_chan_name(model, note->object)},
        {"its_mutex", FIELD_WORD, 0, model_mutex_name(model, note->object)},
        {"remaining", FIELD_TIME, event->value > event->t ? event->value - event->t : 0, NULL},
        {"inherited", FIELD_FLAG, note->inherited, NULL},
        {"rolled", FIELD_FLAG, note->roll != 0, NULL},
        {"took_none", FIELD_FLAG, event->count == 0, NULL},
        {"took_all", FIELD_FLAG, event->how == LOOT_ALL || event->extra <= event->count, NULL},
        {"left_one", FIELD_FLAG, event->count == 0 && event->extra == 1, NULL},
        {"repeats", note->repeats > 1 ? FIELD_NUMBER : FIELD_NONE, note->repeats, NULL},
        {"moved_in_all", FIELD_NUMBER, (int64_t)((uint64_t)note->repeats * event->count), NULL},
        {"has_advantage", FIELD_FLAG, event->how != ADVANTAGE_OFF, NULL},
        {"several", FIELD_FLAG, event->value != 1, NULL},
        {"first_thread", FIELD_FLAG, event->m == 0, NULL},
        {"awaited", FIELD_ID, note->object, NULL},
        {"all_local", FIELD_NUMBER, event->extra, NULL},
    };
    for (size_t i = 0; i < COUNT_OF(values); i++)
        if (strcmp(name, values[i].name) == 0)
            return (Field){name, values[i].type, values[i].number, values[i].word, NULL};
    fatal("bug: a sentence of '%s' names {%s}, which it lacks", event_name(event->kind), name);
}

static bool is_set(const char *name, const Subject *subject)
{
    const Field *own = field_find(subject->fields, subject->field_count, name);
    const Field field = own ? *own : note_field(name, subject->note, subject->model);
    return field_is_set(&field);
}

/* Adds the value of "name" or "name,", and returns whether it is set. */
static bool add_value(Text *out, const char *start, size_t length, const Subject *subject)
{
    const bool with_commas = start[length - 1] == ',';
    char name[MAX_NAME] = "";
    memcpy(name, start, length - with_commas);
    const Field *own = field_find(subject->fields, subject->field_count, name);
    if (!own && add_phrase(out, name, subject->note, subject->model))
        return true;
    const Field field = own ? *own : note_field(name, subject->note, subject->model);
    if (with_commas)
        text_add(out, count_label((uint64_t)field.number).text);
    else
        field_write(out, &field);
    return field_is_set(&field);
}

static void fill_in(Text *out, const char *text, const Subject *subject)
{
    Text before_bracket = *out;
    bool all_set = true;
    while (*text != '\0') {
        const size_t plain = strcspn(text, "{[]");
        text_add_bytes(out, text, plain);
        text += plain;
        if (*text == '{') {
            const size_t length = strcspn(++text, "}");
            all_set &= add_value(out, text, length, subject);
            text += length;
        } else if (*text == '[') {
            before_bracket = *out;
            all_set = true;
        } else if (*text == ']' && !all_set) {
            *out = before_bracket;
            out->data[out->length] = '\0';
        }
        text += *text != '\0';
    }
}

static void subject_init(Subject *subject, const Note *note, const Model *model)
{
    Event event = note->event;
    event.text = event_payload(event.kind) == PAYLOAD_TEXT ? note->text : (const char *)note->gs;
    subject->note = note;
    subject->model = model;
    subject->field_count = event_fields(&event, model, subject->fields);
}

void wording_fill_in(Text *out, const char *text, const Note *note, const Model *model)
{
    Subject subject;
    subject_init(&subject, note, model);
    fill_in(out, text, &subject);
}

static const char *find_wording(const Wording *wording, const Subject *subject)
{
    const Event *event = &subject->note->event;
    const int32_t variant = event->kind == EV_READY ? event->other : event->how;
    for (; wording && wording->text; wording++)
        if ((wording->variant == ANY_VARIANT || wording->variant == variant) &&
            (!wording->only_if || is_set(wording->only_if, subject)))
            return wording->text;
    return NULL;
}

void sentence_write(Text *out, const Note *note, const Model *model)
{
    const EventKind kind = note->event.kind;
    Subject subject;
    subject_init(&subject, note, model);
    const char *text = model->watched.on ? find_wording(WATCHED_WORDINGS[kind], &subject) : NULL;
    text = text ? text : find_wording(WORDINGS[kind], &subject);
    if (text) {
        fill_in(out, text, &subject);
        return;
    }
    text_add(out, event_name(kind));
    for (size_t i = 0; i < subject.field_count; i++) {
        text_addf(out, "%s %s ", i == 0 ? ":" : ",", subject.fields[i].name);
        field_write(out, &subject.fields[i]);
    }
    text_add(out, ".");
}
