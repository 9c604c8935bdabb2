#include "engine/host/command_queue.h"

#include <stdlib.h>

#include "engine/base/memory.h"

void command_queue_init(CommandQueue *queue)
{
    queue->list = (CommandList){0};
    pthread_mutex_init(&queue->lock, NULL);
}

void command_queue_destroy(CommandQueue *queue)
{
    command_list_free(&queue->list);
    pthread_mutex_destroy(&queue->lock);
}

void command_list_add(CommandList *list, QueuedCommand command, const char *line)
{
    command.line = memory_copy_text(line);
    list->items = memory_reserve(list->items, &list->capacity, list->count + 1, sizeof command);
    list->items[list->count++] = command;
}

size_t command_queue_add(CommandQueue *queue, QueuedCommand command, const char *line)
{
    pthread_mutex_lock(&queue->lock);
    command_list_add(&queue->list, command, line);
    const size_t count = queue->list.count;
    pthread_mutex_unlock(&queue->lock);
    return count;
}

void command_queue_take_all(CommandQueue *queue, CommandList *list)
{
    command_list_free(list);
    pthread_mutex_lock(&queue->lock);
    *list = queue->list;
    queue->list = (CommandList){0};
    pthread_mutex_unlock(&queue->lock);
}

bool command_queue_is_empty(CommandQueue *queue)
{
    pthread_mutex_lock(&queue->lock);
    const bool empty = queue->list.count == 0;
    pthread_mutex_unlock(&queue->lock);
    return empty;
}

void command_list_free(CommandList *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->items[i].line);
    free(list->items);
    *list = (CommandList){0};
}
