/* A stream that grids are printed on, one below the other, as far as it can show them. */
#pragma once

#include <stdio.h>

#include "views/canvas/draw.h"

typedef struct {
    FILE *stream;
    int32_t width;
    bool ascii, colour;
    const Theme *theme; /* or NULL for the terminal's own colours, which suit its background */
} Page;

/* Asks the terminal, the locale and NO_COLOR. Anything but a terminal is 80 wide and plain. */
Page page_on(FILE *stream, bool ascii);

/* A blank grid for this page. */
Grid page_grid(const Page *page, int32_t width, int32_t height);

/* Prints one row without its line end. */
void page_print_row(const Page *page, const Grid *grid, int32_t y);

/* Prints the whole grid, and frees it. */
void page_print(const Page *page, Grid *grid);

/* Prints a paragraph. */
void page_say(const Page *page, Ink ink, const char *text);

/* Writes against the right end of the next `width` columns. */
void page_put_right(Pen *pen, Ink ink, const char *text, int32_t width);
