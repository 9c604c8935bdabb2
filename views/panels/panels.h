/* The panels that open over a view: the settings, and the lesson picker. */
#pragma once

#include "views/scene.h"

/* What their keys stand for, given the row that is chosen: see KeyInfo.write. */
typedef bool PanelKey(const ViewState *state, const Model *model, Text *line, Problem *why_not);
PanelKey settings_write_more, settings_write_less, settings_write_enter, settings_write_default,
    lessons_write_open;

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
