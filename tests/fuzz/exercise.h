/* What is done with whatever a parser has accepted: it is played, drawn and summarised. Each call
 * does a bounded amount of work, and ends the program if something is amiss. */
#pragma once

#include "app/player/presentation.h"

/* A stream for output that no one reads. */
FILE *exercise_nowhere(void);

/* A message must say something, in printable UTF-8. Returns false. */
bool exercise_problem(const Problem *problem);

/* Draws every view, at a size that `key` picks, and writes the summaries. */
void exercise_views(const Model *model, uint64_t key);

/* Writes the event as JSON, for a model that has folded it. */
void exercise_event(const Model *model, const Event *event);

/* Takes over the source, and plays it for a while, giving the commands in turn. Returns whether
 * the model's invariants held. */
bool exercise_player(Source *source, const char *const *commands, size_t count);
