/* The formats that a sink writes. None checks for errors: the stream remembers them. */
#pragma once

#include <stdio.h>

#include "engine/report/summary.h"

/* One line of JSON. The model names functions, channels and mutexes. */
void write_event_json(FILE *stream, const Event *event, const Model *model);

/* The same with a "side" field, unless that is NULL. */
void write_event_json_on_side(FILE *stream, const Event *event, const Model *model,
                              const char *side);

/* One run's summary as a jansson object, which the caller owns. */
struct json_t *summary_json(const Summary *summary);

/* The text as a JSON string, in its quotes. */
void write_json_string(FILE *stream, const char *text);

/* One line of JSON for the model's run and its earlier parts. */
void write_summary_json(FILE *stream, const Model *model);

/* The summary of the model's latest part, for people. */
void write_summary_text(FILE *stream, const Model *model, bool ascii);

/* The text and a line end; with `ascii`, "µs" becomes "us". */
void write_line(FILE *stream, const char *text, bool ascii);
