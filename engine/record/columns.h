/* Any struct that has a schema, as bytes that do not depend on the build: a named column for each
 * member. docs/recordings.md gives the encoding. */
#pragma once

#include "engine/model/schema.h"
#include "engine/record/bytes.h"

/* A zeroed ByteWriter is empty. Its owner frees `bytes`. */
typedef struct {
    uint8_t *bytes;
    size_t size, capacity;
} ByteWriter;

/* Adds the size, and then the bytes. */
void bytes_add_sized(ByteWriter *out, const void *bytes, size_t size);

void columns_write(ByteWriter *out, const Schema *schema, const void *item);

typedef enum {
    COLUMNS_SAME,    /* the writer had the members that we have */
    COLUMNS_OLDER,   /* it lacked some, which have their initial values */
    COLUMNS_NEWER,   /* it had some that we do not know */
    COLUMNS_UNSOUND, /* the bytes are malformed, or a value is out of its range */
} ColumnsResult;

/* A new struct from all the rest of the input, or NULL if *result is newer or unsound. */
void *columns_read(ByteReader *in, const Schema *schema, ColumnsResult *result);
