/* A keyframe is the model and the active cues at some position, so that a seek need not fold from
 * the start. In memory it is a copy; in a file it is bytes that every later build must be able to
 * read, because a recording that was saved after history had been dropped starts with one. */
#pragma once

#include "engine/model/model.h"
#include "engine/record/active_cues.h"
#include "engine/record/codec.h"
#include "engine/record/columns.h"

typedef struct Keyframe {
    Model *model; /* NULL if it could not be read */
    ActiveCues cues;
    ColumnsResult result;
} Keyframe;

Keyframe keyframe_copy(const Model *model, const ActiveCues *cues);

/* The caller frees the result. */
uint8_t *keyframe_write(const Model *model, const ActiveCues *cues, size_t *size);

/* Reads one of any format. The bytes need not be trusted. */
Keyframe keyframe_read(const uint8_t *bytes, size_t size);

/* The same bytes, but with their cues reworded. The caller frees the result's. */
ByteWriter keyframe_reword(const uint8_t *bytes, size_t size, CueRewording rewording);

void keyframe_free(Keyframe *keyframe);

/* For keyframe_read: whether a model that columns_read has checked is safe to draw and to fold on.
 */
bool keyframe_check(const Model *model);

/* For keyframe_read: if the bytes are a whole keyframe of format 1, writes it in today's format. */
bool keyframe_migrate_v1(const uint8_t *bytes, size_t size, ByteWriter *out);
