/* The memory that a model owns, block by block. Cloning a model, and writing and reading a
 * keyframe, all go through this one list: a new array in the model needs a line in blocks.c, and a
 * check in engine/record/keyframe_check.c. */
#pragma once

#include "engine/model/model.h"

typedef struct {
    void *data;       /* what the model points at, which may be NULL; a visitor may replace it */
    size_t size;      /* in bytes, unless there is a `measure` */
    size_t item_size; /* of an array, or else 0 */
    size_t (*measure)(const void *data); /* for a block that holds its own length */
} Block;

/* Returns false to end the walk. */
typedef bool BlockVisitor(void *context, Block *block);

/* Visits every block, each before those that it points to. Nothing is written unless the visitor
 * replaces a block, and no block is read before it has been visited. */
bool model_visit_blocks(Model *model, BlockVisitor *visit, void *context);

/* After every block has been replaced with one of just its size: says that none has spare room. */
void model_fit_blocks(Model *model);
