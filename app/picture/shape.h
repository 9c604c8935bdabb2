/* Box lines, blocks and arrowheads as geometry. A font draws them for its own cell, which leaves
 * hairlines in ours; these end exactly on the cell's edges. */
#pragma once

#include <stddef.h>

#include "views/canvas/rect.h"

/* In pixels from the cell's top left corner. */
typedef struct {
    double x, y;
} Vertex;

enum { MOST_BOXES = 4, MOST_VERTICES = 12, OPAQUE = 255 };

typedef struct {
    Rect boxes[MOST_BOXES];
    size_t box_count;
    uint8_t coverage;       /* of the boxes: below OPAQUE for a shade */
    Rect holes[MOST_BOXES]; /* cut out of them, to make a line double */
    size_t hole_count;
    Vertex path[MOST_VERTICES];
    size_t vertex_count;
    int32_t stroke; /* the path's width; 0 fills it, and then it is convex and clockwise */
} Shape;

/* False for a character that is left to the font. */
bool shape_of(uint32_t character, int32_t width, int32_t height, Shape *shape);

/* Fills a zeroed mask of width by height with the shape's coverage. */
void shape_rasterise(const Shape *shape, uint8_t *mask, int32_t width, int32_t height);
