/* The goroutines that a list or the source can show, at a cost that does not grow with their
 * number. */
#pragma once

#include "views/scene.h"

enum { MOST_LISTED = 2048 };

/* All that are alive; or, of more than MOST_LISTED, those that run and an equal share from the
 * front of each queue and each list of waiters. The selected G is always among them. */
typedef struct {
    const ModelG *gs[MOST_LISTED + 1];
    int32_t count;
    uint64_t alive;
} Listed;

/* Valid until the next model_apply. */
void listed_gather(Listed *listed, const Model *model, const ViewState *state);

static inline bool listed_is_partial(const Listed *listed)
{
    return (uint64_t)listed->count < listed->alive;
}

/* Finds a G, alive or finished. One that the model has forgotten is found only if it is the
 * selected one, and then its `since` is NEVER. */
bool goroutine_find(const Model *model, const ViewState *state, GId id, ModelG *found);

/* Selects a G, and remembers who it is. */
void goroutine_select(ViewState *state, const Model *model, GId id);

/* Adds "worker#3", or just the function where the G has no number. */
void goroutine_write_name(Text *out, const Model *model, const ModelG *g);

/* What a G is doing, in a word, and a sign and a colour for that. */
typedef enum { DOING_RUNNING, DOING_SYSCALL, DOING_QUEUED, DOING_WAITING, DOING_NOTHING } Doing;
typedef struct {
    const char *word;
    uint32_t sign;
    Ink ink;
} DoingInfo;
Doing doing_of(const ModelG *g);
const DoingInfo *doing_info(Doing doing);
