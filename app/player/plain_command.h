/* Commands with no picture: those that would open a panel or a view are answered in words. */
#pragma once

#include "app/player/narration.h"

/* Carries out a typed line that is not empty: a command, or the one character of a key. */
bool plain_command(Narration *narration, const char *line, Problem *problem);
