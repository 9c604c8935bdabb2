/* Screens for tests: a lockstep run, stopped at some event and drawn. Failures fail the test. */
#pragma once

#include "engine/engine.h"
#include "views/view.h"

typedef struct {
    Scenario *scenario;
    Engine *engine;
    Model *model;
    ViewState state;
    Grid grid;
    char *text; /* of the last drawing, a line for each row */
} Screen;

/* Starts a scenario on seed 1, unless it sets another, and folds its first instant. */
Screen *screen_open(const char *scenario);
void screen_close(Screen *screen);

/* Folds every event up to that time, and turns the spotlight off. */
void screen_run_to(Screen *screen, Nanos t);

/* Folds up to the next event of a kind that fires cues, and rests the spotlight on it. */
const Event *screen_run_until(Screen *screen, EventKind kind);

/* The same for any event that passes a test. */
const Event *screen_run_until_that(Screen *screen, bool (*wanted)(const Event *event));

/* Has the engine or view_apply carry out a command. */
void screen_command(Screen *screen, const char *line);

/* Draws at that size, and returns `text`. */
const char *screen_draw(Screen *screen, int32_t width, int32_t height);

/* Where some text first appears in the last drawing; an empty Rect if it does not. */
Rect screen_find(const Screen *screen, const char *text);

/* Draws, and compares with tests/views/screens/NAME-WIDTHxHEIGHT.txt. With GMPSCOPE_REWRITE_SCREENS
 * in the environment it writes that file instead. */
void screen_assert_matches(Screen *screen, const char *name, int32_t width, int32_t height);
