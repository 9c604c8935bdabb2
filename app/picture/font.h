/* Characters as masks of coverage, a cell in size: our own shapes, DejaVu Sans Mono, or whichever
 * installed font has them.
 *
 * This is FreeType and fontconfig without cairo on top. A mask is all that a cell needs, and cairo
 * would have every start of the program load a dozen more libraries, X11 among them. */
#pragma once

#include "app/picture/picture.h"

typedef struct Font Font;

/* NULL and the problem if no font at all is installed. */
Font *font_open(const Geometry *geometry, Problem *problem);
void font_close(Font *font);

/* Row by row, for so many columns; valid until the next call. A character that no font has is an
 * empty box. */
const uint8_t *font_mask(Font *font, const StyledCell *styled, int32_t columns);

/* Adds what the user should know about the masks so far, if anything: the characters that no font
 * had, or that DejaVu Sans Mono is not installed. */
void font_warn(const Font *font, Text *out);
