/* A screen, on a wall clock that the test moves. */
#pragma once

#include "app/player/presentation.h"

typedef struct {
    Screen *player;
    Nanos wall;
    Grid grid;
    char *screen;
} Driver;

/* Plays a scenario's text, or a built-in lesson, in lockstep, from seed 1 unless one is given. */
Driver *driver_for_text(const char *text, bool paused);
Driver *driver_for_lesson(const char *name, int64_t seed);
/* Takes over any source. The theme is dark, whatever the options say. */
Driver *driver_for_source(Source *source, ScreenOptions options);

/* The source that driver_for_text plays, with more "KEY=VALUE" settings or NULL. */
Source *driver_source(const char *text, const char *set);

void driver_free(Driver *driver);

/* Lets wall time pass, updating the player whenever it asks. */
void driver_wait(Driver *driver, Nanos wall);

/* Each lets the player finish what that sets off, without any wall time passing. */
void driver_press(Driver *driver, const char *key);
void driver_type(Driver *driver, const char *characters);
void driver_do(Driver *driver, const char *line);

/* The screen at 80x24; valid until the next call. */
const char *driver_screen(Driver *driver);
