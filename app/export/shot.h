/* Writing one still. */
#pragma once

#include "app/export/format.h"
#include "app/player/player.h"

/* The setup's stream and file are filled in here. The medium may add a warning. */
bool shot_write(const char *path, bool replace, const Medium *medium, Setup setup,
                const Picture *picture, Text *warning, Problem *problem);

/* The `shot` command: writes the player's screen, as large as `screen`, to a new file. Adds a
 * sentence for the user to the report. */
bool shot_take(const Player *player, const Grid *screen, const char *typed, Text *report,
               Problem *problem);
