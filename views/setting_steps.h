/* Changing a setting by one step, as a key does. */
#pragma once

#include "views/view.h"

typedef enum {
    STEP_NONE,
    STEP_UP,
    STEP_DOWN,
    STEP_ROUND, /* up, and from the last choice to the first */
} Step;

/* A setting's value at this moment, whether it is the engine's or the player's. */
int64_t setting_now(const ViewState *state, const Model *model, SettingId id);

/* Writes the `set` line for the next step. Returns false and why not if there is none. */
bool setting_step(const ViewState *state, const Model *model, SettingId id, Step step, Text *line,
                  Problem *why_not);

/* Returns false and why not if the setting cannot change mid-run. */
bool setting_can_change(SettingId id, Problem *why_not);
