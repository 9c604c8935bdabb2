/* Notes: the latest event, the steps, and the story, which is the narration on the dashboard. */
#include <stddef.h>
#include <string.h>

#include "engine/model/fold.h"

/* Events that often repeat. Repeats of one kind are one note in the story, whichever Ps took part.
 */
typedef enum {
    ALONE,
    FAILED_ROLLS,
    FUMBLES,
    EMPTY_ROLLS,
    EMPTY_LOOKS,
    SYSCALLS,
    HANDOFFS,
    SPILLS
} RepeatKind;

static RepeatKind repeat_kind(const Event *event)
{
    switch (event->kind) {
    case EV_ROLL:
        if (event->how == ROLL_FAILED)
            return roll_special(event) & ROLL_FUMBLE ? FUMBLES : FAILED_ROLLS;
        return event->how == ROLL_EMPTY ? EMPTY_ROLLS : ALONE;
    case EV_STEAL:
        return event->count == 0 ? EMPTY_LOOKS : ALONE;
    case EV_SYSCALL:
        return event->how == SYSCALL_BY_STATEMENT ? SYSCALLS : ALONE;
    case EV_HANDOFF:
        return event->how == TAKEN_BY_BLOCK ? ALONE : HANDOFFS;
    case EV_SPILL:
        return event->how == SPILL_FULL ? SPILLS : ALONE;
    }
    return ALONE;
}

const Note *notes_recent(const Notes *notes, uint32_t age)
{
    if (age >= NOTES_KEPT || age >= notes->count)
        return NULL;
    return &notes->items[(notes->count - 1 - age) % NOTES_KEPT];
}

static Note *push(Notes *notes, const Note *note)
{
    Note *copy = &notes->items[notes->count++ % NOTES_KEPT];
    /* Most notes have no text, which is more than half of a Note. */
    if (event_payload(note->event.kind) == PAYLOAD_TEXT)
        *copy = *note;
    else
        memcpy(copy, note, offsetof(Note, gs) + sizeof note->gs);
    return copy;
}

/* Drops the note of that age and adds the new one, so that the story stays in order of time. */
static Note *replace(Notes *notes, uint32_t age, const Note *note)
{
    for (uint64_t i = notes->count - 1 - age; i + 1 < notes->count; i++)
        notes->items[i % NOTES_KEPT] = notes->items[(i + 1) % NOTES_KEPT];
    notes->count--;
    return push(notes, note);
}

/* A roll that stole and its steal are one line. Other thieves may have come between them. */
static void add_steal_to_story(Notes *story, const Note *steal, uint32_t roll)
{
    const Note *note = NULL;
    for (uint32_t age = 0; (note = notes_recent(story, age)) != NULL; age++) {
        if (note->event.kind == EV_ROLL && note->event.how == ROLL_STOLE &&
            note->event.p == steal->event.p) {
            replace(story, age, steal)->roll = roll;
            return;
        }
    }
    push(story, steal)->roll = roll;
}

/* Looks back, past notes of other repeating kinds, for one that this event repeats. */
static void add_to_story(Notes *story, const Note *latest)
{
    const RepeatKind kind = repeat_kind(&latest->event);
    const bool must_be_close = kind == SYSCALLS || kind == HANDOFFS;
    const Note *note = NULL;
    for (uint32_t age = 0; kind != ALONE && (note = notes_recent(story, age)) != NULL; age++) {
        const RepeatKind other = repeat_kind(&note->event);
        if (other == ALONE || (must_be_close && latest->event.t - note->event.t > MILLISECOND))
            break;
        if (other == kind) {
            const uint32_t repeats = note->repeats + (note->repeats < UINT32_MAX);
            replace(story, age, latest)->repeats = repeats;
            return;
        }
    }
    push(story, latest);
}

static void copy_payload(Note *note, const Event *event)
{
    note->last_g = NO_G;
    if (event_payload(event->kind) == PAYLOAD_TEXT) {
        fold_copy_text(note->text, sizeof note->text, event);
        return;
    }
    memset(note->gs, 0, sizeof note->gs);
    if (event_payload(event->kind) == PAYLOAD_GS && event->count > 0) {
        memcpy(note->gs, event->gs,
               (event->count < NOTE_GS ? event->count : NOTE_GS) * sizeof(GId));
        note->last_g = event->gs[event->count - 1];
    }
}

void notes_record(Model *model, const Event *event)
{
    Note *note = &model->last;
    const uint32_t roll = event->kind == EV_STEAL ? note->roll : 0;
    note->event = *event;
    note->event.gs = NULL;
    note->number = model->events;
    note->repeats = 1;
    note->roll = 0;
    copy_payload(note, event);

    const Weight weight = event_weight(event);
    if (model->detail != MODEL_FULL || weight == WEIGHT_QUIET)
        return;
    push(&model->steps, note);
    life_record(model, event);
    if (roll != 0 && event->count > 0)
        add_steal_to_story(&model->story, note, roll);
    else if (weight == WEIGHT_NOTABLE || event->kind == EV_PRINT ||
             (event->kind == EV_OUTPUT && event->g != NO_G) ||
             (event->kind == EV_STEAL && roll == 0))
        add_to_story(&model->story, note);
}
