/* A scenario as a Go program, statement for statement. go/ has what the result calls. */
#pragma once

#include <stdio.h>

#include "engine/scenario/scenario.h"

void translate_preamble(FILE *out);

/* Writes the program, under the scenario's name. One that Go cannot run as it stands is fatal. */
void translate(FILE *out, const Scenario *scenario);
