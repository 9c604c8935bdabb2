/* Keyframes: a model and its props as bytes, so that a seek need not fold from the start.
 *
 * A keyframe is the model's own memory, which makes it quick to write and to read but ties it to
 * one build's layout. It is therefore only a cache: a build with another layout ignores it, and
 * folds the events instead. */
#pragma once

#include "engine/model/model.h"
#include "engine/record/active_cues.h"

/* About how many bytes the model's keyframe would have. It copies nothing. */
size_t keyframe_size(const Model *model);

/* The caller frees the result. */
uint8_t *keyframe_write(const Model *model, const ActiveCues *props, size_t *size);

/* A new model, with `props` replaced; or NULL if the bytes are of another layout or unsound. Bytes
 * that this process wrote are `trusted`, which saves looking at every goroutine. */
Model *keyframe_read(const uint8_t *bytes, size_t size, bool trusted, ActiveCues *props);

/* Whether a model that came from a file is safe to draw and to fold on. Its blocks must already
 * have the sizes that it says. */
bool keyframe_check(Model *model);
