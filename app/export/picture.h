/* Where a grid's cells go in a picture, and in what colours. */
#pragma once

#include "views/canvas/grid.h"

typedef struct {
    int32_t width, height;
} Size;

typedef struct {
    Size pixels; /* never more than the room, and even if that is */
    Size cell;
    int32_t left, top; /* the margin, in the screen's background colour */
} Plate;

#define SLIDE ((Size){1920, 1080})
#define USUAL_SCREEN ((Size){100, 30})

/* Picks the largest cells with which so many columns and rows fit `room`. The picture has exactly
 * that size if they nearly fill it. False if the cells would be too small to read. */
bool plate_fit(Plate *plate, Size cells, Size room, Problem *problem);

/* The pixels of `columns` cells from this one on. */
static inline Rect plate_cell(const Plate *plate, int32_t x, int32_t y, int32_t columns)
{
    return (Rect){plate->left + x * plate->cell.width, plate->top + y * plate->cell.height,
                  columns * plate->cell.width, plate->cell.height};
}

/* The font's size in pixels, the text's baseline in a cell, and a cell's underline. */
double plate_font_size(const Plate *plate);
int32_t plate_baseline(const Plate *plate);
Rect plate_underline(const Plate *plate, int32_t columns);

/* A cell with its theme applied: all that decides how it looks. Compare them with memcmp. */
typedef struct {
    uint32_t character, mark;
    uint8_t fg, bg; /* already swapped for reverse video */
    bool bold, underline;
} Patch;

/* One screen, or a piece of one. A zeroed Picture is empty. */
typedef struct {
    Size size; /* in cells */
    Patch *patches;
    uint8_t background;
} Picture;

/* Makes the picture `size` cells large, with the grid's `area` in its top left corner. */
void picture_take(Picture *picture, Size size, const Grid *grid, Rect area, const Theme *theme);
void picture_copy(Picture *to, const Picture *from);
void picture_free(Picture *picture);

static inline const Patch *picture_at(const Picture *picture, int32_t x, int32_t y)
{
    return &picture->patches[(size_t)y * (size_t)picture->size.width + (size_t)x];
}

/* 1, or 2 for a wide character. */
int32_t picture_columns(const Picture *picture, int32_t x, int32_t y);

/* Whether the character that starts there looks different in `before`, which may be empty. */
bool picture_changed(const Picture *picture, const Picture *before, int32_t x, int32_t y);
bool picture_equal(const Picture *a, const Picture *b);

/* Adds the patch's character and mark as UTF-8. */
void patch_text(Text *out, const Patch *patch);
