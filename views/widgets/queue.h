/* A queue as a row of blocks, so that its length is a length. While the longest queue fits, each G
 * is a chip with its number; then a plain block; then a block stands for several. What it costs to
 * draw is bounded, however long the queue is. */
#pragma once

#include "views/scene.h"

typedef struct {
    int32_t width, gap; /* of a block, and after it */
    uint32_t per_block; /* goroutines */
    bool numbered, named;
} QueueScale;

/* The largest at which a queue of that length fits into so many columns and rows. */
QueueScale queue_scale(const Model *model, uint32_t longest, int32_t columns, int32_t rows);

/* The columns that so many goroutines take, with the gap after the last. */
int32_t queue_columns(QueueScale scale, uint32_t length);

/* Some neighbours in a GList. */
typedef struct {
    Slot first; /* 0 if it is not known which they are */
    uint32_t length;
    uint32_t fresh; /* the last so many have just moved, and stand out */
    bool close;     /* the row below has blocks too, which these must not run into */
} QueueRun;

/* Draws them from the left, as tall as the area. Returns the columns that they took. */
int32_t queue_draw(const Scene *scene, Rect area, QueueScale scale, QueueRun run);

/* Faint places for blocks, to draw a queue on. */
void queue_draw_slots(Grid *grid, Rect area, QueueScale scale, bool close);

/* For a list that has a scale of its own: flows over the area's rows, at the largest scale that
 * holds all. Returns the columns that its widest row took. */
int32_t queue_draw_crowd(const Scene *scene, Rect area, GList list);

/* The slot of the G that is so many from the list's end, counted from 1. */
Slot queue_slot_from_end(const Model *model, GList list, uint32_t count);
