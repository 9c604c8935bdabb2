/* Themes give each role a look. Views name roles, never colours. */
#pragma once

#include <stddef.h>

#include "engine/base/problem.h"

enum { GOROUTINE_COLOURS = 8 };

typedef enum {
    ROLE_TEXT,     /* its background is the screen's */
    ROLE_DIM,      /* labels and units; still easy to read */
    ROLE_BORDER,   /* rules, and the empty part of a bar: never text */
    ROLE_HEADING,  /* pane titles */
    ROLE_BAR,      /* the top and bottom lines, on a background of their own */
    ROLE_BAR_KEY,  /* a key, or the program's name, on that background */
    ROLE_CAPTION,  /* what the lesson says */
    ROLE_QUESTION, /* what it asks */
    ROLE_SELECTED, /* the selection, on a background of its own */
    ROLE_POINTED,  /* what a caption points at, likewise */
    ROLE_PAUSED,   /* the badge for a clock that stands still, likewise */
    ROLE_PROC,
    ROLE_THREAD,
    ROLE_GOOD, /* a passed roll, a find */
    ROLE_BAD,  /* a failed roll, an error */
    ROLE_STEAL,
    ROLE_PREEMPT,
    ROLE_SYSCALL, /* and blocked threads, and handoffs */
    ROLE_DIE,
    ROLE_CRIT, /* a natural 20 */
    ROLE_CHART,
    ROLE_GOROUTINE, /* the first of GOROUTINE_COLOURS */
    ROLE_COUNT = ROLE_GOROUTINE + GOROUTINE_COLOURS
} Role;

/* Whether the role is meant to have a background of its own. */
static inline bool role_is_a_panel(Role role)
{
    return role == ROLE_BAR || role == ROLE_BAR_KEY || role == ROLE_SELECTED ||
           role == ROLE_POINTED || role == ROLE_PAUSED;
}

enum { LOOK_BOLD = 1, LOOK_REVERSE = 2, LOOK_UNDERLINE = 4 };

typedef struct {
    uint8_t fg, bg; /* of xterm's 256 colours */
    uint8_t attributes;
} Style;

enum { LIGHT_LEVELS = 6 };

typedef enum {
    /* The colour of a role's shapes; paler; and three steps on the way to the screen's background.
     */
    SHADE_FULL,
    SHADE_PALE,
    SHADE_STRONG,
    SHADE_MEDIUM,
    SHADE_FAINT,
    /* For a solid's sides, the first of LIGHT_LEVELS: from black up, whatever the background. */
    SHADE_UNLIT,
    SHADE_COUNT = SHADE_UNLIT + LIGHT_LEVELS
} Shade;

typedef struct {
    char name[MAX_NAME];
    Style styles[ROLE_COUNT];
    uint8_t shades[ROLE_COUNT][SHADE_COUNT]; /* worked out from the styles */
    uint8_t labels[ROLE_COUNT][SHADE_COUNT]; /* the colour of text on each of those */
} Theme;

/* Loads a theme by name, built in or the user's, or an .ini file by its path. On failure `theme` is
 * left as it was. */
bool theme_load(Theme *theme, const char *name_or_file, Problem *problem);

/* The names that theme_load knows, the default first; NULL-terminated. The user's folder is read
 * once, at the first call. */
const char *const *theme_names(void);

/* The name that follows this one among them, or after the last the first. */
const char *theme_after(const char *name);

/* One of xterm's 256 colours as 0xRRGGBB. */
uint32_t colour_rgb(uint8_t colour);

/* Whether it is one of theme_names, and so no path. */
bool theme_is_named(const char *name);
