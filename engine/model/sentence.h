/* One plain sentence for every event: what happened, and why. */
#pragma once

#include "engine/model/model.h"

/* Adds the note's sentence, without its time. The model supplies names and settings only. */
void sentence_write(Text *out, const Note *note, const Model *model);

/* Adds why a goroutine is where it is: "waits to receive from jobs". */
void sentence_state(Text *out, const ModelG *g, const Model *model, Nanos now);

/* Adds how the run ended, in a sentence or two: the result, who was cut off, or who waits for
 * what. */
void sentence_ending(Text *out, const Model *model);
