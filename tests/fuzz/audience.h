/* What is done with whatever a parser has accepted: it is played, drawn and summarised. Each call
 * does a bounded amount of work, and ends the program if something is amiss. */
#pragma once

#include "app/player/player.h"

/* A message must say something, in printable UTF-8. Returns false. */
bool audience_hear(const Problem *problem);

/* Draws every view, at a size that `key` picks, and writes the summaries. */
void audience_look(const Model *model, uint64_t key);

/* Writes the event as JSON, for a model that has folded it. */
void audience_note(const Model *model, const Event *event);

/* Takes over the source, and plays it for a while, giving the commands in turn. Returns whether
 * the model's invariants held. */
bool audience_attend(Source *source, const char *const *commands, size_t count);
