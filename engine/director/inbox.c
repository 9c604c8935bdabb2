#include "engine/director/inbox.h"

#include <stdlib.h>

#include "engine/base/memory.h"

void inbox_init(Inbox *inbox)
{
    inbox->letters = (Letters){0};
    pthread_mutex_init(&inbox->lock, NULL);
}

void inbox_destroy(Inbox *inbox)
{
    letters_free(&inbox->letters);
    pthread_mutex_destroy(&inbox->lock);
}

size_t inbox_post(Inbox *inbox, Letter letter, const char *line)
{
    letter.line = memory_copy_text(line);
    pthread_mutex_lock(&inbox->lock);
    Letters *letters = &inbox->letters;
    letters->items =
        memory_reserve(letters->items, &letters->capacity, letters->count + 1, sizeof(Letter));
    letters->items[letters->count] = letter;
    const size_t count = ++letters->count;
    pthread_mutex_unlock(&inbox->lock);
    return count;
}

void inbox_collect(Inbox *inbox, Letters *letters)
{
    letters_free(letters);
    pthread_mutex_lock(&inbox->lock);
    *letters = inbox->letters;
    inbox->letters = (Letters){0};
    pthread_mutex_unlock(&inbox->lock);
}

bool inbox_is_empty(Inbox *inbox)
{
    pthread_mutex_lock(&inbox->lock);
    const bool empty = inbox->letters.count == 0;
    pthread_mutex_unlock(&inbox->lock);
    return empty;
}

void letters_free(Letters *letters)
{
    for (size_t i = 0; i < letters->count; i++)
        free(letters->items[i].line);
    free(letters->items);
    *letters = (Letters){0};
}
