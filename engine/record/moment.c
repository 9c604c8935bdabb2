#include "engine/record/moment.h"

#include "engine/record/keyframe.h"
#include "engine/record/tape_internal.h"

static bool passes(Spot spot, Spot goal)
{
    return spot.position > goal.position || spot.t > goal.t;
}

/* A keyframe of an older build lacks some of what our fold makes of the events before it. So it is
 * used only as the oldest key, where those events are gone. */
static bool load_key(Moment *moment, Tape *tape, uint64_t tip, const Key *key, bool is_oldest)
{
    Keyframe keyframe = {0};
    Locator locator = key->locator;
    TapeChunk chunk;
    if (key->at.position == 0) {
        keyframe.model = model_new(MODEL_FULL);
    } else if (key->rebuilt) {
        keyframe = keyframe_read(key->rebuilt, key->rebuilt_size);
    } else if ((is_oldest || !tape->has_foreign_keyframes) &&
               tape_fetch(tape, &locator, CHUNK_KEYFRAME, &chunk)) {
        keyframe = chunk.keyframe ? keyframe_copy(chunk.keyframe->model, &chunk.keyframe->cues)
                                  : keyframe_read(chunk.bytes, chunk.size);
        tape->has_foreign_keyframes |=
            keyframe.result == COLUMNS_OLDER || keyframe.result == COLUMNS_NEWER;
        tape_release(tape, &chunk);
    }
    if (!keyframe.model || (keyframe.result == COLUMNS_OLDER && !is_oldest)) {
        keyframe_free(&keyframe);
        return false;
    }
    keyframe_free(&(Keyframe){.model = moment->model, .cues = moment->cues});
    moment->model = keyframe.model;
    moment->cues = keyframe.cues;
    moment->at = key->at;
    return reader_start(&moment->reader, tape, tip, key->at.position);
}

/* Loads the latest key before the goal, unless the moment is already between the two. */
static bool go_to_nearest_start(Moment *moment, Tape *tape, uint64_t tip, Spot goal)
{
    const bool is_before_goal = moment->model && moment->reader.tape == tape &&
                                moment->reader.tip == tip && !passes(moment->at, goal);
    const uint64_t oldest = tape_oldest(tape, tip).position;
    for (size_t i = tape->key_count; i-- > 0;) {
        const Key *key = &tape->keys[i];
        if ((passes(key->at, goal) && key->at.position != oldest) ||
            !tape_on_branch(tape, tip, key->at.position))
            continue;
        if ((is_before_goal && key->at.position <= moment->at.position) ||
            load_key(moment, tape, tip, key, key->at.position == oldest))
            return true;
    }
    return false;
}

static void fold_to(Moment *moment, Spot goal)
{
    Reader *reader = &moment->reader;
    for (const Event *entry;
         (entry = reader_peek(reader)) && !passes((Spot){reader->position + 1, entry->t}, goal);)
        moment_take(moment, entry);
}

/* So that only the first seek to pass another build's keyframe has to fold the events before it. */
static void rebuild_keyframes(Moment *moment, Tape *tape, uint64_t tip, Spot goal)
{
    for (size_t i = 0; i < tape->key_count && tape->bytes < HISTORY_BYTES; i++) {
        Key *key = &tape->keys[i];
        if (key->rebuilt || key->at.position <= moment->at.position || passes(key->at, goal) ||
            !tape_on_branch(tape, tip, key->at.position))
            continue;
        fold_to(moment, key->at);
        if (moment->at.position == key->at.position)
            key->rebuilt = keyframe_write(moment->model, &moment->cues, &key->rebuilt_size);
        tape->bytes += key->rebuilt_size;
    }
}

bool moment_seek(Moment *moment, Tape *tape, uint64_t tip, Spot goal)
{
    if (!go_to_nearest_start(moment, tape, tip, goal))
        return false;
    if (tape->has_foreign_keyframes)
        rebuild_keyframes(moment, tape, tip, goal);
    fold_to(moment, goal);
    return true;
}

void moment_pass(Moment *moment, const Event *entry)
{
    reader_pop(&moment->reader);
    moment->at = (Spot){moment->reader.position, nanos_max(moment->at.t, entry->t)};
}

bool moment_take(Moment *moment, const Event *entry)
{
    moment_pass(moment, entry);
    if (entry_is_event(entry))
        return model_apply(moment->model, entry);
    active_cues_add(&moment->cues, entry, moment->at.position);
    return true;
}

void moment_free(Moment *moment)
{
    model_free(moment->model);
    active_cues_clear(&moment->cues);
    reader_free(&moment->reader);
    moment->model = NULL;
}
