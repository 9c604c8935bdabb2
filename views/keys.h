/* Keys: each stands for a command. One table feeds the player, the bottom line and the help. */
#pragma once

#include "views/view.h"

/* Keys go by libtickit's names: "g", "Space", "Up", "PageDown", "Enter", "Escape", "C-c", "F5". */

/* Writes the command line that a key stands for at this moment: "m" is "block M2" or "unblock M2",
 * and "Space" is "pause" or "resume". Returns false if the key means nothing here; then `why_not`
 * has a message for the user, or an empty one. */
bool key_command(const char *key, const ViewState *state, const Model *model, Text *line,
                 Problem *why_not);
