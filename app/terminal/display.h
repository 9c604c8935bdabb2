/* Puts grids on the screen, with ncurses. ncurses is never asked for input. */
#pragma once

#include "views/canvas/grid.h"

typedef struct Display Display;

/* Whether `term` names a terminal that we can draw on. It touches nothing. */
bool display_check(const char *term, FILE *screen, Problem *problem);

/* Needs a `term` that passed display_check. Without `unicode`, only ASCII is sent. */
Display *display_open(const char *term, FILE *screen, bool unicode);
void display_close(Display *display);

/* Enter and leave the alternate screen, with mouse reports and bracketed paste. */
void display_enter(Display *display);
void display_leave(Display *display);

/* Bytes that do display_leave's work at any moment, even in the middle of a frame. */
const char *display_reset_bytes(const Display *display);

typedef struct {
    int32_t width, height;
    Cell *cells; /* row by row */
    int32_t cursor_x, cursor_y;
    Theme theme;
    bool whole; /* what the terminal shows is unknown, so every cell is sent */
} DisplayFrame;

/* These three send nothing, so they may be called while another thread is in display_show. After
 * display_resize has read the terminal's size, the next frame is a whole one of that size. */
void display_resize(Display *display);
void display_size(const Display *display, int32_t *width, int32_t *height);
DisplayFrame display_frame(Display *display, const Grid *grid, const Theme *theme);

/* Sends the cells that changed, however long that takes, and takes over the frame's cells. */
void display_show(Display *display, const DisplayFrame *frame);

/* Whether it has 256 colours. */
bool display_has_shades(const Display *display);
