/* Pictures as pixels, three bytes each. */
#pragma once

#include "app/picture/font.h"

enum { CHANNELS = 3 };

typedef struct {
    Geometry geometry;
    Font *font;
    uint8_t *pixels; /* red, green and blue, row by row */
    size_t size;     /* in bytes */
    Picture painted;
} Canvas;

/* If this returns false there is nothing to close. */
bool canvas_open(Canvas *canvas, const Geometry *geometry, Problem *problem);

/* Adds the font's warning, if it has one. */
void canvas_close(Canvas *canvas, Text *warning);

/* Paints what differs from the picture before. */
void canvas_paint(Canvas *canvas, const Picture *picture);

/* Lays a colour over a pixel. */
void canvas_cover(uint8_t *pixel, uint32_t rgb, uint8_t coverage);

/* The stream's owner checks it for a failed write. */
bool png_write_pixels(FILE *stream, const uint8_t *pixels, Size size, Problem *problem);

/* The 0xRRGGBB of a cell's pixel that the ink covers so far. */
uint32_t canvas_blend(const StyledCell *styled, uint8_t coverage);
