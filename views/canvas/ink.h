/* Ink: how a cell is coloured, in the theme's roles. A plain Role is an ink.
 *
 * To fill cells, draw the characters █ ▓ ▒ ░. With 256 colours each is painted as a background in a
 * shade of its ink, which leaves no seams between cells. With fewer, and in text, it stays a
 * character, so that the picture still shows. */
#pragma once

#include "themes/fallback.h"

/* From the lowest bit: a Role, the LOOK_ flags that are added to the theme's, a Shade; and then the
 * Role plus 1 and the Shade of a background, if it is not the role's own. */
typedef uint32_t Ink;

enum {
    INK_BOLD = LOOK_BOLD << 8,
    INK_REVERSE = LOOK_REVERSE << 8,
    INK_UNDERLINE = LOOK_UNDERLINE << 8,
    INK_LABEL = 1 << 15, /* see ink_label_on */
};

static inline Role ink_role(Ink ink)
{
    return (Role)(ink & 0xff);
}

/* In a shade. With fewer than 256 colours there are none, and it is the plain role. */
static inline Ink ink_shade(Ink ink, Shade shade)
{
    return (ink & ~(15U << 11)) | (Ink)shade << 11;
}

/* On a background of another ink's colour. With fewer than 256 colours it has none. */
static inline Ink ink_over(Ink ink, Ink background)
{
    return (ink & 0xffff) | (ink_role(background) + 1U) << 16 | (background >> 11 & 15) << 24;
}

/* For text inside a filled shape, in a colour that can be read there. With fewer than 256 colours
 * it is in reverse, or plain on the two faintest shades and on a level of light below the top. */
static inline Ink ink_label_on(Ink fill)
{
    return ink_over(ink_role(fill) | INK_LABEL, fill);
}

/* The character that fills a cell in a shade up to SHADE_FAINT. */
static inline uint32_t shade_block(Shade shade)
{
    return (uint32_t)L"██▓▒░"[shade];
}

/* What to show for a character in an ink. At DEPTH_256 the style is never in reverse. */
Style ink_resolve(Ink ink, uint32_t *character, const Theme *theme, ColourDepth depth);
