/* A run in the Trace Event format, which Perfetto and chrome://tracing open. It is streamed. */
#pragma once

#include <stdio.h>

#include "engine/model/model.h"

typedef struct Trace Trace;

/* Writes nothing of what happens before `from`. The stream and the model, which is
 * MODEL_FULL, stay the caller's. */
Trace *trace_open(FILE *stream, const Model *model, Nanos from);

/* Changes `from`, to a time that the events have not passed yet. */
void trace_begin_at(Trace *trace, Nanos from);

/* Call with each event before the model folds it, and after. */
void trace_before(Trace *trace, const Event *event);
void trace_after(Trace *trace, const Event *event);

/* A caption or a mark, no earlier than the latest event. */
void trace_remark(Trace *trace, Nanos t, const char *kind, const char *text);

/* Ends every slice at `end`, finishes the JSON and frees the trace. */
void trace_close(Trace *trace, Nanos end);
