/* The life stories of goroutines, finished ones too. A MODEL_FULL model keeps the latest LIFE_KEPT
 * things that happened to any G, so a story may have lost its beginning. */
#pragma once

#include "engine/model/model.h"

enum { LIFE_KEPT = 4096 };

/* As much of a Note as a sentence about one G needs. */
struct Happening {
    Nanos t, duration;
    int64_t value;
    GId about, g;
    int32_t other, object, func;
    uint32_t extra, line;
    int16_t p, m;
    uint8_t kind, how;
    bool inherited;
};

/* Fills `notes` with the latest `room` things that happened to the G, oldest first, and returns how
 * many. Their sentences speak of that G alone. A print's text is not kept, so prints are left out.
 */
size_t model_life(const Model *model, GId id, Note *notes, size_t room);

/* The nth goroutine of a function, "worker#3", if it is alive or still remembered; or NO_G. It
 * looks at every G, so keep the answer. */
GId model_find_g(const Model *model, int32_t func, uint32_t n);

/* Fills `gs` with the goroutines that finished last, newest first, or with just that one unless
 * `only` is NO_G, and returns how many. Each is G_FREE `since` its exit. */
size_t model_finished(const Model *model, GId only, ModelG *gs, size_t room);
