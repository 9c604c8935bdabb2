/* What the pane and the view are made of. Private to views/sync/. */
#pragma once

#include "views/sync/pane.h"
#include "views/widgets/queue.h"

/* In the middle of a row: the longer text if it fits, and else the shorter. */
static inline void put_fitting(Grid *grid, Rect area, int32_t row, Ink ink, const char *longer,
                               const char *shorter)
{
    Pen pen = pen_at(grid, area, row);
    pen_centre(&pen, ink, text_width(longer) <= area.width ? longer : shorter);
}

/* --- objects.c --- */

enum { MOST_OBJECTS = 256 }; /* that can be shown, or scrolled to */

/* How many channels and mutexes there are. */
int32_t objects_count(const Model *model);

/* The box that has them, scrolled to the `cursor` if they do not fit; NO_ID for none. Returns as
 * sync_pane_draw does. */
Rect objects_draw(const Scene *scene, Rect area, int32_t cursor);

/* The rows, box included, in which each has so many, with a blank one between. */
int32_t objects_height(const Model *model, int32_t each);

/* --- object.c --- */

enum { LEAST_BOXED = 3, TALLEST_BOXED = 11 }; /* rows */

typedef struct {
    const ModelSync *sync;
    bool is_mutex;
    bool marked; /* the cursor is on it */
    bool pointed;
} Object;

/* Widths that all objects share. Things move from right to left, as in Go's `x = <-c` and in a
 * P's queue: senders, the buffer, receivers. */
typedef struct {
    int32_t name;  /* 0 where each object is a box with a title */
    int32_t left;  /* 0 where the receivers too must stand at the right */
    int32_t body;  /* the buffer, or the holder */
    int32_t arrow; /* between the body and a line */
    QueueScale scale;
    bool with_kind; /* a title has room for "chan" or "mutex" */
    bool close;     /* no blank row follows */
} Columns;

Rect object_draw(const Scene *scene, Rect area, const Columns *columns, Object object);

/* --- deadlock.c --- */

/* Whether all goroutines are asleep, or some wait for each other in a cycle. */
bool deadlock_exists(const Model *model);

/* The rows, box included, that show all of it at that width. */
int32_t deadlock_height(const Model *model, int32_t width);

/* The rows of its list, which is scrolled to the `cursor` as above. */
int32_t deadlock_rows(const Model *model);
void deadlock_draw(const Scene *scene, Rect area, int32_t cursor);
