/* A tape has two tracks of entries. The *events track* has the run's events and, among them, the
 * entries below; a *position* counts its entries from the start. The *presentation* is what was on
 * the screen, by the wall clock. Every entry is an Event struct, so that one codec serves them all.
 *
 * Recordings store these numbers: never change one. */
#pragma once

#include <string.h>
#include <strings.h>

#include "engine/event/event.h"

enum {
    /* A run is about to START; text = its scenario and options, as JSON. */
    ENTRY_RUN = 240,
    /* A command for the screen was carried out; text = its line, with the figures filled in;
     * how = a CueTrigger; extra = 1 if its cue had not fired before. */
    ENTRY_CUE,
    /* The track goes on from position `value`, at time t: `fork` dropped all between. */
    ENTRY_FORK,

    /* The presentation's only kind. t = wall time since that began; other = what changed; value or
     * text = to what. See app/player/screen_track.h. */
    ENTRY_SCREEN = 250,
};

typedef enum {
    TRIGGER_CUE,    /* `when`, `at` or `every` */
    TRIGGER_BEFORE, /* `before`: its event is the next */
    TRIGGER_TYPED,  /* a caption or a note that the presenter gave */
} CueTrigger;

static inline bool entry_is_event(const Event *entry)
{
    return entry->kind < ENTRY_RUN;
}

/* Whether it is a cue for that command, with some text. */
static inline bool entry_is_cue(const Event *entry, const char *command)
{
    const size_t length = strlen(command);
    return entry->kind == ENTRY_CUE && strncasecmp(entry->text, command, length) == 0 &&
           entry->text[length] == ' ';
}

static inline bool entry_is_caption(const Event *entry)
{
    return entry_is_cue(entry, "say") || entry_is_cue(entry, "ask") || entry_is_cue(entry, "card");
}

/* A place on a tape. As a goal, it means the furthest place that passes neither bound. */
typedef struct {
    uint64_t position;
    Nanos t;
} Spot;

#define NO_POSITION UINT64_MAX
