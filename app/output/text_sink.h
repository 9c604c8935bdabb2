/* The sink that writes a run as text, a log, JSON or events. */
#pragma once

#include <stdio.h>

#include "app/cli/options.h"
#include "app/source/loop.h"

typedef struct {
    Sink sink;
    FILE *stream;
    Format format;
    bool ascii;           /* our own words keep to ASCII */
    Nanos started;        /* of the run under way */
    bool follows_summary; /* so a blank line is due */
    int error;            /* of the first write that failed; nothing is written after one */
} TextSink;

/* The stream stays the caller's. */
TextSink text_sink_on(FILE *stream, Format format, bool ascii);

/* The least that the model must keep for that format. */
ModelDetail text_sink_detail(Format format);

/* Shows what has been written so far. */
void text_sink_flush(TextSink *text);

/* Writes the last run's summary, and flushes. */
void text_sink_finish(TextSink *text, const Model *model);
