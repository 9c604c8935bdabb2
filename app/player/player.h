/* The player: the screen that plays a source in the dashboard's views, and lets the user steer it
 * and go back in it. */
#pragma once

#include "app/player/travel.h"

/* Takes over the source. */
Screen *player_new(Source *source, const ScreenOptions *options, Nanos wall);

/* For a presentation, which moves the player's history itself. */
Travel *player_travel(Screen *player);

/* Brings the view's account of the player up to date. */
void player_describe(Screen *player);

/* Drops the engine that a fork or `open` started in a replay, if there is one. */
void player_return_to_recording(Screen *player);

/* How the demo's greeting ends if someone is at the keyboard. */
#define GREETING_HINT " l: lessons."
