#include "views/canvas/ink.h"

/* A block is part of a shape, which a background, an underline or reverse video that the theme
 * gives the role's text would tear apart. */
static bool is_shape(Ink ink, uint32_t character)
{
    return character >= L'▀' && character <= L'■' && !role_is_a_panel(ink_role(ink));
}

static Style resolve_few_colours(Ink ink, bool shape, const Theme *theme, ColourDepth depth)
{
    const Role role = ink_role(ink);
    Style style = fallback_style(theme, role, depth);
    const Shade fill = ink >> 24 & 15;
    if (shape)
        style.attributes &= LOOK_BOLD;
    if (ink & INK_LABEL)
        style.attributes = fill < SHADE_MEDIUM || fill == SHADE_COUNT - 1 ? LOOK_REVERSE : 0;
    style.attributes |= ink >> 8 & 7;
    if (!fallback_allows_bold(theme, role, depth))
        style.attributes &= (uint8_t)~LOOK_BOLD;
    return style;
}

Style ink_resolve(Ink ink, uint32_t *character, const Theme *theme, ColourDepth depth)
{
    const bool shape = is_shape(ink, *character);
    if (depth != DEPTH_256)
        return resolve_few_colours(ink, shape, theme, depth);

    const Role role = ink_role(ink);
    const uint32_t background = ink >> 16 & 0xff;
    const Shade own_shade = ink >> 11 & 15;
    Style style = theme->styles[role];
    if (shape || own_shade >= SHADE_UNLIT || (own_shade != SHADE_FULL && !role_is_a_panel(role)))
        style =
            (Style){.bg = theme->styles[ROLE_TEXT].bg, .attributes = style.attributes & LOOK_BOLD};
    if (shape || background || own_shade != SHADE_FULL)
        style.fg = theme->shades[role][own_shade];
    style.attributes = (uint8_t)((background ? 0 : style.attributes) | (ink >> 8 & 7));
    if (background)
        style.bg = theme->shades[background - 1][ink >> 24 & 15];
    if (ink & INK_LABEL)
        style.fg = theme->labels[background - 1][ink >> 24 & 15];

    for (Shade shade = SHADE_FULL; shade <= SHADE_FAINT; shade++) {
        if (*character == shade_block(shade)) {
            const uint8_t fill = shade == SHADE_FULL ? style.fg : theme->shades[role][shade];
            *character = ' ';
            return (Style){fill, fill, 0};
        }
    }
    if (style.attributes & LOOK_REVERSE)
        return (Style){style.bg, style.fg, style.attributes & (uint8_t)~LOOK_REVERSE};
    return style;
}
