/* A picture of free lines, shapes and words, which is not made of cells: as an SVG or a PNG of the
 * size of a SLIDE. Colours are 0xRRGGBB, and whatever is drawn is clipped. */
#pragma once

#include "app/picture/picture.h"
#include "app/picture/shape.h"

typedef struct Drawing Drawing;

typedef enum { LETTERS_SMALL, LETTERS_MEDIUM, LETTERS_LARGE, LETTER_SIZES } LetterSize;

/* NULL and the problem if a PNG has no font. The stream stays the caller's. */
Drawing *drawing_open(FILE *stream, bool as_png, const char *title, uint32_t background,
                      Problem *problem);

/* Finishes the file, and frees the drawing. */
bool drawing_close(Drawing *drawing, Text *warning, Problem *problem);

void drawing_fill(Drawing *drawing, const Vertex *corners, size_t count, uint32_t colour,
                  uint8_t opacity);
void drawing_line(Drawing *drawing, Vertex from, Vertex to, double width, uint32_t colour);

/* Every letter of a size takes so many pixels. All but the small ones are bold. */
Size drawing_letter(LetterSize size);

/* From its top left corner, cut to so many columns. */
void drawing_text(Drawing *drawing, Vertex corner, LetterSize size, uint32_t colour,
                  const char *text, int32_t columns);
