/* The panels that open over a view: the settings, and the lesson picker. */
#pragma once

#include "views/scene.h"

typedef struct {
    Rect list; /* a row for each item that is shown */
    Rect note; /* about the chosen one */
    int32_t top;
} Panel;

typedef struct {
    const char *title, *legend;
    int32_t width, rows; /* that the list wants */
    int32_t chosen;
} PanelPlan;

/* Draws a box in the middle of the area, with a scroll bar if the rows do not fit. */
Panel panel_open(Grid *grid, Rect area, PanelPlan plan);
