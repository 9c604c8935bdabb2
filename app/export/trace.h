/* A run in the Trace Event format, which Perfetto and chrome://tracing open. It is streamed. */
#pragma once

#include <stdio.h>

#include "engine/model/model.h"

typedef struct Trace Trace;

/* Writes nothing of what happens before `from`. The stream stays the caller's. */
Trace *trace_open(FILE *stream, Nanos from);

/* Changes `from`, to a time that the events have not passed yet. */
void trace_begin_at(Trace *trace, Nanos from);

/* For events that start in the middle of a run: goes on from a copy of this MODEL_FULL model. */
void trace_resume(Trace *trace, const Model *model);

/* False if the event breaks an invariant. */
bool trace_event(Trace *trace, const Event *event);

/* A caption or a mark, no earlier than the latest event. */
void trace_remark(Trace *trace, Nanos t, const char *kind, const char *text);

const Model *trace_model(const Trace *trace);

/* Ends every slice at `end`, finishes the JSON and frees the trace. */
void trace_close(Trace *trace, Nanos end);
