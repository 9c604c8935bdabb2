/* Something to watch on a terminal: a player, or a comparison. Each kind's own struct starts with a
 * Spectacle, and one loop serves them all. */
#pragma once

#include "app/cli/options.h"
#include "app/terminal/terminal.h"

typedef struct Spectacle Spectacle;

typedef struct {
    const Theme *theme;
    bool begun; /* there is something to draw */
    bool quit;
    const char *violation; /* the invariant that the scheduler has broken, or NULL */
} SpectacleState;

typedef struct {
    /* As player_update. */
    Nanos (*update)(Spectacle *spectacle, Nanos wall);
    /* Any input but a resize. The text of a click or a drag is the action of the hotspot under it,
     * or "". */
    void (*take)(Spectacle *spectacle, const Input *input);
    void (*draw)(const Spectacle *spectacle, Grid *grid);
    SpectacleState (*state)(const Spectacle *spectacle);
    void (*free)(Spectacle *spectacle);
} SpectacleCalls;

struct Spectacle {
    const SpectacleCalls *calls;
    Grid screen; /* without its cells: the size and the character set of the latest frame */
};

/* Loads the theme that the options ask for. */
bool spectacle_theme(Theme *theme, const Options *options, Problem *problem);

/* Takes the terminal and shows the spectacle until the user quits, then frees it. Prints its own
 * errors. */
Status spectacle_show(Spectacle *spectacle, const Options *options);
