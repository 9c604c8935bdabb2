#include "engine/record/keyframe.h"

#include <stdlib.h>
#include <string.h>

#include "engine/base/memory.h"
#include "engine/model/wait_lines.h"
#include "engine/record/codec.h"

Keyframe keyframe_copy(const Model *model, const ActiveCues *cues)
{
    Keyframe keyframe = {.model = model_clone(model)};
    active_cues_copy(&keyframe.cues, cues);
    return keyframe;
}

uint8_t *keyframe_write(const Model *model, const ActiveCues *cues, size_t *size)
{
    Encoder encoder = {0};
    for (size_t i = 0; i < cues->count; i++) {
        const Event entry = active_cue_entry(&cues->items[i]);
        encoder_add(&encoder, &entry);
    }
    ByteWriter out = {0};
    bytes_add_sized(&out, encoder.bytes, encoder.size);
    free(encoder.bytes);
    columns_write(&out, &SCHEMA_Model, model);
    *size = out.size;
    return memory_resize(out.bytes, out.size, 1);
}

static ByteReader in_todays_format(const uint8_t *bytes, size_t size, ByteWriter *migrated)
{
    if (keyframe_migrate_v1(bytes, size, migrated))
        return (ByteReader){migrated->bytes, migrated->bytes + migrated->size, false};
    return (ByteReader){bytes, bytes + size, false};
}

Keyframe keyframe_read(const uint8_t *bytes, size_t size)
{
    ByteWriter migrated = {0};
    ByteReader in = in_todays_format(bytes, size, &migrated);
    Keyframe keyframe = {0};
    Decoder decoder = {.in = bytes_take(&in, bytes_take_number(&in))};
    for (Event entry; decoder_next(&decoder, &entry);)
        active_cues_add(&keyframe.cues, &entry, (uint64_t)entry.value);
    keyframe.model = columns_read(&in, &SCHEMA_Model, &keyframe.result);
    if (decoder.in.failed || (keyframe.model && !keyframe_check(keyframe.model)))
        keyframe.result = COLUMNS_UNSOUND;
    if (keyframe.result == COLUMNS_UNSOUND || keyframe.result == COLUMNS_NEWER)
        keyframe_free(&keyframe);
    if (keyframe.model && keyframe.result == COLUMNS_OLDER && keyframe.model->waiters.count == 1)
        wait_lines_rebuild(keyframe.model);
    decoder_free(&decoder);
    free(migrated.bytes);
    return keyframe;
}

ByteWriter keyframe_reword(const uint8_t *bytes, size_t size, CueRewording rewording)
{
    ByteWriter migrated = {0};
    ByteReader in = in_todays_format(bytes, size, &migrated);
    const Encoder cues = entries_reword(bytes_take(&in, bytes_take_number(&in)), rewording);
    ByteWriter out = {0};
    bytes_add_sized(&out, cues.bytes, cues.size);
    const size_t rest = (size_t)(in.end - in.next);
    out.bytes = memory_reserve(out.bytes, &out.capacity, out.size + rest, 1);
    memcpy(out.bytes + out.size, in.next, rest);
    out.size += rest;
    free(cues.bytes);
    free(migrated.bytes);
    return out;
}

void keyframe_free(Keyframe *keyframe)
{
    model_free(keyframe->model);
    keyframe->model = NULL;
    active_cues_clear(&keyframe->cues);
}
