/* Commands on their way to the director. Any thread may add one. */
#pragma once

#include <pthread.h>
#include <stddef.h>

#include "engine/event/event.h"

typedef struct {
    char *line;
    Origin origin;
    uint32_t cue_line;
    uint64_t turn; /* of the lockstep clock, at which a typed one arrives */
    Nanos t;       /* and its time then */
} QueuedCommand;

typedef struct {
    QueuedCommand *items;
    size_t count, capacity;
} CommandList;

/* Adds a command with a copy of the line. A zeroed list is empty. */
void command_list_add(CommandList *list, QueuedCommand command, const char *line);
void command_list_free(CommandList *list);

typedef struct {
    pthread_mutex_t lock; /* never held across a wait, so that fibers may take it too */
    CommandList list;
} CommandQueue;

void command_queue_init(CommandQueue *queue);
void command_queue_destroy(CommandQueue *queue);

/* Adds a command with a copy of the line. Returns how many are now waiting. */
size_t command_queue_add(CommandQueue *queue, QueuedCommand command, const char *line);

/* Replaces *list, whose old ones it frees, with all that are waiting, oldest first. */
void command_queue_take_all(CommandQueue *queue, CommandList *list);

bool command_queue_is_empty(CommandQueue *queue);
