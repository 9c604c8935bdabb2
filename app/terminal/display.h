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
const char *display_goodbye(const Display *display);

/* Follows the terminal's size. The next frame is drawn whole. */
void display_resize(Display *display);
void display_size(const Display *display, int32_t *width, int32_t *height);

void display_show(Display *display, const Grid *grid, const Theme *theme);
