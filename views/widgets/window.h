/* The stretch of time that a chart or the timeline shows. It turns pages instead of scrolling, so
 * that most frames change only the newest column. */
#pragma once

#include "views/view.h"

typedef struct {
    Nanos start, span;
} Window;

/* One that suits the run's length and speed, and holds the playhead. */
Window window_recent(const ViewState *state, const Model *model);

/* The timeline's: the same, until it is zoomed or panned. */
Window window_chosen(const ViewState *state, const Model *model);

/* From one moment to just past another; and the same with room to grow into, so that it changes
 * only now and then as `end` moves on. */
Window window_exactly(Nanos start, Nanos end);
Window window_growing(Nanos start, Nanos end);

/* Carry out `zoom` and `pan`. */
void window_zoom(ViewState *state, const Model *model, int32_t direction);
void window_pan(ViewState *state, const Model *model, int32_t direction);

/* When one of so many columns starts. */
Nanos window_column(Window window, int32_t column, int32_t columns);

/* The column that holds a moment of the window; there are at most MOST_COLUMNS. */
enum { MOST_COLUMNS = 1024 };
int32_t window_column_at(Window window, Nanos moment, int32_t columns);

/* The least of 1, 2, 5, 10, 20 ... that is at least `duration`. */
Nanos round_duration_up(Nanos duration);
