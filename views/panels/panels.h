/* The panels that open over a view: the help, the settings and the lesson picker. */
#pragma once

#include "views/scene.h"

/* Draws a box of about that size in the middle of the area, and returns it. A click beside it
 * closes it. */
Rect panel_draw_box(Grid *grid, Rect area, int32_t width, int32_t height, const char *title);

/* A heading within a panel, with a rule to the end of the line. */
void panel_draw_heading(Grid *grid, Rect line, const char *heading);

typedef struct {
    const char *title, *legend;
    int32_t width, rows; /* that the list wants */
    int32_t note_rows;
    int32_t chosen;
} PanelPlan;

typedef struct {
    Rect list; /* a row for each item that is shown */
    Rect note; /* about the chosen one */
    int32_t top;
} Panel;

/* A box for a list and a note below it, with a scroll bar if the rows do not fit. */
Panel panel_open(Grid *grid, Rect area, PanelPlan plan);
