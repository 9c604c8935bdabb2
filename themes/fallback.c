#include "themes/fallback.h"

#include "themes/colour.h"

/* One bit each for red, green and blue. */
enum { BLACK, RED, GREEN, YELLOW, BLUE, MAGENTA, CYAN, WHITE };

/* The badge lies on a bar, so it stands out by not being reversed. */
static const uint8_t plain_looks[ROLE_COUNT] = {
    [ROLE_HEADING] = LOOK_BOLD,
    [ROLE_BAR] = LOOK_REVERSE,
    [ROLE_BAR_KEY] = LOOK_REVERSE | LOOK_BOLD,
    [ROLE_CAPTION] = LOOK_BOLD,
    [ROLE_QUESTION] = LOOK_BOLD | LOOK_UNDERLINE,
    [ROLE_SELECTED] = LOOK_REVERSE | LOOK_UNDERLINE,
    [ROLE_POINTED] = LOOK_REVERSE | LOOK_BOLD | LOOK_UNDERLINE,
    [ROLE_PAUSED] = LOOK_BOLD | LOOK_UNDERLINE,
    [ROLE_PROC] = LOOK_BOLD,
    [ROLE_GOOD] = LOOK_BOLD,
    [ROLE_BAD] = LOOK_UNDERLINE,
    [ROLE_STEAL] = LOOK_BOLD,
    [ROLE_CRIT] = LOOK_BOLD,
};

/* A theme's faint backgrounds would all round to the screen's own, so these are fixed. */
static const Style panels[ROLE_COUNT] = {
    [ROLE_BAR] = {WHITE, BLUE, 0},           [ROLE_BAR_KEY] = {YELLOW, BLUE, LOOK_BOLD},
    [ROLE_SELECTED] = {BLACK, CYAN, 0},      [ROLE_POINTED] = {BLACK, YELLOW, 0},
    [ROLE_PAUSED] = {WHITE, RED, LOOK_BOLD},
};

/* For each hue, the nearest that can be read on black, and on white. */
static const uint8_t on_black[] = {WHITE, RED, GREEN, YELLOW, CYAN, MAGENTA, CYAN, WHITE};
static const uint8_t on_white[] = {BLACK, RED, BLUE, RED, BLUE, RED, BLUE, BLACK};

ColourDepth depth_for(int32_t colours)
{
    /* Past 256, colour numbers are RGB values, of which only the first 8 keep their meaning. */
    return colours == 256 ? DEPTH_256 : colours >= 8 ? DEPTH_8 : DEPTH_NONE;
}

/* The channels that are nearer the strongest than the weakest; WHITE for any grey. */
static uint8_t hue_of(uint8_t colour)
{
    const uint32_t rgb = colour_rgb(colour);
    int32_t least = 255;
    int32_t most = 0;
    for (uint32_t channel = 0; channel < 3; channel++) {
        const int32_t level = colour_channel(rgb, channel);
        least = level < least ? level : least;
        most = level > most ? level : most;
    }
    uint8_t hue = BLACK;
    for (uint32_t channel = 0; channel < 3; channel++)
        if (2 * colour_channel(rgb, channel) >= least + most)
            hue |= (uint8_t)(1U << channel);
    return hue;
}

static bool all_grey(const Theme *theme)
{
    for (Role role = 0; role < ROLE_COUNT; role++)
        if (hue_of(theme->styles[role].fg) != WHITE || hue_of(theme->styles[role].bg) != WHITE)
            return false;
    return true;
}

static bool is_dark(const Theme *theme)
{
    const uint32_t screen = colour_rgb(theme->styles[ROLE_TEXT].bg);
    return colour_contrast(screen, 0xffffff) > colour_contrast(screen, 0x000000);
}

/* Bold also brightens the first 8 colours, which on white makes them fade. */
bool fallback_allows_bold(const Theme *theme, Role role, ColourDepth depth)
{
    if (depth != DEPTH_8)
        return true;
    const uint8_t background = fallback_style(theme, role, depth).bg;
    return background == BLACK || background == BLUE || background == RED;
}

Style fallback_style(const Theme *theme, Role role, ColourDepth depth)
{
    const Style style = theme->styles[role];
    if (depth == DEPTH_256)
        return style;

    const bool dark = is_dark(theme);
    const uint8_t background = dark ? BLACK : WHITE;
    const uint8_t *foregrounds = dark ? on_black : on_white;
    if (depth == DEPTH_NONE || all_grey(theme))
        return (Style){foregrounds[WHITE], background, plain_looks[role]};
    if (role_is_a_panel(role))
        return panels[role];

    /* main has the threads' colour, whose hue would be that of the first function. */
    const bool neutral = role == ROLE_TEXT || role == ROLE_DIM || role == ROLE_THREAD;
    const uint8_t foreground = foregrounds[neutral ? WHITE : hue_of(style.fg)];
    const bool too_dark_unless_bold = dark && (foreground == RED || foreground == MAGENTA);
    return (Style){foreground, background,
                   style.attributes | (too_dark_unless_bold ? LOOK_BOLD : 0)};
}
