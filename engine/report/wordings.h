/* The sentence of each kind of event, as data. sentence.c takes the first of a kind's wordings that
 * fits the event, and fills it in:
 *
 *   {name}     a field of the event as `--format events` names it, or one of its note's in
 * sentence.c {name,}    a number with commas between its thousands [words]    left out unless every
 * name inside is set: see field_is_set
 *
 * A kind or a variant with no wording gets a plain list of its fields. */
#pragma once

#include "engine/model/model.h"

enum { ANY_VARIANT = -1 };

typedef struct {
    int32_t variant;     /* the event's `how`, or a READY's Waker */
    const char *only_if; /* a name that must be set, or NULL */
    const char *text;    /* NULL ends a list */
} Wording;

/* Fills in any wording for the note. A name that means nothing is a bug, and ends the program. */
void wording_fill_in(Text *out, const char *text, const Note *note, const Model *model);

/* Lists, or NULL. A watched program's event tries the second table first. */
extern const Wording *const WORDINGS[EV_KIND_COUNT];
extern const Wording *const WATCHED_WORDINGS[EV_KIND_COUNT];
