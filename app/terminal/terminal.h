/* The terminal: ncurses draws, libtickit decodes input, and whatever ends or stops the program,
 * the terminal is left as it was found. There is one at a time, used by one thread. Other threads
 * must block asynchronous signals. */
#pragma once

#include "views/canvas/grid.h"

typedef struct Terminal Terminal;

typedef enum {
    INPUT_NONE,    /* the time ran out, or the extra descriptor is readable */
    INPUT_KEY,     /* text = its name in views/keys.h; a typed character is itself, but "Space" */
    INPUT_PASTE,   /* text, on one line and printable */
    INPUT_CLICK,   /* x, y from 0 */
    INPUT_DRAG,    /* likewise */
    INPUT_WHEEL,   /* x, y; direction is -1 for up and 1 for down */
    INPUT_RESIZE,  /* draw again: the size changed, or the program was continued */
    INPUT_SUSPEND, /* Ctrl-Z or SIGTSTP: stop the clocks, then call terminal_suspend */
    INPUT_QUIT,    /* Ctrl-C, SIGINT, SIGTERM, SIGHUP, or the terminal is gone */
} InputKind;

typedef struct {
    InputKind kind;
    int32_t x, y, direction;
    char text[MAX_TEXT];
} Input;

/* Takes the screen. Returns NULL and the problem if there is no usable terminal. */
Terminal *terminal_open(Problem *problem);
void terminal_close(Terminal *terminal);

void terminal_size(const Terminal *terminal, int32_t *width, int32_t *height);
bool terminal_has_unicode(const Terminal *terminal);
bool terminal_has_shades(const Terminal *terminal);

/* Shows the grid, sending only the cells that changed. It never waits for the terminal: a slow one
 * misses frames, but always gets the latest. */
void terminal_show(Terminal *terminal, const Grid *grid, const Theme *theme);

/* Waits for input, at most `wall_timeout` (NEVER for no limit), or until extra_fd (-1 for none)
 * is readable. */
void terminal_wait(Terminal *terminal, Nanos wall_timeout, int32_t extra_fd, Input *input);

/* Gives the screen back and stops the process; returns, with the screen retaken, on SIGCONT. */
void terminal_suspend(Terminal *terminal);
