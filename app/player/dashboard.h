/* The interactive program: a screen on a terminal. These print their own errors. */
#pragma once

#include "app/cli/options.h"
#include "app/player/screen.h"

/* What the command line asks of a screen. */
bool dashboard_options(ScreenOptions *wanted, const Options *options, Problem *problem);

/* Takes the terminal and shows the screen until the user quits, then frees it. With --plain it
 * tells the screen in words instead. */
Status dashboard_show(Screen *screen, const Options *options);

/* The same for the screen that suits a source, which it takes over; with --record. */
Status dashboard_play(Source *source, const Options *options);
