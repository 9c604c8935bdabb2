/* A seat in front of a player, on a wall clock that the test moves. */
#pragma once

#include "app/player/player.h"

typedef struct {
    Player *player;
    Nanos wall;
    Grid grid;
    char *screen;
} Seat;

/* Plays a scenario's text, or a built-in lesson, in lockstep, from seed 1 unless one is given. */
Seat *seat_for_text(const char *text, bool paused);
Seat *seat_for_lesson(const char *name, int64_t seed);
/* Takes over any source. The theme is dark, whatever the options say. */
Seat *seat_for_source(Source *source, PlayerOptions options);

/* The source that seat_for_text plays, with more "KEY=VALUE" settings or NULL. */
Source *seat_source(const char *text, const char *set);

void seat_free(Seat *seat);

/* Lets wall time pass, updating the player whenever it asks. */
void seat_wait(Seat *seat, Nanos wall);

/* Each lets the player finish what that sets off, without any wall time passing. */
void seat_press(Seat *seat, const char *key);
void seat_type(Seat *seat, const char *characters);
void seat_do(Seat *seat, const char *line);

/* The screen at 80x24; valid until the next call. */
const char *seat_screen(Seat *seat);
