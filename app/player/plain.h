/* --plain: a screen as a conversation, with no cursor movement. Like the dashboard, it hands the
 * screen the time and the user's commands. But the reader sets the pace, so it skips every wait
 * that is only for reading, and stops instead at each question and after each page. */
#pragma once

#include <stdio.h>

#include "app/player/screen.h"

/* Reads commands from the descriptor, which may be -1. At the end of a file of them it plays on to
 * the end; at the end of a terminal's input it leaves. Prints its own errors. */
Status plain_play(Screen *screen, int input, FILE *output, FILE *errors, bool ascii);

/* The same on the standard streams. */
Status plain_show(Screen *screen, const Options *options);
