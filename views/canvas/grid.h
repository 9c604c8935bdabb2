/* The screen as data. Views draw into a grid; the terminal, the exporters and the tests read it.
 * All drawing is clipped, so no position is out of bounds. */
#pragma once

#include "engine/base/nanos.h"
#include "engine/base/problem.h"
#include "engine/base/text.h"
#include "views/canvas/ink.h"
#include "views/canvas/rect.h"

enum { MAX_PANES = 16 };
enum { WIDE_TAIL = 0 }; /* the character of the right half of a wide one */

typedef struct {
    uint32_t character; /* never a control character */
    uint16_t mark;      /* a combining mark on it, or 0 */
    Ink ink;
} Cell;

/* What a click on some cells means: a command line, or a key's name after "key "; or several of
 * these, a line each. */
typedef struct {
    Rect area;
    char action[40];
} Hotspot;

typedef struct {
    int32_t width, height;
    Cell *cells; /* row by row */
    bool ascii;  /* every character is turned into its ASCII stand-in as it is drawn */
    bool flat;   /* it will be shown without shades or second colours: see views/canvas/ink.h */
    int32_t cursor_x, cursor_y; /* where text is being typed; -1 hides the cursor */
    Rect panes[MAX_PANES];      /* where the overview drew each Pane; empty if it did not */
    Rect caption, body;         /* where the caption and the view are; likewise */
    Hotspot *hotspots;
    size_t hotspot_count, hotspot_capacity;
} Grid;

/* A zeroed Grid is empty. Resizing also clears. */
void grid_resize(Grid *grid, int32_t width, int32_t height);
void grid_clear(Grid *grid);
void grid_free(Grid *grid);

static inline const Cell *grid_at(const Grid *grid, int32_t x, int32_t y)
{
    return &grid->cells[(size_t)y * (size_t)grid->width + (size_t)x];
}

/* Puts one character and returns the columns that it takes. A combining mark joins the cell before
 * x. Half of a wide character is never left behind. */
int32_t grid_put(Grid *grid, int32_t x, int32_t y, uint32_t character, Ink ink);

/* Gives the area's cells another ink. */
void grid_paint(Grid *grid, Rect area, Ink ink);

/* Makes the area clickable, above all earlier hotspots. An empty action hides those. */
void grid_add_hotspot(Grid *grid, Rect area, const char *format, ...) PRINTF_LIKE(3, 4);

/* The action of the topmost hotspot there, or NULL. */
const char *grid_action_at(const Grid *grid, int32_t x, int32_t y);

/* Adds a row's characters as UTF-8, without the spaces at its end. */
void grid_row_text(const Grid *grid, int32_t y, Text *out);
