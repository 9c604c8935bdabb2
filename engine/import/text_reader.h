/* Text: schedtrace's samples and a patched Go's rolls, among whatever else a program writes. */
#pragma once

#include "engine/import/import.h"
#include "engine/import/reporter.h"

typedef struct TextReader TextReader;

TextReader *text_reader_new(Reporter *reporter, const ImportOptions *options);
void text_reader_free(TextReader *reader);

void text_reader_feed(TextReader *reader, Chunk chunk);

/* Reports what is left, or tells the reporter that the text held nothing to watch. */
void text_reader_finish(TextReader *reader);

/* The line "fatal error: ..." or "panic: ..." with which the program ended, or "". */
const char *text_reader_crash(const TextReader *reader);

ImportFindings text_reader_findings(const TextReader *reader);
