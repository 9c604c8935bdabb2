/* xterm's 256 colours: reading them as people write them, and comparing them as people see them. */
#pragma once

#include "themes/theme.h"

/* Reads 0 to 255, #rrggbb, #rgb or a lower-case name. The last three give the nearest colour from
 * 16 up, because terminals disagree about the first 16. */
bool colour_parse(const char *word, uint8_t *colour, Problem *problem);

/* The WCAG contrast ratio of two 0xRRGGBB colours, from 1 to 21. */
double colour_contrast(uint32_t a, uint32_t b);

/* Red, green and blue are channels 0, 1 and 2. */
static inline int32_t colour_channel(uint32_t rgb, uint32_t channel)
{
    return (int32_t)(rgb >> (16 - 8 * channel) & 0xff);
}

/* A channel's share of full light, from 0 to 1, with sRGB's curve undone. */
double colour_linear(uint32_t rgb, uint32_t channel);

/* The colour nearest to a mix of `share` of this one with the rest of `rgb`, but neither of the
 * last two. The palette is coarse, so keeping the hue counts for more than keeping the lightness.
 */
uint8_t colour_mix(uint8_t colour, uint32_t rgb, double share, uint8_t not_this, uint8_t nor_this);

/* The colour's hue at one of LIGHT_LEVELS. Level 0 is black, and each is brighter than the last. */
uint8_t colour_lit(uint8_t colour, int32_t level);
