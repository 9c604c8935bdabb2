/* The argument of --vary: a setting or a parameter, and the values to try.
 *
 *     steal=half,middle,none    a list
 *     dc=1..20                  a range of whole numbers
 *     slice=1ms..20ms           a range of durations, in a round step
 *     dc=1..19:3  procs=1..64:x2    with a step to add, or a factor
 *     seed=1..120  seed=ada,bo  every seed of a range; a seed that is a word stays one
 *     dc=1,10..12,20            a list may hold ranges
 *     task="1ms..3ms",2ms       quotes keep a value whole */
#pragma once

#include "app/cli/options.h"
#include "engine/scenario/scenario.h"

enum { MAX_VARY_VALUES = 1000 };

typedef struct {
    char key[MAX_NAME];
    SettingId setting; /* that the key names, or SETTING_COUNT */
    char **values; /* as `--set KEY=VALUE` takes them; a setting's are in their usual spelling */
    size_t count;  /* at least 1, and no value comes twice */
} Vary;

/* A setting's values are checked here. Any other key is taken for a parameter, which only loading
 * the scenario can check; `params` are from scenario_params. On failure there is nothing to free,
 * and the problem names --vary. */
bool vary_parse(const char *text, const Symbols *params, Vary *vary, Problem *problem);
void vary_free(Vary *vary);

/* Writes "KEY=VALUE" for one of the values. */
void vary_add_set(Text *out, const Vary *vary, size_t index);
