/* Go's execution traces, from Go 1.22 to 1.26. */
#pragma once

#include "engine/import/reporter.h"

enum { TRACE_HEADER_SIZE = 16 };

typedef struct TraceReader TraceReader;

/* Whether a file that starts so is a trace of any version, though it may be cut off. */
bool trace_is_header(const char *head, size_t size);

/* If the version is not one that it reads, the reporter is told. */
TraceReader *trace_reader_new(Reporter *reporter, const char *head, size_t size);
void trace_reader_free(TraceReader *reader);

/* What follows the header. Only once trace_reader_work has returned false. */
void trace_reader_feed(TraceReader *reader, const char *bytes, size_t size);

/* Reports a few events, perhaps none. False if it needs more bytes, or there is no more to do. */
bool trace_reader_work(TraceReader *reader, bool at_end);
