/* A sink folds events and writes them out in one format. It does not know where they come from: an
 * engine, a recording and a watched program all feed it alike. One thread makes all the calls. */
#pragma once

#include <stdio.h>

#include "app/cli/options.h"
#include "engine/model/model.h"
#include "engine/record/tape.h"

typedef struct Sink Sink;

/* The format is text, json, events or log. With `ascii`, our own words keep to ASCII. The stream
 * stays the caller's. */
Sink *sink_open(FILE *stream, Format format, bool ascii);

/* Concludes, flushes and frees the sink. Returns what sink_error would. */
int sink_close(Sink *sink);

/* From now on the events also go to the recorder, unless that is NULL. It stays the caller's. */
void sink_record(Sink *sink, Recorder *recorder);

/* The tape that leads to the recorder, for asides and marks; or NULL. */
Tape *sink_tape(const Sink *sink);

/* Takes up a run midway, from a copy of the model. */
void sink_resume(Sink *sink, const Model *model);

/* What the events so far add up to. Valid until sink_conclude or sink_close. */
const Model *sink_model(const Sink *sink);

/* False if the event breaks an invariant: the model's `violation` says which. A START writes the
 * summary of what came before it, where one is due. */
bool sink_event(Sink *sink, const Event *event);

/* The text of a `say`, or of an `ask` if it is a question. Only text and log show them. */
void sink_caption(Sink *sink, Nanos t, const char *text, bool question);

/* Writes the summary of a lesson or file whose last part is over, and forgets its run. */
void sink_conclude(Sink *sink);

/* For a source that has nothing to say for now: shows what has been written. */
void sink_flush(Sink *sink);

/* The errno of the first write that failed, or 0. Nothing is written after one. */
int sink_error(const Sink *sink);
