/* Commands on their way to the director. Any thread may post. */
#pragma once

#include <pthread.h>
#include <stddef.h>

#include "engine/event/event.h"

typedef struct {
    char *line;
    Origin origin;
    uint32_t cue_line;
    uint64_t turn;
} Letter;

typedef struct {
    Letter *items;
    size_t count, capacity;
} Letters;

typedef struct {
    pthread_mutex_t lock; /* never held across a wait, so that fibers may take it too */
    Letters letters;
} Inbox;

void inbox_init(Inbox *inbox);
void inbox_destroy(Inbox *inbox);

/* Posts a letter with a copy of the line. Returns how many are now waiting. */
size_t inbox_post(Inbox *inbox, Letter letter, const char *line);

/* Replaces *letters, whose old ones it frees, with all that are waiting, oldest first. */
void inbox_collect(Inbox *inbox, Letters *letters);

bool inbox_is_empty(Inbox *inbox);

void letters_free(Letters *letters);
