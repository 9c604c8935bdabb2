/* A comparison with no screen. */
#pragma once

#include <stdio.h>

#include "app/compare/race.h"

/* Runs the race flat out and writes it to stdout in the options' format. Prints its own errors. */
Status report_run(const Contest *contest, const Options *options);
