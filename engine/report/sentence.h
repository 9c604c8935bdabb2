/* One plain sentence for every event: what happened, and why. */
#pragma once

#include "engine/model/model.h"

enum { GS_NAMED = 4 }; /* a sentence names at most this many goroutines */

/* Adds the note's sentence, without its time. It describes only the latest of a note's repeats,
 * except for spills, which it adds up. The note is one that the fold made; the model supplies names
 * and settings only. */
void sentence_write(Text *out, const Note *note, const Model *model);

/* Adds why a goroutine is where it is: "waits to receive from jobs". */
void sentence_state(Text *out, const ModelG *g, const Model *model, Nanos now);

/* Adds just what a waiting goroutine waits for, with no time. */
void sentence_wait(Text *out, const ModelG *g, const Model *model);

/* The same, with the verb for one G or for several. */
void sentence_wait_of(Text *out, const ModelG *g, const Model *model, bool several);

/* Adds how the run ended, in a sentence or two: the result, who was cut off, or who waits for
 * what. A deadlock's cycle is never cut: it takes a shorter form where `out` has too little room.
 */
void sentence_ending(Text *out, const Model *model);

/* The same in its fullest form, however long. Release it with free(). */
char *sentence_ending_whole(const Model *model);

/* Adds the warning for a run for which model_is_distorted holds. Its first sentence fits 68
 * columns. */
void sentence_distortion(Text *out, const Model *model);

/* Adds "G2, G3 and G4"; of more than `most`, the first few and "and 12 more"; of none, "nothing".
 * It reads no more than `most` ids. */
void sentence_gs(Text *out, const GId *gs, uint32_t count, uint32_t most);

/* "62ms against plain Go's 48ms: 77 points", and what luck and the choices did. */
void sentence_score(Text *out, Score score, Nanos elapsed);
