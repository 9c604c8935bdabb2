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
} ViewTest;

/* Starts a scenario on seed 1, unless it sets another, and folds its first instant. */
ViewTest *view_test_open(const char *scenario);
void view_test_close(ViewTest *screen);

/* Folds every event up to that time, and turns the spotlight off. */
void view_test_run_to(ViewTest *screen, Nanos t);

/* Folds up to the next event of a kind that fires cues, and rests the spotlight on it. */
const Event *view_test_run_until(ViewTest *screen, EventKind kind);

/* The same for any event that passes a test. */
const Event *view_test_run_until_that(ViewTest *screen, bool (*wanted)(const Event *event));

/* Has the engine or view_apply carry out a command. */
void view_test_command(ViewTest *screen, const char *line);

/* Draws at that size, and returns `text`. */
const char *view_test_draw(ViewTest *screen, int32_t width, int32_t height);

/* Where some text first appears in the last drawing; an empty Rect if it does not. */
Rect view_test_find(const ViewTest *screen, const char *text);

/* Draws, and compares with tests/views/screens/NAME-WIDTHxHEIGHT.txt. With GMPSCOPE_REWRITE_SCREENS
 * in the environment it writes that file instead. */
void view_test_assert_matches(ViewTest *screen, const char *name, int32_t width, int32_t height);
