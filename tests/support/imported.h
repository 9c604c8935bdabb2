/* Runs bytes through an importer and a model. An event that the model refuses fails the test. */
#pragma once

#include "engine/import/import.h"
#include "engine/model/model.h"

typedef struct {
    Model *model;
    char *events;  /* as --format events writes them */
    char *summary; /* as --format json does; "" if no run began */
    char problem[MAX_TEXT];
    ImportFindings findings;
} Imported;

/* Feeds them `piece` bytes at a time. */
Imported imported_bytes(const void *bytes, size_t size, size_t piece, int32_t follow);
Imported imported_text(const char *text);
void imported_free(Imported *imported);

#define assert_holds(text, part)                                                                   \
    do {                                                                                           \
        if (!strstr(text, part))                                                                   \
            fail_msg("no %s in:\n%s", part, text);                                                 \
    } while (0)
