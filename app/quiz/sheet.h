/* A quiz's sheet for one seed: the program, all that the run drew, and the questions. It is a JSON
 * object, with the fields that docs/homework.md lists. */
#pragma once

#include <jansson.h>

#include "engine/scenario/scenario.h"

/* Runs the scenario, for at most `duration` unless that is 0. The caller owns the sheet, which has
 * the answers and the steps only if they are asked for. NULL and the problem if there is none. */
json_t *sheet_make(const Scenario *scenario, Nanos duration, bool answers, Problem *problem);

/* The sheet for people, in 80 columns. */
void sheet_write_text(FILE *stream, const json_t *sheet, bool ascii);
