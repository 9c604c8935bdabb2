/* The fields of each kind of event, by name: what `--format events` writes and a cue may quote.
 * Together they hold everything in an Event. */
#pragma once

#include "engine/model/model.h"

typedef enum {
    FIELD_NONE, /* this event has no such thing: null in JSON */
    FIELD_NUMBER,
    FIELD_ID, /* a number that may be NO_ID */
    FIELD_TIME,
    FIELD_FLAG,
    FIELD_WORD,
    FIELD_GS,   /* read the event's own gs and count */
    FIELD_LIST, /* `number` numbers, at `list` */
} FieldType;

typedef struct {
    const char *name;
    FieldType type;
    int64_t number;   /* a number, a time, or 0 or 1 for a flag */
    const char *word; /* valid as long as the event and the model are */
    const uint32_t *list;
} Field;

enum { MAX_FIELDS = 12 };

/* Fills `fields` with all that the event has but `t` and `ev`, and returns how many. Every event of
 * a kind has the same names. Without a model, a function, channel or mutex is its number. */
size_t event_fields(const Event *event, const Model *model, Field fields[MAX_FIELDS]);

/* A setting's value as a field named "value": a word for a choice, otherwise a number. */
Field setting_field(SettingId id, int64_t value);

/* "done", "deadlock", ... */
const char *ending_name(Ending ending);
