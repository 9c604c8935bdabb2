/* The drawing toolkit: text, wrapping, rules, bars and charts, all clipped to a rectangle. */
#pragma once

#include "engine/event/event.h"
#include "views/canvas/glyph.h"
#include "views/canvas/grid.h"

/* Writes along one row, left to right, and never outside `clip`. */
typedef struct {
    Grid *grid;
    Rect clip;
    int32_t x, y;
} Pen;

/* A pen at the start of one of the area's rows, counted from 0. */
Pen pen_at(Grid *grid, Rect area, int32_t row);

/* Moves to one of the area's columns, counted from 0. */
void pen_move(Pen *pen, int32_t column);

/* The columns left on the row. */
int32_t pen_room(const Pen *pen);

/* Each of these moves the pen on, and returns the cells that it drew: for a hotspot, say. */
Rect pen_text(Pen *pen, Ink ink, const char *text);
Rect pen_bytes(Pen *pen, Ink ink, const char *start, const char *end);
Rect pen_format(Pen *pen, Ink ink, const char *format, ...) PRINTF_LIKE(3, 4);
Rect pen_repeat(Pen *pen, Ink ink, uint32_t character, int32_t count);

/* At most `width` columns, and no more than there is room for; what is cut ends in "…". */
Rect pen_fit(Pen *pen, Ink ink, const char *text, int32_t width);

/* Against the right edge, or in the middle of the row. */
Rect pen_right(Pen *pen, Ink ink, const char *text);
Rect pen_centre(Pen *pen, Ink ink, const char *text);

/* A bar of `width` columns, of which `share`, from 0 to 1, is filled. */
Rect pen_bar(Pen *pen, Ink ink, double share, int32_t width);

void draw_fill(Grid *grid, Rect area, Ink ink, uint32_t character);

/* Where the line that starts at `text` ends if it may take `width` columns. It breaks at a space
 * where it can, and at "\n". *rest is where the next line starts. */
const char *wrap_line(const char *text, int32_t width, const char **rest);
int32_t wrap_height(const char *text, int32_t width);

/* Wraps text into the area, ending in "…" if it is too long. Returns the rows used. */
int32_t draw_wrapped(Grid *grid, Rect area, Ink ink, const char *text);

/* A rule along the area's top row, with a title and a figure at its right end; either may be "".
 * Returns the area below it. */
Rect draw_rule(Grid *grid, Rect area, Ink title_ink, const char *title, const char *figure);

/* A closed box with a title, and a figure at the right of its top; either may be "". Returns the
 * inside, without a column of margin on each side. */
Rect draw_pane(Grid *grid, Rect area, Ink title_ink, const char *title, const char *figure);

/* For a panel on top of others: blanks the area, hides its hotspots and frames it. Returns the
 * inside. */
Rect draw_box(Grid *grid, Rect area, const char *title);

/* One column of a bar chart, the area's height standing for `most`. Nothing is a thin base line,
 * and anything more shows above that. A row of them one cell high is a sparkline. */
void draw_column(Grid *grid, Rect area, Ink ink, uint64_t value, uint64_t most);

/* A thumb in the area's last column, if `total` rows do not fit it; `first` is the one on top. */
void draw_scrollbar(Grid *grid, Rect area, int32_t first, int32_t total);
