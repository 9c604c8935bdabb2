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
} Geometry;

#define SLIDE ((Size){1920, 1080})
#define USUAL_SCREEN ((Size){100, 30})

/* Picks the largest cells with which so many columns and rows fit `room`. The picture has exactly
 * that size if they nearly fill it. False if the cells would be too small to read. */
bool geometry_fit(Geometry *geometry, Size cells, Size room, Problem *problem);

/* The pixels of `columns` cells from this one on. */
static inline Rect geometry_cell(const Geometry *geometry, int32_t x, int32_t y, int32_t columns)
{
    return (Rect){geometry->left + x * geometry->cell.width,
                  geometry->top + y * geometry->cell.height, columns * geometry->cell.width,
                  geometry->cell.height};
}

/* The font's size in pixels, the text's baseline in a cell, and a cell's underline. */
double geometry_font_size(const Geometry *geometry);
int32_t geometry_baseline(const Geometry *geometry);
Rect geometry_underline(const Geometry *geometry, int32_t columns);

/* A cell with its theme applied: all that decides how it looks. Compare them with memcmp. */
typedef struct {
    uint32_t character, mark;
    uint32_t block; /* the character that this blank stands for where there is no colour, or 0 */
    uint8_t fg, bg; /* already swapped for reverse video */
    bool bold, underline;
} StyledCell;

/* One screen, or a piece of one. A zeroed Picture is empty. */
typedef struct {
    Size size; /* in cells */
    StyledCell *cells;
    uint8_t background;
} Picture;

/* Makes the picture `size` cells large, with the grid's `area` in its top left corner. */
void picture_take(Picture *picture, Size size, const Grid *grid, Rect area, const Theme *theme);
void picture_copy(Picture *to, const Picture *from);
void picture_free(Picture *picture);

static inline const StyledCell *picture_at(const Picture *picture, int32_t x, int32_t y)
{
    return &picture->cells[(size_t)y * (size_t)picture->size.width + (size_t)x];
}

/* 1, or 2 for a wide character. */
int32_t picture_columns(const Picture *picture, int32_t x, int32_t y);

/* Whether the character that starts there looks different in `before`, which may be empty. */
bool picture_changed(const Picture *picture, const Picture *before, int32_t x, int32_t y);
bool picture_equal(const Picture *a, const Picture *b);

/* Adds the cell's character and mark as UTF-8. */
void styled_text(Text *out, const StyledCell *styled);
