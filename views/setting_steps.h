/* Settings as knobs that a key turns by one notch. */
#pragma once

#include "views/view.h"

typedef enum {
    TURN_NONE,
    TURN_UP,
    TURN_DOWN,
    TURN_ROUND, /* up, and from the last choice to the first */
} Turn;

/* A setting's value at this moment, whether it is the engine's or the player's. */
int64_t knob_value(const ViewState *state, const Model *model, SettingId id);

/* Writes the `set` line for the next notch. Returns false and why not if there is none. */
bool knob_turn(const ViewState *state, const Model *model, SettingId id, Turn turn, Text *line,
               Problem *why_not);

/* Returns false and why not if the setting cannot change mid-run. */
bool knob_is_free(SettingId id, Problem *why_not);
