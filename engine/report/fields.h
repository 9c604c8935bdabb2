/* The fields of each kind of event, by name: what `--format events` writes and a cue may quote.
 * Together they hold everything in an Event. */
#pragma once

#include "engine/model/model.h"

typedef enum {
    FIELD_NONE, /* this event has no such thing: null in JSON */
    FIELD_NUMBER,
    FIELD_ID, /* a number that may be NO_ID */
    FIELD_TIME,
    FIELD_DECIMAL, /* `number` billionths */
    FIELD_FLAG,
    FIELD_WORD,
    FIELD_GS,   /* `number` goroutines, at `list` */
    FIELD_LIST, /* `number` numbers, at `list` */
} FieldType;

typedef struct {
    const char *name;
    FieldType type;
    int64_t number;   /* a number, a time, or 0 or 1 for a flag */
    const char *word; /* valid as long as the event and the model are */
    const uint32_t *list;
} Field;

enum { MAX_FIELDS = 14 };

/* Fills `fields` with all that the event has but `t` and `ev`, and returns how many. Every event of
 * a kind has the same names. Without a model, a function, channel or mutex is its number. */
size_t event_fields(const Event *event, const Model *model, Field fields[MAX_FIELDS]);

/* What a field can hold, for reading a value that someone has typed. */
typedef struct {
    enum {
        SHAPE_NUMBER,
        SHAPE_TIME,
        SHAPE_FLAG,
        SHAPE_CHOICE,
        SHAPE_FUNC,
        SHAPE_CHAN,
        SHAPE_MUTEX,
        SHAPE_WORD,
        SHAPE_LIST
    } kind;
    const char *const *words; /* of a choice */
    size_t word_count;
} FieldShape;

/* Of the field at this index among event_fields. */
FieldShape field_shape(EventKind kind, size_t index);

/* The one with that name, whatever its case, or NULL. */
const Field *field_find(const Field *fields, size_t count, const char *name);

/* Whether a typed word means this function, channel or mutex. Those of a Go program also answer
 * to their plain names: main.worker to "worker", and jobs@12 and jobs#2@12 to "jobs". */
bool name_answers_to(const char *name, const char *typed);

/* A setting's value: a word for a choice, otherwise a number. */
Field setting_field(SettingId id, int64_t value);

/* False for no value, NO_ID, a flag that is off and an empty word. */
bool field_is_set(const Field *field);

/* Adds the value for people: "none", "3", "14.7ms", "yes", "G2, G3 and G4". */
void field_write(Text *out, const Field *field);
